#include "base/unicode.h"
#include "device/device_figures.h"
#include "export/conversion.h"
#include "export/output_file.h"
#include "io/byte_source.h"

#include <sqlite3.h>

namespace npuscope {
namespace {

constexpr const char* sqliteSchema = R"(
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = 1; BEGIN;
CREATE TABLE run(name TEXT, format TEXT, complete INTEGER, synthetic INTEGER);
CREATE TABLE devices(device INTEGER PRIMARY KEY, rank INTEGER, id INTEGER, name TEXT, op_count INTEGER,
    op_time_ns INTEGER, span_ns INTEGER, busy_ns INTEGER, typical_step_ns INTEGER, peak_memory_bytes INTEGER);

CREATE TABLE steps(device INTEGER REFERENCES devices, number INTEGER, start_ns INTEGER, duration_ns INTEGER,
    warmup INTEGER, covered INTEGER, inferred INTEGER, core_ns INTEGER, ai_cpu_ns INTEGER, input_ns INTEGER,
    communication_ns INTEGER, copies_ns INTEGER, idle_ns INTEGER,
        host_duration_ns INTEGER, kind TEXT, requests INTEGER, tokens INTEGER);
CREATE TABLE slices(rank INTEGER, process TEXT, thread TEXT, name TEXT, category TEXT, start_ns INTEGER,
    duration_ns INTEGER);
)";

using SqlValue = std::variant<std::optional<std::int64_t>, std::string_view>;

SqlValue sqlValueOf(std::optional<std::int64_t> number)
{
    return number;
}

SqlValue sqlValueOf(std::string_view text)
{
    return text;
}

struct OpSqlColumn {
    std::string name;
    std::string_view type;
    std::function<SqlValue(Row)> value;
};

/// The columns of the store that have a name in SQL, and three that tie an op to its device and step.
std::vector<OpSqlColumn> opSqlColumns(const StringPool& strings, const OpTable& ops, std::int64_t deviceKey,
                                      const OptionalColumn<std::optional<std::int64_t>>& stepOfOp)
{
    std::vector<OpSqlColumn> columns{
        {"device", "INTEGER REFERENCES devices", [deviceKey](Row) { return sqlValueOf(deviceKey); }},
        {"op", "INTEGER", [](Row row) { return sqlValueOf(row); }},
        {"step", "INTEGER", [&](Row row) { return sqlValueOf(stepOfOp[row]); }}};
    const auto addText = [&](std::string name, auto idOf) {
        columns.push_back(
            {std::move(name), "TEXT", [&strings, idOf](Row row) { return sqlValueOf(strings[idOf(row)]); }});
    };
    forEachColumn(
        [&](OpColumnName known, const auto& column) {
            using Value = std::decay_t<decltype(column[0])>;
            const std::string name(known.sql);
            if (name.empty())
                return;
            if constexpr (std::is_same_v<Value, StringId>) {
                addText(name, [&column](Row row) { return column[row]; });
            } else if constexpr (std::is_same_v<Value, Unit>) {
                columns.push_back(
                    {name, "TEXT", [&column](Row row) { return sqlValueOf(keyOf(column[row])); }});
            } else if constexpr (std::is_same_v<Value, TensorList>) {
                // Where a kernel's own inputs were not recorded, those of its framework op stand in.
                addText(name + "_shapes", [&column, &ops](Row row) {
                    return &column == &ops.inputs ? ops.shapes(row) : column[row].shapes;
                });
                addText(name + "_types", [&column](Row row) { return column[row].types; });
                addText(name + "_formats", [&column](Row row) { return column[row].formats; });
            } else if constexpr (std::is_integral_v<Value>) {
                columns.push_back({name, "INTEGER", [&column](Row row) {
                                       return column[row] == OpTable::noStart ? SqlValue()
                                                                              : sqlValueOf(column[row]);
                                   }});
            }
        },
        ops);
    // Queries may rely on the places of these. Any other column follows them.
    constexpr std::string_view fixedOrder[] = {
        "device", "op",   "name",         "type",        "unit",          "start_ns",     "duration_ns",
        "stream", "step", "input_shapes", "input_types", "output_shapes", "output_types", "framework_op"};
    std::ranges::stable_sort(
        columns, {}, [&](const OpSqlColumn& column) { return std::ranges::find(fixedOrder, column.name); });
    return columns;
}

std::string opTableSchema()
{
    std::string sql;
    for (const OpSqlColumn& column : opSqlColumns({}, {}, 0, {}))
        sql.append(sql.empty() ? "CREATE TABLE ops(" : ", ")
            .append(column.name)
            .append(" ")
            .append(column.type);
    return sql + ")";
}

class SqliteWriter {
public:
    explicit SqliteWriter(Path file) : m_file(std::move(file))
    {
        sqlite3* connection = nullptr;
        const int code = sqlite3_open(m_file.string().c_str(), &connection);
        m_connection.reset(connection);
        check(code);
        execute(sqliteSchema);
        execute(opTableSchema().c_str());
    }

