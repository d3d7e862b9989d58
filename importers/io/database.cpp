#include "io/database.h"

#include "base/strings.h"
#include "io/byte_source.h"
#include "io/numbers.h"
#include "io/text_source.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cassert>
#include <cerrno>
#include <cmath>
#include <fstream>

namespace npuscope {
namespace {

constexpr std::size_t databaseHeaderBytes = 100;
constexpr std::size_t pageCountOffset = 28;
constexpr int longestDatabaseValue = 64 << 20;
constexpr std::size_t mostSchemaEntries = 100'000;

std::uint64_t bigEndian(std::string_view bytes)
{
    std::uint64_t value = 0;
    for (const char byte : bytes)
        value = value << 8U | static_cast<unsigned char>(byte);
    return value;
}

std::string fileUri(const Path& path, std::string_view options)
{
    std::string uri = "file:";
    for (const char c : path.string())
        uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return uri.append("?").append(options);
}

std::string sqlName(std::string_view name)
{
    return '"' + replaced(name, "\"", "\"\"") + '"';
}

/// Returns the one of `names` that matches `wanted`, or an empty name. The exact spelling wins.
std::string findSqlName(std::span<const std::string> names, std::string_view wanted)
{
    const auto plain = [](std::string_view name) { return lowered(replaced(name, "_", "")); };
    auto found = std::ranges::find(names, wanted);
    if (found == names.end())
        found = std::ranges::find(names, plain(wanted), plain);
    return found == names.end() ? std::string() : *found;
}

std::string_view textOfValue(sqlite3_value* value)
{
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return text ? std::string_view(text, sqlite3_value_bytes(value)) : std::string_view();
}

/// Copies the first `bytes` of `original`, with `head` in place of its start.
Path copyInto(const TemporaryFolder& folder, const Path& original, std::uint64_t bytes, std::string_view head,
              Progress& progress)
{
    Path copy = folder.path() / original.filename();
    std::ofstream out(copy, std::ios::binary);
    const SourcePtr source = openFile(original, nullptr);
    std::string block;
    for (bool more = true; more && bytes > 0 && out; bytes -= block.size()) {
        progress.stopIfCancelled();
        block.clear();
        more = source->append(block, std::min<std::uint64_t>(bytes, 1 << 20));
        out << block;
    }
    if (!(out.seekp(0) << head).flush())
        folder.failToWrite({errno, std::generic_category()});
    return copy;
}

} // namespace

bool looksLikeDatabase(std::string_view head)
{
    return head.starts_with(std::string_view("SQLite format 3\0", 16));
}

void Database::Closer::operator()(sqlite3* connection) const
{
    sqlite3_close_v2(connection);
}

void Database::Closer::operator()(sqlite3_stmt* statement) const
{
    sqlite3_finalize(statement);
}

Database::Database(Path path, Progress& progress) : m_path(std::move(path)), m_progress(progress)
{
    std::string header;
    const bool hasHeader = openFile(m_path, nullptr)->append(header, databaseHeaderBytes);
    if (header.empty())
        throw InputError("error.empty", m_path);
    if (!hasHeader || !looksLikeDatabase(header) || bigEndian(header.substr(16, 2)) == 0)
        throw InputError("error.database-damaged", m_path, sqlite3_errstr(SQLITE_NOTADB));
    const std::uint64_t pageField = bigEndian(header.substr(16, 2));
    m_pageBytes = pageField == 1 ? 65'536 : pageField;

    const std::uint64_t size = sizeOf(m_path);
    const std::uint64_t logSize = sizeOf(Path(m_path.string() + "-wal"));
    m_bytes = size + logSize;
    // The page count holds only if the two change counters agree.
    const bool countHolds = header.substr(24, 4) == header.substr(92, 4);
    const std::uint64_t claimed = countHolds ? bigEndian(header.substr(pageCountOffset, 4)) * m_pageBytes : 0;
    if (logSize > 0) {
        // The log holds the latest pages, and SQLite cannot read it without writing an index beside it.
        m_copy = std::make_unique<TemporaryFolder>(m_path);
        copyInto(*m_copy, m_path.string() + "-wal", logSize, {}, progress);
        open(fileUri(copyInto(*m_copy, m_path, size, {}, progress), "mode=ro"));
    } else if (claimed > size || (claimed == 0 && size % m_pageBytes != 0)) {
        // SQLite refuses a file that is shorter than it claims, and would fill half a page with zeros.
        m_unreported = Problem{ProblemKind::Truncated, m_path.string(), Position::byte(size)};
        m_isCut = true;
        m_copy = std::make_unique<TemporaryFolder>(m_path);
        header.replace(pageCountOffset, 4, 4, '\0');
        open(fileUri(copyInto(*m_copy, m_path, size - size % m_pageBytes, header, progress), "immutable=1"));
    } else {
        open(fileUri(m_path, "immutable=1"));
    }
}

Database::Database(const Database& first)
    : m_path(first.m_path), m_progress(first.m_progress), m_bytes(first.m_bytes),
      m_pageBytes(first.m_pageBytes), m_isCut(first.m_isCut)
{
    open(first.m_uri);
    m_unreported.reset();
}

Database::~Database() = default;

std::unique_ptr<Database> Database::connectAgain() const
{
    return std::unique_ptr<Database>(new Database(*this));
}

void Database::open(const std::string& uri)
{
    m_uri = uri;
    sqlite3* connection = nullptr;
    int code = sqlite3_open_v2(uri.c_str(), &connection,
                               SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    m_connection.reset(connection);
    if (code != SQLITE_OK)
        throw InputError("error.unreadable", m_path, sqlite3_errstr(code));
    // On a connection that cannot write, a writable schema only means that a broken entry is passed over.
    for (const auto& [option, value] : {std::pair(SQLITE_DBCONFIG_DEFENSIVE, 1),
                                        {SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1},
                                        {SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0},
                                        {SQLITE_DBCONFIG_ENABLE_VIEW, 0},
                                        {SQLITE_DBCONFIG_ENABLE_TRIGGER, 0},
                                        {SQLITE_DBCONFIG_DQS_DML, 0}})
        sqlite3_db_config(connection, option, value, nullptr);
    sqlite3_drop_modules(connection, nullptr);
    sqlite3_create_function(connection, "take_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, this,
                            TableReader::takeRow, nullptr, nullptr);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, longestDatabaseValue);
    const auto shouldStop = [](void* self) {
        try {
            static_cast<Database*>(self)->countPagesRead();
            return 0;
        } catch (const Cancelled&) {
            return 1;
        }
    };
    sqlite3_progress_handler(connection, 20'000, shouldStop, this);
    sqlite3_exec(connection, "PRAGMA cell_size_check = ON", nullptr, nullptr, nullptr);

    const Statement tables = prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0");
    code = tables ? step(tables.get()) : sqlite3_errcode(connection);
    for (; code == SQLITE_ROW && m_tables.size() < mostSchemaEntries; code = step(tables.get()))
        m_tables.emplace_back(textOfValue(sqlite3_column_value(tables.get(), 0)));
    if (m_tables.empty() && (code != SQLITE_DONE || m_isCut))
        throw InputError("error.database-damaged", m_path, sqlite3_errstr(m_isCut ? SQLITE_CORRUPT : code));
    if (code != SQLITE_DONE && !m_isCut) {
        m_unreported = unreadable(m_path, Message("database.tables-lost", m_path.string()));
    }
}

void Database::countPagesRead()
{
    int pages = 0;
    int highest = 0;
    sqlite3_db_status(m_connection.get(), SQLITE_DBSTATUS_CACHE_MISS, &pages, &highest, 1);
    m_progress.advance(static_cast<std::uint64_t>(pages) * m_pageBytes);
}

Database::Statement Database::prepare(const std::string& sql) const
{
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(m_connection.get(), sql.c_str(), -1, &statement, nullptr);
    Statement prepared(statement);
    m_progress.stopIfCancelled();
    return prepared;
}

int Database::step(sqlite3_stmt* statement) const
{
    const int code = sqlite3_step(statement);
    if (code == SQLITE_INTERRUPT)
        throw Cancelled();
    if (code == SQLITE_NOMEM)
        throw std::bad_alloc();
    return code;
}

std::vector<std::string> Database::columnsOf(std::string_view table) const
{
    const std::string name = findSqlName(m_tables, table);
    if (name.empty())
        return {};
    std::vector<std::string> columns;
    const Statement info = prepare("PRAGMA table_info(" + sqlName(name) + ")");
    while (info && step(info.get()) == SQLITE_ROW)
        columns.emplace_back(textOfValue(sqlite3_column_value(info.get(), 1)));
    return columns;
}

bool Database::hasTable(std::string_view table) const
{
    return !findSqlName(m_tables, table).empty();
}

TableReader::TableReader(Database& database, std::string_view table, CaptureBuilder& builder)
    : m_database(database), m_builder(builder), m_table(findSqlName(database.m_tables, table)),
      m_ended(m_table.empty())
{
    const std::scoped_lock lock(database.m_using);
    m_names = database.columnsOf(table);
    if (database.m_unreported)
        builder.report(*database.m_unreported);
    database.m_unreported.reset();
}

SqlColumn TableReader::column(std::initializer_list<std::string_view> aliases)
{
    assert(m_row == 0);
    for (const std::string_view alias : aliases) {
        if (const std::string name = findSqlName(m_names, alias); !name.empty() && !alias.empty()) {
            m_selection.append(m_selected == 0 ? "" : ",").append(sqlName(name));
            return m_selected++;
        }
    }
    return std::nullopt;
}

TableReader::~TableReader()
{
    m_fetchingAhead.reset();
    const std::scoped_lock lock(m_database.m_using);
    m_statement.reset();
}

[[gnu::flatten]] void TableReader::append(std::span<sqlite3_value*> values)
{
    for (sqlite3_value* stored : values) {
        Value& value = m_fetching.batch.values.emplace_back();
        if (const int type = sqlite3_value_type(stored); type == SQLITE_INTEGER) {
            value = {Type::Integer, 0, sqlite3_value_int64(stored)};
        } else if (type == SQLITE_FLOAT) {
            value = {Type::Real, 0, std::bit_cast<std::int64_t>(sqlite3_value_double(stored))};
        } else if (type != SQLITE_NULL) {
            const std::string_view text = textOfValue(stored);
            value = {type == SQLITE_TEXT ? Type::Text : Type::Bytes, static_cast<std::uint32_t>(text.size()),
                     std::ssize(m_fetching.batch.text)};
            m_fetching.batch.text += text;
            m_fetching.textBytes += text.size();
        }
    }
    ++m_fetching.batch.rows;
}

void TableReader::takeRow(sqlite3_context* call, int count, sqlite3_value** values)
try {
    constexpr std::size_t mostText = std::size_t{4} << 20;
    const auto& database = *static_cast<const Database*>(sqlite3_user_data(call));
    TableReader& reader = *database.m_user;
    // Pages that are linked in many times over would yield far more than the file holds, and never end.
    if (++reader.m_fetching.rows > database.m_bytes / 4 ||
        reader.m_fetching.textBytes / 16 > database.m_bytes) {
        sqlite3_result_error_code(call, SQLITE_CORRUPT);
        return;
    }
    reader.append({values, static_cast<std::size_t>(count)});
    const Batch& batch = reader.m_fetching.batch;
    sqlite3_result_int(call, batch.rows >= reader.m_fetching.mostRows || batch.text.size() >= mostText ? 1 : 0);
} catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(call);
}

void TableReader::fetch(std::size_t mostRows)
{
    const std::scoped_lock lock(m_database.m_using);
    if (!m_statement)
        m_statement = m_database.prepare(
            fmt::format("SELECT 0 FROM {} NOT INDEXED WHERE take_row({})", sqlName(m_table), m_selection));
    m_database.m_user = this;
    m_fetching.mostRows = mostRows;
    Batch& batch = m_fetching.batch;
    batch.values.clear();
    batch.text.clear();
    batch.rows = 0;
    batch.code = m_statement ? m_database.step(m_statement.get()) : SQLITE_CORRUPT;
    if (batch.code != SQLITE_ROW)
        m_database.countPagesRead();
}

bool TableReader::takeNextBatch()
{
    // A short table needs no thread.
    constexpr std::size_t firstRows = 1024;
    constexpr std::size_t laterRows = 16'384;
    if (m_row == 0 || m_batch.code == SQLITE_ROW) {
        if (!m_fetchingAhead)
            fetch(firstRows);
        else if (!m_fetchingAhead->finish())
            fetch(laterRows);
        std::swap(m_batch, m_fetching.batch);
        m_rowInBatch = 0;
        if (m_batch.code == SQLITE_ROW)
            m_fetchingAhead.emplace(1, [this] { fetch(laterRows); });
        if (m_batch.rows > 0)
            return true;
    }
    m_ended = true;
    if (m_batch.code != SQLITE_DONE)
        breakOff(m_batch.code);
    return false;
}

void TableReader::breakOff(int code)
{
    if (m_database.m_isCut)
        return;
    const std::string file = m_database.path().string();
    m_builder.report({.kind = ProblemKind::Unreadable,
                      .file = file,
                      .position = Position::line(m_row + 1),
                      .detail = Message("database.table-damaged", file, m_table, m_row, sqlite3_errstr(code))});
}

bool TableReader::convertToInteger(const Value& value, std::int64_t& number) const
{
    if (value.type == Type::Text) {
        const std::optional<std::int64_t> spelled = parseInteger(trimmed(textOf(value)));
        number = spelled.value_or(0);
        return spelled.has_value();
    }
    const auto real = std::bit_cast<double>(value.number);
    const bool isWhole = value.type == Type::Real && std::abs(real) < 9e18 && real == std::trunc(real);
    number = isWhole ? static_cast<std::int64_t>(real) : 0;
    return isWhole;
}

double TableReader::realOrNan(SqlColumn column) const
{
    if (!column)
        return std::numeric_limits<double>::quiet_NaN();
    switch (valueOf(*column).type) {
    case Type::Text: return parseRealOrNan(trimmed(textOf(valueOf(*column))));
    case Type::Real: return std::bit_cast<double>(valueOf(*column).number);
    case Type::Integer: return static_cast<double>(valueOf(*column).number);
    default: return std::numeric_limits<double>::quiet_NaN();
    }
}

std::string_view TableReader::text(SqlColumn column)
{
    if (!column)
        return {};
    const Value& value = valueOf(*column);
    if (value.type == Type::Integer)
        return m_spelled = std::to_string(value.number);
    if (value.type == Type::Real)
        return m_spelled = fmt::format("{}", std::bit_cast<double>(value.number));
    return textOf(value);
}

std::optional<TimeRange> TableReader::range(SqlColumn start, SqlColumn end)
{
    const std::optional<Nanos> from = time(start);
    const std::optional<Nanos> to = time(end);
    if (from && to && *to >= *from && *to - *from <= longestDuration)
        return TimeRange{*from, *to};
    report(from ? ProblemKind::Unfinished : ProblemKind::BadTimestamp);
    return std::nullopt;
}

void TableReader::report(ProblemKind kind)
{
    m_builder.report({.kind = kind,
                      .file = m_database.path().string(),
                      .position = Position::line(m_row),
                      .table = m_table});
}

StoredStrings::StoredStrings(Database& database, std::string_view table, CaptureBuilder& builder)
    : m_pool(builder.strings())
{
    TableReader rows(database, table, builder);
    const SqlColumn id = rows.column({"id"});
    const SqlColumn value = rows.column({"value", "name"});
    while (rows.next()) {
        const std::optional<std::int64_t> key = rows.integer(id);
        if (const std::string_view text = rows.text(value); key && text != "N/A")
            m_entries.emplace(*key, Entry{decodeText(text)});
    }
}

std::string_view StoredStrings::text(std::optional<std::int64_t> key) const
{
    if (!key)
        return {};
    const auto found = m_entries.find(*key);
    return found == m_entries.end() ? std::string_view() : found->second.text;
}

StringId StoredStrings::id(std::optional<std::int64_t> key)
{
    if (!key)
        return StringId::None;
    const auto found = m_entries.find(*key);
    if (found == m_entries.end())
        return StringId::None;
    Entry& entry = found.value();
    if (entry.id == StringId::None)
        entry.id = m_pool.intern(entry.text);
    return entry.id;
}

} // namespace npuscope
