#include "sql/run_tables.h"

#include "sql/row_order.h"

#include <fmt/format.h>
#include <sqlite3.h>

namespace npuscope {

namespace {

struct VirtualTable : sqlite3_vtab {
    RunTables* tables = nullptr;
    SqlTable kind = SqlTable::Run;
};

/// Bits of a plan: the columns that a query gives a value for.
enum Plan : std::uint8_t { ByDevice = 1, ByOp = 2 };

struct TableCursor : sqlite3_vtab_cursor {
    std::size_t part = 0;
    std::size_t endPart = 0;
    std::optional<std::int64_t> onlyRow;
    RunTables::Part pieces;
    std::size_t piece = 0;
    std::size_t row = 0;
    std::size_t endRow = 0;
    const SqlField* fields = nullptr;
    /// The columns of a GROUP BY that the scan sorts by, and the piece's rows in that order.
    std::vector<std::uint8_t> grouping;
    std::vector<Row> order;

    Row storedRow() const { return grouping.empty() ? static_cast<Row>(row) : order[row]; }

    VirtualTable& table() const { return *static_cast<VirtualTable*>(pVtab); }

    /// Moves on from the end of a piece to the next that has rows.
    void settle()
    {
        while (row >= endRow && part < endPart) {
            if (!pieces) {
                pieces = table().tables->part(table().kind, part);
                piece = 0;
            }
            if (piece == pieces->size()) {
                pieces.reset();
                ++part;
                continue;
            }
            const SqlRows& rows = (*pieces)[piece++];
            fields = rows.fields.data();
            if (!grouping.empty())
                order = orderOfRows(rows, grouping);
            row = onlyRow.value_or(0);
            endRow = onlyRow && row < rows.count ? row + 1 : rows.count;
        }
    }
};

/// No exception may pass through SQLite.
template <class Work>
int guarded(sqlite3_vtab_cursor* cursor, const Work& work)
{
    auto& own = *static_cast<TableCursor*>(cursor);
    try {
        work(own);
        return SQLITE_OK;
    } catch (...) {
        own.table().tables->fail(std::current_exception());
        return SQLITE_ERROR;
    }
}

int connectTable(sqlite3* connection, void* tables, int, const char* const* arguments, sqlite3_vtab** made,
                 char**)
{
    const SqlTable kind =
        *std::ranges::find(allSqlTables, arguments[2], [](SqlTable each) { return keyOf(each); });
    *made = new VirtualTable{{}, static_cast<RunTables*>(tables), kind};
    return sqlite3_declare_vtab(connection, schemaOf(kind).c_str());
}

int disconnectTable(sqlite3_vtab* table)
{
    delete static_cast<VirtualTable*>(table);
    return SQLITE_OK;
}

/// For a GROUP BY, SQLite would sort all ops with their texts, which takes several times as long as the scan.
/// Each device is sorted apart, so with several the device must come first.
void offerGrouping(const VirtualTable& table, sqlite3_index_info& info)
{
    const std::span terms(info.aOrderBy, info.nOrderBy);
    constexpr int isGroupBy = 1;
    if (table.kind != SqlTable::Ops || (info.idxNum & ByOp) != 0 || terms.empty() ||
        sqlite3_vtab_distinct(&info) != isGroupBy ||
        (table.tables->partCount(table.kind) > 1 && terms.front().iColumn != 0) ||
        std::ranges::any_of(terms, [](const auto& term) { return term.iColumn < 0 || term.desc != 0; }))
        return;
    std::string letters;
    for (const auto& term : terms)
        letters += static_cast<char>('0' + term.iColumn);
    info.idxStr = sqlite3_mprintf("%s", letters.c_str());
    info.needToFreeIdxStr = 1;
    info.orderByConsumed = info.idxStr ? 1 : 0;
}

/// A device is a part and an op is a row of it, so joins on them need no scan.
int planScan(sqlite3_vtab* base, sqlite3_index_info* info)
{
    const auto& table = *static_cast<VirtualTable*>(base);
    const std::span constraints(info->aConstraint, info->nConstraint);
    double rows = table.tables->rowCount(table.kind);
    const auto parts = static_cast<double>(table.tables->partCount(table.kind));
    int given = 0;
    for (const auto& [column, bit, applies] :
         {std::tuple(0, ByDevice, isOfDevices(table.kind)), {1, ByOp, table.kind == SqlTable::Ops}}) {
        const auto usable = std::ranges::find_if(constraints, [wanted = column](const auto& each) {
            return each.usable && each.iColumn == wanted && each.op == SQLITE_INDEX_CONSTRAINT_EQ;
        });
        if (!applies || usable == constraints.end())
            continue;
        info->aConstraintUsage[usable - constraints.begin()].argvIndex = ++given;
        info->idxNum |= bit;
        rows = bit == ByDevice ? rows / std::max(parts, 1.0)
                               : std::min(rows, (info->idxNum & ByDevice) != 0 ? 1 : parts);
    }
    offerGrouping(table, *info);
    info->estimatedCost = rows + 1;
    info->estimatedRows = static_cast<sqlite3_int64>(rows) + 1;
    return SQLITE_OK;
}

int startScan(sqlite3_vtab_cursor* cursor, int plan, const char* grouping, int, sqlite3_value** values)
{
    return guarded(cursor, [&](TableCursor& own) {
        own = {{own.pVtab}, 0, own.table().tables->partCount(own.table().kind)};
        for (const char letter : std::string_view(grouping ? grouping : ""))
            own.grouping.push_back(static_cast<std::uint8_t>(letter - '0'));
        // SQLite checks each row again, so a value that is no whole number finds none.
        if ((plan & ByDevice) != 0) {
            own.part = std::min<std::size_t>(sqlite3_value_int64(*values++), own.endPart);
            own.endPart = std::min(own.part + 1, own.endPart);
        }
        if ((plan & ByOp) != 0)
            own.onlyRow = sqlite3_value_int64(*values);
        own.settle();
    });
}

int giveCell(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int column)
{
    return guarded(cursor, [&](const TableCursor& own) {
        const SqlValue value = own.fields[column].value(own.storedRow());
        if (const auto* number = std::get_if<std::int64_t>(&value))
            sqlite3_result_int64(result, *number);
        else if (const auto* real = std::get_if<double>(&value))
            sqlite3_result_double(result, *real);
        // It is copied, since its capture may be gone before SQLite is done with it.
        else if (const auto* text = std::get_if<std::string_view>(&value); text && !text->empty())
            sqlite3_result_text64(result, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    });
}

constexpr sqlite3_module tableModule{.xCreate = connectTable,
                                     .xConnect = connectTable,
                                     .xBestIndex = planScan,
                                     .xDisconnect = disconnectTable,
                                     .xDestroy = disconnectTable,
                                     .xOpen =
                                         [](sqlite3_vtab*, sqlite3_vtab_cursor** made) {
                                             *made = new TableCursor{};
                                             return SQLITE_OK;
                                         },
                                     .xClose =
                                         [](sqlite3_vtab_cursor* cursor) {
                                             delete static_cast<TableCursor*>(cursor);
                                             return SQLITE_OK;
                                         },
                                     .xFilter = startScan,
                                     .xNext =
                                         [](sqlite3_vtab_cursor* cursor) {
                                             return guarded(cursor, [](TableCursor& own) {
                                                 ++own.row;
                                                 own.settle();
                                             });
                                         },
                                     .xEof =
                                         [](sqlite3_vtab_cursor* cursor) {
                                             const auto& own = *static_cast<TableCursor*>(cursor);
                                             return own.row >= own.endRow ? 1 : 0;
                                         },
                                     .xColumn = giveCell,
                                     .xRowid =
                                         [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
                                             const auto& own = *static_cast<TableCursor*>(cursor);
                                             *id = static_cast<sqlite3_int64>(
                                                 own.part << 47 | (own.piece - 1) << 32 | own.storedRow());
                                             return SQLITE_OK;
                                         }};

} // namespace

RunTables::RunTables(std::shared_ptr<Workspace> workspace, RunPtr run)
    : m_workspace(std::move(workspace)), m_run(std::move(run)), m_rankOfKey(m_run->ranks.size())
{
    std::iota(m_rankOfKey.begin(), m_rankOfKey.end(), std::size_t{0});
    std::ranges::sort(m_rankOfKey, {}, [this](std::size_t index) {
        return std::pair(m_run->ranks[index]->key.capture, m_run->ranks[index]->key.device);
    });
}

void RunTables::serveTo(sqlite3* connection, Progress& progress)
{
    m_progress = &progress;
    m_failure = nullptr;
    sqlite3_create_module(connection, "npuscope", &tableModule, this);
    for (const SqlTable table : allSqlTables) {
        if (sqlite3_exec(connection,
                         fmt::format("CREATE VIRTUAL TABLE {} USING npuscope", keyOf(table)).c_str(), nullptr,
                         nullptr, nullptr) != SQLITE_OK)
            throw QueryError(Message("query.failed", sqlite3_errmsg(connection)));
    }
}

void RunTables::rethrowFailure()
{
    if (m_failure)
        std::rethrow_exception(std::exchange(m_failure, nullptr));
}

std::optional<OpOfRank> RunTables::findOp(std::optional<std::int64_t> device, std::int64_t op) const
{
    const std::int64_t key = device.value_or(m_rankOfKey.size() == 1 ? 0 : -1);
    if (key < 0 || key >= std::ssize(m_rankOfKey) || op < 0 ||
        op >= m_run->ranks[m_rankOfKey[key]]->total.count)
        return std::nullopt;
    return OpOfRank{m_rankOfKey[key], static_cast<Row>(op)};
}

std::size_t RunTables::partCount(SqlTable table) const
{
    if (isOfDevices(table))
        return m_rankOfKey.size();
    return table == SqlTable::Slices ? m_run->captures.size() : 1;
}

double RunTables::rowCount(SqlTable table) const
{
    constexpr std::int64_t slicesForOp = 10;
    constexpr std::int64_t usualModules = 500;
    std::int64_t count = 0;
    for (const RankPtr& rank : m_run->ranks) {
        // In the order of `SqlTable`.
        const std::array<std::int64_t, allSqlTables.size()> counts{0,
                                                                   1,
                                                                   std::ssize(rank->device.steps),
                                                                   rank->total.count * slicesForOp,
                                                                   rank->total.count,
                                                                   usualModules,
                                                                   rank->collectiveOps.count};
        count += counts[static_cast<std::size_t>(table)];
    }
    return static_cast<double>(count);
}

RunTables::Part RunTables::part(SqlTable table, std::size_t index)
{
    auto& [latestIndex, latest] = m_latest[table];
    if (latest && latestIndex == index)
        return latest;
    latest.reset();
    std::vector<SqlRows> pieces;
    if (isOfDevices(table)) {
        pieces.push_back(
            sqlRowsOfDevice(table, static_cast<std::int64_t>(index),
                            m_workspace->figures(*m_run, *m_run->ranks[m_rankOfKey[index]], *m_progress)));
    } else if (table == SqlTable::Slices) {
        const CapturePtr capture = m_workspace->capture(*m_run, *m_run->captures[index], *m_progress);
        for (std::size_t track = 0; track < capture->tracks.size(); ++track)
            pieces.push_back(sqlRowsOfTrack(capture, track));
    } else {
        pieces.push_back(sqlRowsOfRun(*m_run));
    }
    latestIndex = index;
    return latest = std::make_shared<const std::vector<SqlRows>>(std::move(pieces));
}

} // namespace npuscope
