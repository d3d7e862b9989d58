#include "store/marks.h"

namespace npuscope {

KeptTimeline onClockOf(KeptTimeline kept, TimeRange extent)
{
    const Nanos shift = kept.extent.overlaps(extent) ? 0 : extent.start - kept.extent.start;
    kept = shifted(std::move(kept), shift);
    kept.extent = extent;
    return kept;
}

KeptTimeline shifted(KeptTimeline kept, Nanos by)
{
    if (kept.visible)
        kept.visible = kept.visible->shifted(by);
    return {kept.extent.shifted(by), kept.visible, shifted(std::move(kept.marks), by)};
}

std::vector<TimeMark> shifted(std::vector<TimeMark> marks, Nanos by)
{
    for (TimeMark& mark : marks)
        mark.range = mark.range.shifted(by);
    return marks;
}

} // namespace npuscope
