#pragma once

#include "present/queries.h"
#include "sql/join_index.h"
#include "sql/sql_tables.h"
#include "workspace/workspace.h"

struct sqlite3;

namespace npuscope {

/// Throws the `QueryError` that says that a query needs more memory than that.
[[noreturn]] void refuseAsTooLarge(std::size_t mostBytes);

/// Serves a run to SQLite as virtual tables. For one thread at a time.
class RunTables {
public:
    RunTables(std::shared_ptr<Workspace> workspace, RunPtr run);

    /// Creates the tables in a database in memory. This and `progress` must outlive it. The indexes of its
    /// joins may take `mostBytes`.
    void serveTo(sqlite3* connection, Progress& progress, std::size_t mostBytes);
    /// Call it when a query is over.
    void dropIndexes();
    /// How many rows the last query read or indexed.
    std::uint64_t rowsRead() const { return m_rowsRead; }
    /// Throws what went wrong inside a table, which SQLite cannot pass on.
    void rethrowFailure();
    /// The op with that `device` and `op`, if there is one.
    std::optional<OpOfRank> findOp(std::optional<std::int64_t> device, std::int64_t op) const;

    // For the tables themselves.

    /// A part of a table is a device, or the tracks of a capture.
    using Part = std::shared_ptr<const std::vector<SqlRows>>;
    std::size_t partCount(SqlTable table) const;
    Part part(SqlTable table, std::size_t index);
    /// Estimates the rows of all parts together.
    double rowCount(SqlTable table) const;
    void fail(std::exception_ptr error) { m_failure = std::move(error); }
    const Progress& progress() const { return *m_progress; }
    void countRow() { ++m_rowsRead; }
    /// The number by which `indexFor` knows this join.
    std::size_t numberOfJoin(const JoinKeys& keys);
    /// The index of a join over those parts. It is null the first time, when a scan costs less.
    std::shared_ptr<const JoinIndex> indexFor(std::size_t join, std::size_t firstPart, std::size_t endPart);

private:
    /// Throws `QueryError` if an index of that size does not fit beside those of the other joins.
    void makeRoom(std::size_t join, std::size_t bytes);

    std::shared_ptr<Workspace> m_workspace;
    RunPtr m_run;
    /// For each key of a device, the index of its rank.
    std::vector<std::size_t> m_rankOfKey;
    /// The part that was last read of each table, with what it worked out on the way.
    std::map<SqlTable, std::pair<std::size_t, Part>> m_latest;
    std::vector<JoinKeys> m_joins;
    /// The key is the join, its first part and its end part.
    std::map<std::array<std::size_t, 3>, std::shared_ptr<const JoinIndex>> m_indexes;
    std::size_t m_indexBytes = 0;
    std::size_t m_mostBytes = 0;
    std::uint64_t m_rowsRead = 0;
    Progress* m_progress = nullptr;
    std::exception_ptr m_failure;
};

} // namespace npuscope
