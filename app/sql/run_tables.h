#pragma once

#include "present/queries.h"
#include "sql/sql_tables.h"
#include "workspace/workspace.h"

struct sqlite3;

namespace npuscope {

/// Serves a run to SQLite as virtual tables. For one thread at a time.
class RunTables {
public:
    RunTables(std::shared_ptr<Workspace> workspace, RunPtr run);

    /// Creates the tables in a database in memory. This and `progress` must outlive it.
    void serveTo(sqlite3* connection, Progress& progress);
    /// Throws what went wrong inside a table, which SQLite cannot pass on.
    void rethrowFailure();
    /// The op with that `device` and `op`, if there is one.
    std::optional<OpOfRank> findOp(std::optional<std::int64_t> device, std::int64_t op) const;

    // For the tables themselves.

    /// A part of a table is a device, or the tracks of a capture.
    using Part = std::shared_ptr<const std::vector<SqlRows>>;
    std::size_t partCount(SqlTable table) const;
    Part part(SqlTable table, std::size_t index);
    /// Of all parts together, roughly.
    double rowCount(SqlTable table) const;
    void fail(std::exception_ptr error) { m_failure = std::move(error); }

private:
    std::shared_ptr<Workspace> m_workspace;
    RunPtr m_run;
    /// For each key of a device, the index of its rank.
    std::vector<std::size_t> m_rankOfKey;
    /// The part that was last read of each table, with what it worked out on the way.
    std::map<SqlTable, std::pair<std::size_t, Part>> m_latest;
    Progress* m_progress = nullptr;
    std::exception_ptr m_failure;
};

} // namespace npuscope
