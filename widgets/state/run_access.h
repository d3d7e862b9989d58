#pragma once

#include "findings/finding.h"
#include "job/run.h"
#include "logs/log_lines.h"
#include "present/queries.h"
#include "timeline/device_view.h"

namespace npuscope {

/// What pages may ask of the workspace. Each works as the workspace's method of that name. Only `viewIfReady`
/// and `queriesOn` may be called on the UI thread.
struct RunAccess {
    /// Runs SQL, and gives at most so many rows. It holds on to what it has read.
    using Ask = std::function<QueryResult(const std::string& sql, std::size_t mostRows, Progress&)>;

    std::function<ViewPtr(const Run&, std::size_t index)> viewIfReady;
    std::function<ViewPtr(const Run&, std::size_t index, Progress&)> view;
    std::function<Diagnosis(const Run&, std::span<const RankPtr>, Progress&)> diagnose;
    std::function<LogLines(const Run&, const LogMessage&)> linesAround;
    std::function<Ask(const RunPtr&)> queriesOn;
};

} // namespace npuscope
