#include "ascend/common/vocabulary.h"
#include "ascend/db/db_counters.h"
#include "ascend/db/db_tables.h"
#include "base/strings.h"
#include <functional>
#include <utility>

namespace npuscope {
namespace {

/// What `COMPUTE_TASK_INFO` says about a task.
struct ComputeInfo {
    StringId name{};
    StringId type{};
    TensorList inputs;
    TensorList outputs;
    std::optional<int> blocks;
    std::optional<int> mixBlocks;
    std::optional<Unit> unit;
    bool isCarrier = false;
    /// Recent releases write "YES" or "NO".
    StringId usesHf32{};
    /// The pieces of a collective and work on the cache are no ops.
    bool isOp = true;
};

/// A piece of a collective.
struct CollectiveTask {
    StringId type{};
    int plane = 0;
    std::optional<std::int64_t> bytes;
    std::optional<int> from;
    std::optional<int> to;
};

class DeviceTablesReader {
public:
    explicit DeviceTablesReader(AscendTables& tables) : m_tables(tables), m_builder(tables.builder) {}

    void read()
    {
        readComputeInfo();
        readCollectiveTasks();
        m_hasCollectives = m_tables.open("COMMUNICATION_OP").next();
        readTasks();
        readCollectives();
    }

private:
    StringId typeOr(StringId type, StringId name)
    {
        if (type != StringId::None)
            return type;
        if (!std::exchange(m_typesInferred, true))
            m_builder.note(Message("note.types-inferred"));
        return m_inferredType(name);
    }

    void readComputeInfo()
    {
        StringPool& pool = m_builder.strings();
        PerString shapes(pool, [&](std::string_view text) { return pool.intern(replaced(text, "\"", "")); });
        PerString types(pool, [&](std::string_view text) { return pool.intern(dataTypeNames(text)); });
        PerString formats(pool, [&](std::string_view text) { return pool.intern(formatNames(text)); });
        PerString isCarrier(pool, carriesCollective);
        PerString isOfNoOp(pool, [](std::string_view type) {
            return type == "HCCL_AI_CPU" || type == "WRITE_BACK" || type == "INVALID";
        });
        UnknownTaskTypes unknown;
        TableReader rows = m_tables.open("COMPUTE_TASK_INFO");
        const auto text = [&](SqlColumn column) { return m_tables.strings.id(rows.integer(column)); };
        const auto tensorColumns = [&](const std::string& side) {
            return std::array{rows.column({side + "Shapes"}), rows.column({side + "DataTypes"}),
                              rows.column({side + "Formats"})};
        };
        const auto tensors = [&](const std::array<SqlColumn, 3>& columns) {
            return TensorList{shapes(text(columns[0])), types(text(columns[1])), formats(text(columns[2]))};
        };
        const SqlColumn task = rows.column({"globalTaskId"});
        const SqlColumn name = rows.column({"name"});
        const SqlColumn type = rows.column({"opType"});
        const SqlColumn unit = rows.column({"taskType"});
        // Where both are there, `blockDim` is the id of a text.
        const SqlColumn blocks = rows.column({"blockNum", "blockDim"});
        const SqlColumn mixBlocks = rows.column({"mixBlockNum", "mixBlockDim"});
        const SqlColumn hf32 = rows.column({"hf32Eligible"});
        const auto inputs = tensorColumns("input");
        const auto outputs = tensorColumns("output");
        while (rows.next()) {
            const std::optional<std::int64_t> id = rows.integer(task);
            if (!id || !m_infoOfTask.try_emplace(*id, static_cast<Row>(m_infos.size())).second)
                continue;
            ComputeInfo info{text(name),       text(type),         tensors(inputs),
                             tensors(outputs), rows.index(blocks), rows.index(mixBlocks)};
            if (info.name == StringId::None)
                info.name = info.type != StringId::None ? info.type : pool.intern("N/A");
            info.type = typeOr(info.type, info.name);
            const StringId spelling = text(unit);
            if (spelling != StringId::None)
                info.unit = m_unit(spelling).value_or(Unit::Other);
            info.isCarrier = isCarrier(info.name);
            info.isOp = info.isCarrier || (info.unit != Unit::Communication && !isOfNoOp(spelling));
            if (!m_unit(spelling))
                unknown.add(spelling);
            info.usesHf32 = text(hf32);
            m_infos.push_back(info);
        }
        unknown.noteIn(m_builder, "note.unknown-tasks-counted");
    }

