#include "timeline/kept_views.h"

namespace npuscope {

void KeptViews::keep(RunId run, const TimelineScene& scene)
{
    const TimelineSide& side = scene.sides.front();
    Kept& kept = m_runs[run] = {side.view->extent(), scene.visibleOf(0)};
    for (const TimeRange mark : scene.marks)
        kept.marks.push_back(mark.shifted(side.origin));
}

void KeptViews::restore(RunId run, TimelineView& timeline) const
{
    const auto found = m_runs.find(run);
    if (found == m_runs.end())
        return;
    const Kept& kept = found->second;
    const TimelineSide& side = timeline.scene().sides.front();
    // The ranks of a job share a clock, nearly. Where two do not, times count from the start of each.
    const Nanos shift =
        (kept.extent.overlaps(side.view->extent()) ? 0 : side.view->extent().start - kept.extent.start) -
        side.origin;
    timeline.move([&](Viewport& view) { view.show(kept.visible.shifted(shift)); });
    for (const TimeRange mark : kept.marks)
        timeline.toggleMark(mark.shifted(shift));
}

} // namespace npuscope
