#include "timeline/links.h"

#include <set>

namespace npuscope {
namespace {

std::set<Row> opsLaunchedInside(const DeviceView& view, SliceRef call, std::size_t limit)
{
    std::set<Row> ops;
    if (!view.figures)
        return ops;
    const SliceRef end{call.track, view.capture->tracks[call.track].slices.firstAfter(call.row)};
    for (const Edge& edge :
         launchEdgesOf(*view.capture).leaving(EventId::ofSlice(call), EventId::ofSlice(end))) {
        if (ops.size() == limit)
            break;
        if (edge.to.isOp && edge.to.owner == view.figures->device->id)
            ops.insert(edge.to.row);
    }
    return ops;
}

} // namespace

std::optional<EventRef> sourceOf(const DeviceView& view, EventRef event)
{
    SliceRef source;
    if (event.isOp()) {
        source = view.ops().launch[event.row];
    } else {
        const EventId slice = EventId::ofSlice({*event.track, event.row});
        if (const Edge* edge = flowEdgesOf(*view.capture).firstArriving(slice, slice.next()))
            source = edge->from.asSlice();
    }
    return source ? std::optional(EventRef::slice(source)) : std::nullopt;
}

std::vector<EventRef> targetsOf(const DeviceView& view, EventRef event, std::size_t limit)
{
    std::vector<EventRef> targets;
    if (event.isOp())
        return targets;
    const SliceRef call{*event.track, event.row};
    for (const Row op : opsLaunchedInside(view, call, limit))
        targets.push_back(EventRef::op(op));
    if (!targets.empty())
        return targets;
    const EventId slice = EventId::ofSlice(call);
    for (const Edge& edge : flowEdgesOf(*view.capture).leaving(slice, slice.next())) {
        if (targets.size() < limit)
            targets.push_back(EventRef::slice(edge.to.asSlice()));
    }
    return targets;
}

} // namespace npuscope
