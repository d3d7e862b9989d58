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
    void set(RunId run, const KeptTimeline& timeline);

signals:
    void changed();
    void marksChanged(npuscope::RunId run);

private:
    std::map<RunId, KeptTimeline> m_runs;
};

} // namespace npuscope
