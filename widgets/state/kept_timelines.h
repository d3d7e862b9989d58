#pragma once

#include "job/run.h"

#include <QObject>

namespace npuscope {

/// The zoom, marks and notes of each open run.
class KeptTimelines : public QObject {
    Q_OBJECT

public:
    /// Returns nothing for a run whose timeline has not been shown, and that brought none.
    std::optional<KeptTimeline> of(RunId run) const;
    /// Returns the run's timeline on the clock of a capture with that extent. It is blank if none is kept.
    KeptTimeline onClock(RunId run, TimeRange extent) const;
    void set(RunId run, const KeptTimeline& timeline);

signals:
    void changed();
    void marksChanged(npuscope::RunId run);

private:
    std::map<RunId, KeptTimeline> m_runs;
};

} // namespace npuscope
