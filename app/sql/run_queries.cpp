#include "sql/run_queries.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "sql/run_tables.h"

#include <fmt/format.h>
#include <sqlite3.h>

namespace npuscope {

namespace {

using QueryStatement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

int allowOnlyReading(void*, int action, const char* first, const char*, const char*, const char*)
{
    if (action == SQLITE_PRAGMA)
        return equalsNoCase(first, "table_info") ? SQLITE_OK : SQLITE_DENY;
    // SQLite asks this when it first sets up a table-valued function. A statement that would write is refused
    // before it runs.
    const bool setsUpFunction = action == SQLITE_UPDATE && std::string_view(first) == "sqlite_master";
    const bool reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION ||
                       action == SQLITE_RECURSIVE;
    return reads || setsUpFunction ? SQLITE_OK : SQLITE_DENY;
}

/// Stops a query that is cancelled or has passed a limit.
class QueryWatch {
public:
    QueryWatch(sqlite3* connection, QueryLimits limits, const Progress& progress)
        : m_limits(limits), m_progress(progress)
    {
        sqlite3_progress_handler(connection, stepsBetweenChecks, interrupts, this);
    }

    void addToResult(const std::vector<Cell>& row)
    {
        m_resultBytes += sizeof(std::vector<Cell>) + row.size() * sizeof(Cell);
        for (const Cell& cell : row) {
            if (const auto* text = std::get_if<std::string>(&cell))
                m_resultBytes += text->size();
        }
        if (m_resultBytes > m_limits.bytes)
            refuseAsTooLarge(m_limits.bytes);
    }

    /// Throws the reason why it stopped the query, if it did.
    void rethrowReason() const
    {
        if (m_reason)
            std::rethrow_exception(m_reason);
    }

private:
    static constexpr int stepsBetweenChecks = 200;

    void check()
    {
        m_progress.stopIfCancelled();
        m_steps += stepsBetweenChecks;
        if (m_steps > m_limits.steps)
            throw QueryError(Message("query.too-long"));
        if (sqlite3_memory_used() - m_memoryBefore > static_cast<std::int64_t>(m_limits.bytes))
            refuseAsTooLarge(m_limits.bytes);
    }

    /// No exception may pass through SQLite.
    static int interrupts(void* watch)
    {
        auto& self = *static_cast<QueryWatch*>(watch);
        try {
            self.check();
            return 0;
        } catch (...) {
            self.m_reason = std::current_exception();
            return 1;
        }
    }

    QueryLimits m_limits;
    const Progress& m_progress;
    std::int64_t m_memoryBefore = sqlite3_memory_used();
    std::uint64_t m_steps = 0;
    std::size_t m_resultBytes = 0;
    std::exception_ptr m_reason;
};

/// Returns null if `sql` holds only comments. `sql` is left with what follows the statement.
QueryStatement prepareNext(sqlite3* connection, std::string_view& sql)
{
    sqlite3_stmt* prepared = nullptr;
    const char* rest = nullptr;
    const int code = sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &prepared, &rest);
    QueryStatement statement(prepared, sqlite3_finalize);
    if (code == SQLITE_AUTH || (statement && sqlite3_stmt_readonly(prepared) == 0))
        throw QueryError(Message("query.read-only"));
    if (code != SQLITE_OK)
        throw QueryError(Message("query.failed", sqlite3_errmsg(connection)));
    sql.remove_prefix(rest - sql.data());
    return statement;
}

Cell cellOfColumn(sqlite3_stmt* statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return std::int64_t{sqlite3_column_int64(statement, column)};
    case SQLITE_FLOAT: return sqlite3_column_double(statement, column);
    default: break;
    }
    const auto* text = static_cast<const char*>(sqlite3_column_blob(statement, column));
    return validUtf8({text, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))});
}

/// A name that repeats gets a number, so that no column hides another in JSON.
std::vector<TableColumn> columnsOfStatement(sqlite3_stmt* statement)
{
    std::vector<TableColumn> columns;
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const std::string name = validUtf8(sqlite3_column_name(statement, column));
        std::string key = name;
        for (int number = 2; std::ranges::count(columns, key, &TableColumn::key) > 0; ++number)
            key = fmt::format("{}:{}", name, number);
        columns.push_back({.key = key, .title = asText(key), .quantity = Quantity::Exact, .keyNests = false});
    }
    return columns;
}

