#include "sql/run_tables.h"

#include "base/keys.h"
#include "sql/memory_rows.h"
#include "sql/row_order.h"

#include <fmt/format.h>
#include <sqlite3.h>

namespace npuscope {

namespace {

struct VirtualTable : sqlite3_vtab {
    RunTables* tables = nullptr;
    SqlTable kind = SqlTable::Run;
    std::vector<bool> textColumns;
};

/// The bits of a plan name the columns that a query gives a value for. With `ByJoin`, the bits above them hold
/// the number of the join.
enum Plan : std::uint8_t { ByDevice = 1, ByOp = 2, ByJoin = 4 };
constexpr int planBits = 3;

std::int64_t idOfRow(std::size_t part, std::size_t piece, Row row)
{
    return static_cast<std::int64_t>(part << 47 | piece << 32 | row);
}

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
    /// Where this is set, `row` and `endRow` are positions in it, and no part is read.
    std::shared_ptr<const JoinIndex> index;

    SqlValue cell(int column) const
    {
        return index ? index->cell(row, column) : fields[column].value(storedRow());
    }
    std::int64_t rowId() const { return index ? index->rowId(row) : idOfRow(part, piece - 1, storedRow()); }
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
                order = orderOfRows(rows, grouping, table().tables->progress());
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
    const SqlTable kind = *valueOfKey(allSqlTables, arguments[2]);
    *made = new VirtualTable{{}, static_cast<RunTables*>(tables), kind, textColumnsOf(kind)};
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
    if (table.kind != SqlTable::Ops || (info.idxNum & (ByOp | ByJoin)) != 0 || terms.empty() ||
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

/// The first constraint on `column` with one of those operators whose value is another table's, and so may
/// change from scan to scan.
std::optional<int> findJoinConstraint(sqlite3_index_info& info, int column,
                                      std::initializer_list<int> operators)
{
    for (int at = 0; at < info.nConstraint; ++at) {
        const auto& constraint = info.aConstraint[at];
        sqlite3_value* constant = nullptr;
        if (constraint.usable && constraint.iColumn == column &&
            std::ranges::count(operators, constraint.op) > 0 &&
            sqlite3_vtab_rhs_value(&info, at, &constant) != SQLITE_OK && sqlite3_vtab_in(&info, at, -1) == 0 &&
            sqlite3_stricmp(sqlite3_vtab_collation(&info, at), "BINARY") == 0)
            return at;
    }
    return std::nullopt;
}

/// Plans to look rows up in a `JoinIndex`, if the query joins on any column but the device. `given` counts the
/// values that the scan is passed.
void offerJoin(const VirtualTable& table, sqlite3_index_info& info, int given)
{
    JoinKeys keys{.table = table.kind, .usedColumns = info.colUsed};
    std::vector<int> passed;
    std::vector<int> bounds;
    for (int column = (info.idxNum & ByDevice) != 0 ? 1 : 0; column < std::ssize(table.textColumns); ++column) {
        const auto lower =
            findJoinConstraint(info, column, {SQLITE_INDEX_CONSTRAINT_GE, SQLITE_INDEX_CONSTRAINT_GT});
        const auto upper =
            findJoinConstraint(info, column, {SQLITE_INDEX_CONSTRAINT_LE, SQLITE_INDEX_CONSTRAINT_LT});
        if (const auto equal = findJoinConstraint(info, column, {SQLITE_INDEX_CONSTRAINT_EQ})) {
            keys.equal.push_back(column);
            passed.push_back(*equal);
        } else if (lower && upper && !keys.bounded && !table.textColumns[column]) {
            keys.bounded = column;
            bounds = {*lower, *upper};
        }
    }
    passed.insert(passed.end(), bounds.begin(), bounds.end());
    for (const int constraint : passed)
        info.aConstraintUsage[constraint].argvIndex = ++given;
    if (!passed.empty())
        info.idxNum |= ByJoin | static_cast<int>(table.tables->numberOfJoin(keys)) << planBits;
}

/// A device is a part and an op is a row of it, so joins on them need neither a scan nor an index.
int planScan(sqlite3_vtab* base, sqlite3_index_info* info)
{
    constexpr double usualMatches = 10;
    const auto& table = *static_cast<VirtualTable*>(base);
    const std::span constraints(info->aConstraint, info->nConstraint);
    double rows = table.tables->rowCount(table.kind);
    const auto parts = static_cast<double>(table.tables->partCount(table.kind));
    int given = 0;
    const auto takeValueOf = [&](int column, Plan bit) {
        const auto usable = std::ranges::find_if(constraints, [&](const auto& each) {
            return each.usable && each.iColumn == column && each.op == SQLITE_INDEX_CONSTRAINT_EQ;
        });
        if (usable == constraints.end())
            return false;
        info->aConstraintUsage[usable - constraints.begin()].argvIndex = ++given;
        info->idxNum |= bit;
        return true;
    };
    const bool hasDevice = isOfDevices(table.kind) && takeValueOf(0, ByDevice);
    if (hasDevice)
        rows /= std::max(parts, 1.0);
    // A join on the op alone would read each device anew for each row.
    const bool joinsAcrossParts =
        !hasDevice && parts > 1 && findJoinConstraint(*info, 1, {SQLITE_INDEX_CONSTRAINT_EQ});
    if (table.kind == SqlTable::Ops && !joinsAcrossParts && takeValueOf(1, ByOp))
        rows = std::min(rows, hasDevice ? 1 : parts);
    else
        offerJoin(table, *info, given);
    if ((info->idxNum & ByJoin) != 0)
        rows = std::min(rows / 2, usualMatches);
    offerGrouping(table, *info);
    info->estimatedCost = rows + 1;
    info->estimatedRows = static_cast<sqlite3_int64>(rows) + 1;
    return SQLITE_OK;
}

/// The text of the result is valid for as long as `value`.
SqlValue valueFromSqlite(sqlite3_value* value)
{
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return std::int64_t{sqlite3_value_int64(value)};
    case SQLITE_FLOAT: return sqlite3_value_double(value);
    default: break;
    }
    const auto* text = static_cast<const char*>(sqlite3_value_blob(value));
    return std::string_view(text, static_cast<std::size_t>(sqlite3_value_bytes(value)));
}

int startScan(sqlite3_vtab_cursor* cursor, int plan, const char* grouping, int count, sqlite3_value** values)
{
    sqlite3_value** const endOfValues = values + count;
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
        if ((plan & ByJoin) != 0)
            own.index = own.table().tables->indexFor(plan >> planBits, own.part, own.endPart);
        if (own.index) {
            std::vector<SqlValue> keys;
            std::transform(values, endOfValues, std::back_inserter(keys), valueFromSqlite);
            std::tie(own.row, own.endRow) = own.index->find(keys);
            own.part = own.endPart;
        }
        own.settle();
    });
}

