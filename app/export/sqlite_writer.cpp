#include "base/masking.h"
#include "export/conversion.h"
#include "export/output_file.h"
#include "io/byte_source.h"
#include "io/temporary_folder.h"
#include "sql/memory_rows.h"
#include "sql/sql_tables.h"

#include <fmt/ranges.h>
#include <sqlite3.h>
#include <unordered_map>

namespace npuscope {

namespace {

class SqliteWriter {
public:
    SqliteWriter(Path file, const Progress& progress) : m_progress(progress), m_file(std::move(file))
    {
        sqlite3* connection = nullptr;
        const int code = sqlite3_open(m_file.string().c_str(), &connection);
        m_connection.reset(connection);
        check(code);
        execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = 1; BEGIN");
        for (const SqlTable table : allSqlTables)
            execute(schemaOf(table));
    }

    void execute(const std::string& sql) const
    {
        check(sqlite3_exec(m_connection.get(), sql.c_str(), nullptr, nullptr, nullptr));
    }

    /// Values are bound, never spliced into the statement.
    void insert(SqlTable table, const SqlRows& rows) const
    {
        const std::string sql = fmt::format("INSERT INTO {} VALUES ({})", keyOf(table),
                                            fmt::join(std::string(rows.fields.size(), '?'), ","));
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(m_connection.get(), sql.c_str(), -1, &prepared, nullptr));
        const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared, sqlite3_finalize);
        MaskedTexts texts;
        for (Row row = 0; row < rows.count; ++row) {
            m_progress.stopIfCancelled();
            for (int place = 1; const SqlField& field : rows.fields)
                check(bind(prepared, place++, maskedOnce(field.value(row), texts)));
            check(sqlite3_step(prepared));
            sqlite3_reset(prepared);
        }
    }

private:
    /// Most texts repeat in many rows, and SQLite needs each to stay until its row is written.
    using MaskedTexts = std::unordered_map<std::string_view, std::string>;

    static SqlValue maskedOnce(const SqlValue& value, MaskedTexts& texts)
    {
        const auto* text = std::get_if<std::string_view>(&value);
        if (!text || text->empty())
            return value;
        const auto [entry, isNew] = texts.try_emplace(*text);
        if (isNew)
            entry->second = masked(*text);
        return std::string_view(entry->second);
    }

    static int bind(sqlite3_stmt* statement, int place, const SqlValue& value)
    {
        if (const auto* number = std::get_if<std::int64_t>(&value))
            return sqlite3_bind_int64(statement, place, *number);
        if (const auto* real = std::get_if<double>(&value))
            return sqlite3_bind_double(statement, place, *real);
        const auto* text = std::get_if<std::string_view>(&value);
        return text && !text->empty()
                   ? sqlite3_bind_text64(statement, place, text->data(), text->size(), nullptr, SQLITE_UTF8)
                   : sqlite3_bind_null(statement, place);
    }

    void check(int code) const
    {
        if (code != SQLITE_OK && code != SQLITE_DONE)
            throw OutputError(Message("error.unwritable", m_file.string(), sqlite3_errstr(code)));
    }

    const Progress& m_progress;
    Path m_file;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_connection{nullptr, sqlite3_close};
};

} // namespace

void writeSqlite(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink)
{
    const TemporaryFolder folder(run.path);
    const Path file = folder.path() / "run.sqlite";
    {
        const SqliteWriter tables(file, progress);
        tables.insert(SqlTable::Run, sqlRowsOfRun(run));
        for (const SqlRows& piece : sqlRowsOfSnapshots(run.attachments))
            tables.insert(SqlTable::SnapshotBlocks, piece);
        std::int64_t key = 0;
        for (const auto& each : run.captures) {
            const CapturePtr capture = read(*each);
            for (const Device& device : capture->devices) {
                const auto figures =
                    std::make_shared<const DeviceFigures>(DeviceRef{capture, &device}, progress);
                for (const SqlTable table : allSqlTables) {
                    if (isOfDevices(table))
                        tables.insert(table, sqlRowsOfDevice(table, key, each->index, figures));
                }
                ++key;
            }
            for (const SqlRows& piece : sqlRowsOfTracks(capture, each->index))
                tables.insert(SqlTable::Slices, piece);
        }
        tables.execute("COMMIT");
    }
    const SourcePtr bytes = openFile(file, nullptr);
    std::string block;
    for (bool more = true; more; block.clear()) {
        more = bytes->append(block, 1 << 20);
        sink(block);
    }
}

} // namespace npuscope