void describeRows(QueryResult& result, const RunTables& tables)
{
    std::vector<TableColumn>& columns = result.table.columns;
    const auto placeOfColumn = [&](std::string_view key) {
        return static_cast<std::size_t>(std::ranges::find(columns, key, &TableColumn::key) - columns.begin());
    };
    const std::size_t opColumn = placeOfColumn("op");
    const std::size_t deviceColumn = placeOfColumn("device");
    for (const std::vector<Cell>& row : result.table.rows) {
        const auto numberAt = [&](std::size_t column) {
            return column < row.size() && std::holds_alternative<std::int64_t>(row[column])
                       ? std::optional(std::get<std::int64_t>(row[column]))
                       : std::nullopt;
        };
        result.ops.push_back(tables.findOp(numberAt(deviceColumn), numberAt(opColumn).value_or(-1)));
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (std::holds_alternative<std::string>(row[column]))
                columns[column].quantity = Quantity::Text;
        }
    }
}

} // namespace

RunQueries::RunQueries(std::shared_ptr<Workspace> workspace, RunPtr run, QueryLimits limits)
    : m_tables(std::make_unique<RunTables>(std::move(workspace), std::move(run))), m_limits(limits)
{
    constexpr std::size_t bytesForOp = 2048;
    constexpr std::size_t mostForOps = std::size_t{3584} << 20;
    constexpr std::uint64_t stepsForOp = 10'000;
    const auto ops = static_cast<std::size_t>(m_tables->rowCount(SqlTable::Ops));
    m_limits.bytes += std::min(ops * bytesForOp, mostForOps);
    m_limits.steps += ops * stepsForOp;
}

RunQueries::~RunQueries() = default;

QueryResult RunQueries::run(std::string_view sql, std::size_t mostRows, Progress& progress)
{
    constexpr int longestValue = 16 << 20;
    const std::scoped_lock lock(m_mutex);
    if (const auto ready = std::ranges::find(readyQueries(), trimmed(sql), &ReadyQuery::key);
        ready != readyQueries().end())
        sql = ready->sql;

    sqlite3* connection = nullptr;
    const int code =
        sqlite3_open_v2(":memory:", &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> closer(connection, sqlite3_close);
    if (code != SQLITE_OK)
        throw std::bad_alloc();
    const std::shared_ptr<void> indexDropper(nullptr, [this](void*) { m_tables->dropIndexes(); });
    m_tables->serveTo(connection, progress, m_limits.bytes);
    sqlite3_exec(connection, "PRAGMA temp_store = MEMORY; PRAGMA query_only = ON", nullptr, nullptr, nullptr);
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, longestValue);
    sqlite3_set_authorizer(connection, allowOnlyReading, nullptr);
    QueryWatch watch(connection, m_limits, progress);

    const QueryStatement statement =
        sql.empty() ? QueryStatement(nullptr, sqlite3_finalize) : prepareNext(connection, sql);
    if (!statement || prepareNext(connection, sql))
        throw QueryError(Message("query.one-statement"));
    QueryResult result{{columnsOfStatement(statement.get())}};
    int outcome = sqlite3_step(statement.get());
    for (; outcome == SQLITE_ROW && result.table.rows.size() < mostRows;
         outcome = sqlite3_step(statement.get())) {
        std::vector<Cell>& row = result.table.rows.emplace_back();
        row.reserve(result.table.columns.size());
        for (int column = 0; column < std::ssize(result.table.columns); ++column)
            row.push_back(cellOfColumn(statement.get(), column));
        watch.addToResult(row);
    }
    progress.stopIfCancelled();
    watch.rethrowReason();
    m_tables->rethrowFailure();
    if (outcome != SQLITE_DONE && outcome != SQLITE_ROW)
        throw QueryError(Message("query.failed", sqlite3_errmsg(connection)));
    result.isCut = outcome == SQLITE_ROW;
    describeRows(result, *m_tables);
    return result;
}

std::uint64_t RunQueries::rowsRead()
{
    const std::scoped_lock lock(m_mutex);
    return m_tables->rowsRead();
}

} // namespace npuscope
