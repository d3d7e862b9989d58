#include "timeline/highlight.h"

#include "base/strings.h"
#include "base/text_values.h"

namespace npuscope {

namespace {

/// Adds the slices with one of `sliceNames`, and puts all hits in order.
void addSliceHits(const DeviceView& view, Highlight& found)
{
    for (const LaneGroup& group : view.lanes().groups) {
        for (const LaneEntry& entry : group.entries) {
            if (!entry.track)
                continue;
            const SliceTable& slices = view.capture->tracks[*entry.track].slices;
            for (Row row = 0; row < slices.size(); ++row) {
                if (found.sliceNames[indexOf(slices.name[row])])
                    found.hits.push_back({slices.start[row], {entry.track, row}});
            }
        }
    }
    std::ranges::stable_sort(found.hits, {}, &Highlight::Hit::start);
}

} // namespace

HighlightPtr searchEvents(const DeviceView& view, std::string_view text)
{
    auto found = std::make_shared<Highlight>();
    found->sliceNames = valuesOfTexts(view.capture->strings, [&](std::string_view name) {
        return !name.empty() && containsNoCase(name, text);
    });
    const std::vector<bool>& matches = found->sliceNames;

    found->ops.resize(view.figures ? view.ops().timedCount() : 0);
    for (Row row = 0; row < found->ops.size(); ++row) {
        const OpTable& ops = view.ops();
        found->ops[row] = matches[indexOf(ops.name[row])] || matches[indexOf(ops.type[row])] ||
                          matches[indexOf(ops.frameworkOp[row])];
        if (found->ops[row])
            found->hits.push_back({ops.start[row], EventRef::op(row)});
    }
    addSliceHits(view, *found);
    return found;
}

HighlightPtr highlightOps(const DeviceView& view, std::span<const Row> ops)
{
    auto found = std::make_shared<Highlight>();
    found->ops.resize(view.ops().timedCount());
    for (const Row row : ops) {
        if (row < found->ops.size()) {
            found->ops[row] = true;
            found->hits.push_back({view.ops().start[row], EventRef::op(row)});
        }
    }
    return found;
}

HighlightPtr eventsLike(const DeviceView& view, EventRef event)
{
    const StringId label = view.labelOf(event);
    if (event.isOp()) {
        std::vector<Row> ops = allRows(view.ops().timedCount());
        std::erase_if(ops, [&](Row row) { return view.ops().type[row] != label; });
        return highlightOps(view, ops);
    }
    auto found = std::make_shared<Highlight>();
    found->sliceNames.resize(view.capture->strings.size());
    found->sliceNames[indexOf(label)] = true;
    addSliceHits(view, *found);
    return found;
}

} // namespace npuscope
