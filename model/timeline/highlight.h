#pragma once

#include "timeline/device_view.h"

namespace npuscope {

/// Events that stand out in the timeline: search hits, or the ops of a table row.
struct Highlight {
    struct Hit {
        Nanos start;
        EventRef event;
    };

    /// In order of start.
    std::vector<Hit> hits;
    /// By op, and by the name of a slice. Either may be shorter than its index.
    std::vector<bool> ops;
    std::vector<bool> sliceNames;

    bool has(const DeviceView& view, EventRef event) const
    {
        const std::vector<bool>& marks = event.isOp() ? ops : sliceNames;
        const std::size_t index = event.isOp() ? event.row : indexOf(view.labelOf(event));
        return index < marks.size() && marks[index];
    }
};

using HighlightPtr = std::shared_ptr<const Highlight>;

/// Ops by name, type or framework op and slices by name, in any case, over the whole capture.
HighlightPtr searchEvents(const DeviceView& view, std::string_view text);
/// `ops` are in order.
HighlightPtr highlightOps(const DeviceView& view, std::span<const Row> ops);

/// The ops of its type, or the slices of its name.
HighlightPtr eventsLike(const DeviceView& view, EventRef event);

} // namespace npuscope
