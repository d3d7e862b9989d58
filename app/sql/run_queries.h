#pragma once

#include "present/queries.h"
#include "workspace/workspace.h"

namespace npuscope {

class RunTables;

/// What a query may use before it counts as a runaway. It gets more for each op of the run.
struct QueryLimits {
    /// The limit applies apart to the result, to SQLite's sorting and grouping, and to the indexes of joins.
    std::size_t bytes = std::size_t{512} << 20;
    /// Instructions of SQLite's virtual machine.
    std::uint64_t steps = 2'000'000'000;
};

/// Runs read-only SQL on a run, straight from its captures: nothing is copied first, and they are read one at a
/// time. Queries from several threads take turns.
class RunQueries {
public:
    RunQueries(std::shared_ptr<Workspace> workspace, RunPtr run, QueryLimits limits = {});
    ~RunQueries();
    RunQueries(const RunQueries&) = delete;
    RunQueries& operator=(const RunQueries&) = delete;

    /// `sql` is one statement, or the key of a ready query. Throws `QueryError`, `InputError` and `Cancelled`.
    QueryResult run(std::string_view sql, std::size_t mostRows, Progress& progress);
    /// How many rows of the run's tables the last query read, which measures its work.
    std::uint64_t rowsRead();

private:
    std::mutex m_mutex;
    std::unique_ptr<RunTables> m_tables;
    QueryLimits m_limits;
};

} // namespace npuscope
