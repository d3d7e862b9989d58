#pragma once

#include "discovery/find_runs.h"
#include "state/focus.h"
#include "state/job.h"

#include <QTimer>

#include <chrono>
#include <deque>

namespace npuscope {

/// Indexes a run for the window. `started` is when its opening began.
RunPtr prepareRun(Run run, std::chrono::steady_clock::time_point started);

/// Opens runs one after another, off the UI thread.
class RunLoader : public QObject {
    Q_OBJECT

public:
    RunLoader();
    ~RunLoader() override;

    void open(const Path& path);
    void open(RunSource source);
    /// Stops what is being read and drops what is waiting.
    void cancel();
    bool busy() const { return m_job.pending(); }

signals:
    void progressed(const QString& name, double fraction);
    void opened(const npuscope::RunPtr& run, const npuscope::RunSource& source);
    /// The path holds several runs, for the user to choose from.
    void severalFound(const std::vector<npuscope::RunSource>& runs);
    void failed(const QString& message);
    /// Nothing is left to read.
    void finished();

private:
    struct Outcome {
        std::vector<RunSource> found;
        RunPtr run;
        std::string error;
    };

    static Outcome load(const RunSource& source, Progress& progress);
    void startNext();
    void finishOne(const Outcome& outcome);

    /// One with no captures is a path still to be searched.
    std::deque<RunSource> m_waiting;
    QString m_name;
    std::shared_ptr<Progress> m_progress;
    QTimer m_ticks;
    Job<Outcome> m_job{[this](const Outcome& outcome) { finishOne(outcome); }};
};

} // namespace npuscope
