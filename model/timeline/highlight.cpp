#include "timeline/highlight.h"

#include "base/strings.h"

namespace npuscope {

HighlightPtr searchEvents(const DeviceView& view, std::string_view text)
{
    const StringPool& strings = view.capture->strings;
    auto found = std::make_shared<Highlight>();
    std::vector<bool>& matches = found->sliceNames;
    matches.resize(strings.size());
    for (std::size_t id = 1; id < strings.size(); ++id) {
        stopIfCancelled(id);
        matches[id] = containsNoCase(strings[static_cast<StringId>(id)], text);
    }

    found->ops.resize(view.figures ? view.ops().timedCount() : 0);
    for (Row row = 0; row < found->ops.size(); ++row) {
        const OpTable& ops = view.ops();
        found->ops[row] = matches[indexOf(ops.name[row])] || matches[indexOf(ops.type[row])] ||
                          matches[indexOf(ops.frameworkOp[row])];
        if (found->ops[row])
            found->hits.push_back({ops.start[row], EventRef::op(row)});
    }
    for (const LaneGroup& group : view.groups) {
        for (const LaneEntry& entry : group.entries) {
            if (!entry.track)
                continue;
            stopIfCancelled();
            const SliceTable& slices = view.capture->tracks[*entry.track].slices;
            for (Row row = 0; row < slices.size(); ++row) {
                if (matches[indexOf(slices.name[row])])
                    found->hits.push_back({slices.start[row], {entry.track, row}});
            }
        }
    }
    std::ranges::stable_sort(found->hits, {}, &Highlight::Hit::start);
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

} // namespace npuscope