int giveCell(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int column)
{
    return guarded(cursor, [&](const TableCursor& own) {
        const SqlValue value = own.cell(column);
        if (const auto* number = std::get_if<std::int64_t>(&value))
            sqlite3_result_int64(result, *number);
        else if (const auto* real = std::get_if<double>(&value))
            sqlite3_result_double(result, *real);
        // It is copied, since its capture may be gone before SQLite is done with it.
        else if (const auto* text = std::get_if<std::string_view>(&value); text && !text->empty())
            sqlite3_result_text64(result, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    });
}

int openCursor(sqlite3_vtab*, sqlite3_vtab_cursor** made)
{
    *made = new TableCursor{};
    return SQLITE_OK;
}

int closeCursor(sqlite3_vtab_cursor* cursor)
{
    delete static_cast<TableCursor*>(cursor);
    return SQLITE_OK;
}

int advanceCursor(sqlite3_vtab_cursor* cursor)
{
    return guarded(cursor, [](TableCursor& own) {
        ++own.row;
        own.table().tables->countRow();
        own.settle();
    });
}

int isAtEnd(sqlite3_vtab_cursor* cursor)
{
    const auto& own = *static_cast<TableCursor*>(cursor);
    return own.row >= own.endRow ? 1 : 0;
}

int giveRowId(sqlite3_vtab_cursor* cursor, sqlite3_int64* id)
{
    *id = static_cast<TableCursor*>(cursor)->rowId();
    return SQLITE_OK;
}

constexpr sqlite3_module tableModule{.xCreate = connectTable,
                                     .xConnect = connectTable,
                                     .xBestIndex = planScan,
                                     .xDisconnect = disconnectTable,
                                     .xDestroy = disconnectTable,
                                     .xOpen = openCursor,
                                     .xClose = closeCursor,
                                     .xFilter = startScan,
                                     .xNext = advanceCursor,
                                     .xEof = isAtEnd,
                                     .xColumn = giveCell,
                                     .xRowid = giveRowId};

std::int64_t estimateRowsOfRank(SqlTable table, const RankSummary& rank)
{
    constexpr std::int64_t slicesForOp = 10;
    constexpr std::int64_t usualModules = 500;
    switch (table) {
    case SqlTable::Devices: return 1;
    case SqlTable::Steps: return std::ssize(rank.device.steps);
    case SqlTable::Slices: return rank.total.count * slicesForOp;
    case SqlTable::Ops:
    case SqlTable::Allocations: return rank.total.count;
    case SqlTable::Modules: return usualModules;
    case SqlTable::Collectives: return rank.collectiveOps.count;
    default: return 0;
    }
}

} // namespace

