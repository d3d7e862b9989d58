#pragma once

#include "present/queries.h"
#include "workspace/workspace.h"

namespace npuscope {

class RunTables;

/// Runs read-only SQL on a run, straight from its captures: nothing is copied first, and they are read one at a
/// time. Queries from several threads take turns.
class RunQueries {
public:
    RunQueries(std::shared_ptr<Workspace> workspace, RunPtr run);
    ~RunQueries();
    RunQueries(const RunQueries&) = delete;
    RunQueries& operator=(const RunQueries&) = delete;

    /// `sql` is one statement, or the key of a ready query. Throws `QueryError`, `InputError` and `Cancelled`.
    QueryResult run(std::string_view sql, std::size_t mostRows, Progress& progress);

private:
    std::mutex m_mutex;
    std::unique_ptr<RunTables> m_tables;
};

} // namespace npuscope