    void execute(const char* sql) const
    {
        check(sqlite3_exec(m_connection.get(), sql, nullptr, nullptr, nullptr));
    }

    /// Values are bound, never spliced into the statement. What is empty or unknown is NULL.
    template <class... Values>
    void insert(std::string_view table, const Values&... values)
    {
        insertRow(table, std::array{sqlValueOf(values)...});
    }

    void insertRow(std::string_view table, std::span<const SqlValue> values)
    {
        Statement& statement = m_inserts.try_emplace(table, nullptr, sqlite3_finalize).first->second;
        if (!statement) {
            std::string sql = "INSERT INTO " + std::string(table) + " VALUES (?";
            for (std::size_t more = 1; more < values.size(); ++more)
                sql += ",?";
            sqlite3_stmt* prepared = nullptr;
            check(sqlite3_prepare_v2(m_connection.get(), (sql + ')').c_str(), -1, &prepared, nullptr));
            statement.reset(prepared);
        }
        int place = 0;
        for (const SqlValue& value : values)
            check(std::visit([&](auto held) { return bind(statement.get(), ++place, held); }, value));
        check(sqlite3_step(statement.get()));
        sqlite3_reset(statement.get());
    }

private:
    using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

    static int bind(sqlite3_stmt* statement, int place, std::optional<std::int64_t> number)
    {
        return number ? sqlite3_bind_int64(statement, place, *number) : sqlite3_bind_null(statement, place);
    }
    static int bind(sqlite3_stmt* statement, int place, std::string_view text)
    {
        return sqlite3_bind_text64(statement, place, text.empty() ? nullptr : text.data(), text.size(), nullptr,
                                   SQLITE_UTF8);
    }

    void check(int code) const
    {
        if (code != SQLITE_OK && code != SQLITE_DONE)
            throw OutputError(Message("error.unwritable", m_file.string(), sqlite3_errstr(code)));
    }

    Path m_file;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_connection{nullptr, sqlite3_close};
    std::map<std::string_view, Statement> m_inserts;
};

void insertDevice(SqliteWriter& tables, std::int64_t key, const DeviceFigures& figures)
{
    const DeviceRef& device = figures.device;
    const auto ifKnown = [](bool known, std::int64_t value) {
        return known ? std::optional(value) : std::nullopt;
    };
    tables.insert(
        "devices", key, device->rank, device->id, device->name, figures.total.count, figures.total.time,
        ifKnown(figures.span.has_value(), figures.span.value_or(TimeRange{}).length()),
        ifKnown(figures.span.has_value(), figures.busy), figures.steps.typical, device->memory.peakBytes);
    const OpTable& ops = device->ops;
    OptionalColumn<std::optional<std::int64_t>> stepOfOp;
    for (std::size_t index = 0; index < device->steps.size(); ++index) {
        const Step& step = device->steps[index];
        const auto part = [&](Part which) {
            return ifKnown(step.covered, figures.stepParts[index].value_or(Parts())[which]);
        };
        tables.insert("steps", key, step.number, step.start, step.duration, figures.steps.isWarmup(index),
                      step.covered, step.inferred, part(Part::Core), part(Part::AiCpu), part(Part::Input),
                      part(Part::Communication), part(Part::Copies), part(Part::Idle),
                      ifKnown(step.hostMark.has_value(), step.hostMark.value_or(TimeRange{}).length()),
                      keyOf(step.kind), step.requests, step.tokens);
        for (Row row = ops.firstFrom(step.start.value_or(0));
             step.start && row < ops.size() && ops.start[row] < step.range().end; ++row)
            stepOfOp.set(row, step.number);
    }
    const std::vector<OpSqlColumn> columns = opSqlColumns(device.capture->strings, ops, key, stepOfOp);
    std::vector<SqlValue> values(columns.size());
    for (Row row = 0; row < ops.size(); ++row) {
        std::ranges::transform(columns, values.begin(),
                               [row](const OpSqlColumn& column) { return column.value(row); });
        tables.insertRow("ops", values);
    }
}

} // namespace

void writeSqlite(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink)
{
    const TemporaryFolder folder(run.path);
    const Path file = folder.path() / "run.sqlite";
    {
        SqliteWriter tables(file);
        tables.insert("run", validUtf8(run.name), run.format(), run.complete(), run.synthetic());
        std::int64_t devices = 0;
        for (const auto& each : run.captures) {
            const CapturePtr capture = read(*each);
            for (const Device& device : capture->devices)
                insertDevice(tables, devices++, DeviceFigures({capture, &device}));
            for (const Track& track : capture->tracks) {
                const SliceTable& slices = track.slices;
                progress.stopIfCancelled();
                for (Row row = 0; row < slices.size(); ++row)
                    tables.insert("slices", capture->rank, track.process, track.name,
                                  capture->strings[slices.name[row]], capture->strings[slices.category[row]],
                                  slices.start[row], slices.duration[row]);
            }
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
