#include "state/kept_timelines.h"

namespace npuscope {

std::optional<KeptTimeline> KeptTimelines::of(RunId run) const
{
    const auto found = m_runs.find(run);
    return found == m_runs.end() ? std::nullopt : std::optional(found->second);
}

KeptTimeline KeptTimelines::onClock(RunId run, TimeRange extent) const
{
    return onClockOf(of(run).value_or(KeptTimeline{extent}), extent);
}

void KeptTimelines::set(RunId run, const KeptTimeline& timeline)
{
    const KeptTimeline before = std::exchange(m_runs[run], timeline);
    if (before.marks != timeline.marks)
        emit marksChanged(run);
    if (before != timeline)
        emit changed();
}

} // namespace npuscope
