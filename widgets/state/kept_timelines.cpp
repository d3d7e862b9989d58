#include "state/kept_timelines.h"

namespace npuscope {

std::optional<KeptTimeline> KeptTimelines::of(RunId run) const
{
    const auto found = m_runs.find(run);
    return found == m_runs.end() ? std::nullopt : std::optional(found->second);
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
