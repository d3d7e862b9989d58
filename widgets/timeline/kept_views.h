#pragma once

#include "job/run.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// The zoom and marks of each run, for when one of its ranks is shown again.
class KeptViews {
public:
    /// Remembers the view of a timeline whose first side is a rank of `run`.
    void keep(RunId run, const TimelineScene& scene);
    void restore(RunId run, TimelineView& timeline) const;

private:
    /// The times are on the clock of the rank that was shown.
    struct Kept {
        TimeRange extent;
        TimeRange visible;
        std::vector<TimeRange> marks;
    };
    std::map<RunId, Kept> m_runs;
};

} // namespace npuscope
