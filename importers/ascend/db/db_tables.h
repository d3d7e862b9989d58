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
    /// The lanes that are a device's, with its id.
    std::map<std::uint32_t, int> deviceLanes;
    std::vector<ConnectedOp> connected;
};

/// Tasks and collectives: ops, or slices that are drawn uncounted.
void readDeviceTables(AscendTables& tables);
/// Framework and runtime calls, and the links to them. It ends the lanes, so it comes after the device's.
void readHostTables(AscendTables& tables, const CallChains& chains);
/// Memory, and counters such as the clock frequency.
void readSampleTables(AscendTables& tables);

} // namespace npuscope
