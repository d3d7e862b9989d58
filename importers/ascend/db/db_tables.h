#pragma once

#include "ascend/db/db_call_chains.h"
#include "io/args_writer.h"
#include "io/database.h"
#include "trace/lane_collector.h"

namespace npuscope {

/// An op, and the number that it shares with the runtime call that launched it.
struct ConnectedOp {
    OpTable* ops = nullptr;
    Row row = 0;
    std::int64_t connection = 0;
};

/// Returns the `RawLane::link` of a task or a runtime call.
inline std::uint64_t linkOfConnection(std::optional<std::int64_t> connection)
{
    return static_cast<std::uint64_t>(connection.value_or(-1)) + 1;
}

/// What the readers of an Ascend database's tables share.
struct AscendTables {
    AscendTables(Database& file, CaptureBuilder& into)
        : database(file), builder(into), strings(file, "STRING_IDS", into), lanes(into.strings()),
          args(into.capture().args)
    {
    }

    TableReader open(std::string_view table) { return {database, table, builder}; }

    Database& database;
    CaptureBuilder& builder;
    StoredStrings strings;
    LaneCollector lanes;
    ArgsWriter args;
    /// The id of the device that each lane belongs to. Host lanes have no entry.
    std::map<std::uint32_t, int> deviceLanes;
    std::vector<ConnectedOp> connected;
};

/// Reads tasks and collectives, as ops or as slices that are drawn but not counted.
void readDeviceTables(AscendTables& tables);
/// Reads framework and runtime calls, and links the ops to them. It finishes the lanes, so call it after
/// `readDeviceTables`.
void readHostTables(AscendTables& tables, const CallChains& chains);
/// Reads memory, and counters such as the clock frequency.
void readSampleTables(AscendTables& tables);

} // namespace npuscope