void refuseAsTooLarge(std::size_t mostBytes)
{
    throw QueryError(Message("query.too-large", asBytes(static_cast<std::int64_t>(mostBytes))));
}

RunTables::RunTables(std::shared_ptr<Workspace> workspace, RunPtr run)
    : m_workspace(std::move(workspace)), m_run(std::move(run)), m_rankOfKey(m_run->ranks.size())
{
    std::iota(m_rankOfKey.begin(), m_rankOfKey.end(), std::size_t{0});
    std::ranges::sort(m_rankOfKey, {}, [this](std::size_t index) {
        return std::pair(m_run->ranks[index]->key.capture, m_run->ranks[index]->key.device);
    });
}

void RunTables::serveTo(sqlite3* connection, Progress& progress, std::size_t mostBytes)
{
    m_mostBytes = mostBytes;
    m_rowsRead = 0;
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

void RunTables::dropIndexes()
{
    m_joins.clear();
    m_indexes.clear();
    m_indexBytes = 0;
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
    std::int64_t count = 0;
    if (table == SqlTable::SnapshotBlocks) {
        for (const SqlRows& piece : sqlRowsOfSnapshots(m_run->attachments))
            count += static_cast<std::int64_t>(piece.count);
    }
    for (const RankPtr& rank : m_run->ranks)
        count += estimateRowsOfRank(table, *rank);
    return static_cast<double>(count);
}

RunTables::Part RunTables::part(SqlTable table, std::size_t index)
{
    auto& [latestIndex, latest] = m_latest[table];
    if (latest && latestIndex == index)
        return latest;
    latest.reset();
    std::vector<SqlRows> pieces;
    if (table == SqlTable::SnapshotBlocks) {
        pieces = sqlRowsOfSnapshots(m_run->attachments);
    } else if (isOfDevices(table)) {
        const RankSummary& rank = *m_run->ranks[m_rankOfKey[index]];
        pieces.push_back(sqlRowsOfDevice(table, static_cast<std::int64_t>(index), rank.key.capture,
                                         m_workspace->figures(*m_run, rank, *m_progress)));
    } else if (table == SqlTable::Slices) {
        const CaptureSummary& capture = *m_run->captures[index];
        pieces = sqlRowsOfTracks(m_workspace->capture(*m_run, capture, *m_progress), capture.index);
    } else {
        pieces.push_back(sqlRowsOfRun(*m_run));
    }
    latestIndex = index;
    return latest = std::make_shared<const std::vector<SqlRows>>(std::move(pieces));
}

std::size_t RunTables::numberOfJoin(const JoinKeys& keys)
{
    const auto number = static_cast<std::size_t>(std::ranges::find(m_joins, keys) - m_joins.begin());
    if (number == m_joins.size())
        m_joins.push_back(keys);
    return number;
}

void RunTables::makeRoom(std::size_t join, std::size_t bytes)
{
    if (m_indexBytes + bytes <= m_mostBytes)
        return;
    // A join mostly goes through the devices in turn, and so is done with its other indexes.
    for (auto& [key, index] : m_indexes) {
        if (key.front() == join && index)
            m_indexBytes -= std::exchange(index, nullptr)->bytes();
    }
    if (m_indexBytes + bytes > m_mostBytes)
        refuseAsTooLarge(m_mostBytes);
}

std::shared_ptr<const JoinIndex> RunTables::indexFor(std::size_t join, std::size_t firstPart,
                                                     std::size_t endPart)
{
    const auto [entry, isFirstScan] = m_indexes.try_emplace({join, firstPart, endPart});
    if (isFirstScan || entry->second)
        return entry->second;
    const auto index = std::make_shared<JoinIndex>(m_joins[join]);
    for (std::size_t number = firstPart; number < endPart; ++number) {
        const Part pieces = part(m_joins[join].table, number);
        for (std::size_t piece = 0; piece < pieces->size(); ++piece) {
            index->add((*pieces)[piece], idOfRow(number, piece, 0), *m_progress);
            m_rowsRead += (*pieces)[piece].count;
            makeRoom(join, index->bytes());
        }
    }
    index->sort();
    m_indexBytes += index->bytes();
    entry->second = index;
    return index;
}

} // namespace npuscope