    ComputeInfo* infoOf(std::optional<std::int64_t> task)
    {
        if (!task)
            return nullptr;
        const auto found = m_infoOfTask.find(*task);
        return found == m_infoOfTask.end() ? nullptr : &m_infos[found->second];
    }

    void readCollectiveTasks()
    {
        TableReader rows = m_tables.open("COMMUNICATION_TASK_INFO");
        const SqlColumn task = rows.column({"globalTaskId"});
        const SqlColumn type = rows.column({"taskType"});
        const SqlColumn plane = rows.column({"planeId"});
        const SqlColumn size = rows.column({"size"});
        const SqlColumn from = rows.column({"srcRank"});
        const SqlColumn to = rows.column({"dstRank"});
        while (rows.next()) {
            if (const auto id = rows.integer(task))
                m_collectiveTasks[*id] = {m_tables.strings.id(rows.integer(type)),
                                          rows.index(plane).value_or(0), rows.integer(size), rows.index(from),
                                          rows.index(to)};
        }
        TableReader copies = m_tables.open("MEMCPY_INFO");
        const SqlColumn copy = copies.column({"globalTaskId"});
        const SqlColumn bytes = copies.column({"size"});
        while (copies.next())
            m_copyBytes[copies.integer(copy).value_or(-1)] = copies.integer(bytes);
    }

    void addOp(int device, const Op& op, std::optional<std::int64_t> connection)
    {
        OpTable& ops = m_builder.device(device, Vendor::Ascend).ops;
        const Row row = ops.append(op);
        if (connection >= 0)
            m_tables.connected.push_back({&ops, row, *connection});
    }

    void drawTask(int device, int stream, std::int64_t task, StringId type, TimeRange range,
                  std::optional<std::int64_t> connection)
    {
        const auto piece = m_collectiveTasks.find(task);
        const bool isPiece = piece != m_collectiveTasks.end();
        // A row that is typed like an op and has no info wraps a mixed op or a whole collective.
        if (const auto unit = m_unit(type); !isPiece && unit && isCore(*unit) && unit != Unit::Other)
            return;
        if (isPiece)
            m_tables.args.add("size(Byte)", piece->second.bytes)
                .add("src rank", piece->second.from)
                .add("dst rank", piece->second.to)
                .add("stream id", stream);
        else if (const auto copy = m_copyBytes.find(task); copy != m_copyBytes.end())
            m_tables.args.add("size(Byte)", copy->second);
        const int number = isPiece ? piece->second.plane : stream;
        const std::uint32_t lane = m_tables.lanes.lane(
            std::uint64_t{1} << 63 | std::uint64_t{isPiece} << 62 | static_cast<std::uint64_t>(device) << 31 |
                static_cast<std::uint64_t>(number),
            [&] {
                return LaneCollector::Names{(isPiece ? "HCCL " : "Ascend Hardware ") + std::to_string(device),
                                            laneName(isPiece ? LaneKind::Plane : LaneKind::Stream, number)};
            });
        m_tables.deviceLanes[lane] = device;
        m_tables.lanes.add(lane, {.range = range,
                                  .name = isPiece ? piece->second.type : type,
                                  .args = m_tables.args.take(),
                                  .link = linkOfConnection(connection)});
    }

