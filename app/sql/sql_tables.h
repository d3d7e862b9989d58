#pragma once

#include "job/run.h"

#include <variant>

namespace npuscope {

// The tables that docs/exports.md describes, declared once for the exported file and for queries.

/// Empty text is NULL too.
using SqlValue = std::variant<std::monostate, std::int64_t, double, std::string_view>;
bool isSqlNull(const SqlValue& value);

struct SqlField {
    std::string name;
    std::string_view type;
    /// Text stays valid for as long as the field.
    std::function<SqlValue(Row)> value;
};

/// The rows that one device, track or run adds to a table. They keep what they read from alive, and are for one
/// thread at a time.
struct SqlRows {
    std::size_t count = 0;
    std::vector<SqlField> fields;
};

enum class SqlTable : std::uint8_t {
    Run,
    Devices,
    Steps,
    Slices,
    Ops,
    Modules,
    Collectives,
    Allocations,
    SnapshotBlocks
};
inline constexpr std::array allSqlTables{
    SqlTable::Run,     SqlTable::Devices,     SqlTable::Steps,       SqlTable::Slices,        SqlTable::Ops,
    SqlTable::Modules, SqlTable::Collectives, SqlTable::Allocations, SqlTable::SnapshotBlocks};
std::string_view keyOf(SqlTable table);
constexpr bool isOfDevices(SqlTable table)
{
    return table != SqlTable::Run && table != SqlTable::Slices && table != SqlTable::SnapshotBlocks;
}

/// Tells for each column whether it holds text.
std::vector<bool> textColumnsOf(SqlTable table);
/// "CREATE TABLE ops(…)"
std::string schemaOf(SqlTable table);

SqlRows sqlRowsOfRun(const Run& run);
/// `number` is the capture's `CaptureSummary::index`, which keeps the ids of its slices apart from others'.
std::vector<SqlRows> sqlRowsOfTracks(const CapturePtr& capture, std::size_t number);
/// `key` counts the run's devices, in the order of their captures. `captureNumber` is as above. The table
/// `isOfDevices`.
SqlRows sqlRowsOfDevice(SqlTable table, std::int64_t key, std::size_t captureNumber, const FiguresPtr& figures);

} // namespace npuscope
