#pragma once

#include "discovery/find_runs.h"
#include "state/focus.h"
#include "window/task_queue.h"

#include <chrono>

namespace npuscope {

/// Indexes a run for the window. `started` is when its opening began.
/// The views of `before`, the same run as it was, are kept where they still hold.
RunPtr prepareRun(Run run, const RunSource& source, std::chrono::steady_clock::time_point started,
                  const RunPtr& before = {});

/// Opens runs one after another, off the UI thread.
class RunLoader : public TaskQueue {
    Q_OBJECT

public:
    void open(const Path& path);
    void open(RunSource source);

signals:
    void opened(const npuscope::RunPtr& run, const npuscope::RunSource& source);
    /// The path holds several runs, for the user to choose from.
    void severalFound(const std::vector<npuscope::RunSource>& runs);
};

} // namespace npuscope