    void readTasks()
    {
        TaskCounters counters(m_tables);
        UnknownTaskTypes unknown;
        TableReader rows = m_tables.open("TASK");
        const SqlColumn start = rows.column({"startNs"});
        const SqlColumn end = rows.column({"endNs"});
        const SqlColumn deviceId = rows.column({"deviceId"});
        const SqlColumn streamId = rows.column({"streamId"});
        const SqlColumn taskId = rows.column({"taskId"});
        const SqlColumn connectionId = rows.column({"connectionId"});
        const SqlColumn globalId = rows.column({"globalTaskId"});
        const SqlColumn taskType = rows.column({"taskType"});
        bool approximate = false;
        while (rows.next()) {
            const std::optional<TimeRange> range = rows.range(start, end);
            if (!range)
                continue;
            const int device = rows.index(deviceId).value_or(0);
            const int stream = rows.index(streamId).value_or(0);
            const std::optional<std::int64_t> task = rows.integer(globalId);
            const std::optional<std::int64_t> connection = rows.integer(connectionId);
            const StringId type = m_tables.strings.id(rows.integer(taskType));
            const ComputeInfo* info = infoOf(task);
            m_anyDevice = device;
            if (connection && m_hasCollectives && (!info || info->isCarrier || !info->isOp))
                m_deviceOfConnection.try_emplace(*connection, device);
            if (!info) {
                drawTask(device, stream, task.value_or(-1), type, *range, connection);
                unknown.add(type);
            } else if (!info->isOp) {
                drawTask(device, stream, *task, info->name, *range, connection);
            } else if (!info->isCarrier || !m_hasCollectives) {
                approximate = approximate || (!info->unit && !info->isCarrier);
                m_tables.args.add("Task ID", rows.integer(taskId))
                    .add("Block Dim", info->blocks)
                    .add("Mix Block Dim", info->mixBlocks)
                    .add("HF32 Eligible", m_builder.strings()[info->usesHf32]);
                const Unit unit = info->isCarrier ? Unit::Communication
                                                  : info->unit.value_or(m_unit(type).value_or(Unit::Other));
                addOp(device,
                      {range->start, range->length(), info->name, info->type, unit,
                       m_builder.streamName(stream), info->inputs, info->outputs,
                       counters.takeNextRun(*task, range->length()), m_tables.args.take()},
                      connection);
            }
        }
        unknown.noteIn(m_builder, "note.unknown-tasks-drawn");
        if (approximate)
            m_builder.note(Message("note.units-approximate"));
    }

    void readCollectives()
    {
        const StoredStrings dataTypes(m_tables.database, "ENUM_HCCL_DATA_TYPE", m_builder);
        // The group's name is left out: it can hold the host's address.
        TableReader rows = m_tables.open("COMMUNICATION_OP");
        const SqlColumn start = rows.column({"startNs"});
        const SqlColumn end = rows.column({"endNs"});
        const SqlColumn opName = rows.column({"opName"});
        const SqlColumn opType = rows.column({"opType"});
        const SqlColumn connectionId = rows.column({"connectionId"});
        const SqlColumn deviceId = rows.column({"deviceId"});
        const SqlColumn algorithm = rows.column({"algType"});
        const SqlColumn count = rows.column({"count"});
        const SqlColumn dataType = rows.column({"dataType"});
        const StringId stream = m_builder.strings().intern("Communication");
        while (rows.next()) {
            const std::optional<TimeRange> range = rows.range(start, end);
            if (!range)
                continue;
            const std::optional<std::int64_t> connection = rows.integer(connectionId);
            const auto ofTask = m_deviceOfConnection.find(connection.value_or(-1));
            const StringId name = m_tables.strings.id(rows.integer(opName));
            m_tables.args.add("count", rows.integer(count))
                .add("data_type", dataTypes.text(rows.integer(dataType)))
                .add("alg_type", m_tables.strings.text(rows.integer(algorithm)));
            const int deviceOfTask = ofTask == m_deviceOfConnection.end() ? m_anyDevice : ofTask->second;
            addOp(rows.index(deviceId).value_or(deviceOfTask),
                  {.start = range->start,
                   .duration = range->length(),
                   .name = name,
                   .type = typeOr(m_tables.strings.id(rows.integer(opType)), name),
                   .unit = Unit::Communication,
                   .stream = stream,
                   .args = m_tables.args.take()},
                  connection);
        }
    }

    AscendTables& m_tables;
    CaptureBuilder& m_builder;
    PerString<std::optional<Unit> (*)(std::string_view)> m_unit{m_builder.strings(), spelledUnit};
    PerString<std::function<StringId(std::string_view)>> m_inferredType{
        m_builder.strings(),
        [this](std::string_view name) { return m_builder.strings().intern(typeFromName(name)); }};
    std::deque<ComputeInfo> m_infos;
    NumberMap<Row> m_infoOfTask;
    NumberMap<CollectiveTask> m_collectiveTasks;
    NumberMap<std::optional<std::int64_t>> m_copyBytes;
    NumberMap<int> m_deviceOfConnection;
    int m_anyDevice = 0;
    bool m_hasCollectives = false;
    bool m_typesInferred = false;
};

} // namespace

void readDeviceTables(AscendTables& tables)
{
    DeviceTablesReader(tables).read();
}

} // namespace npuscope
