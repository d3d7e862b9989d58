#include "ascend/common/vocabulary.h"
#include "ascend/db/db_tables.h"
#include "base/strings.h"
#include "frameworks/autograd_links.h"
#include "frameworks/pytorch_calls.h"
#include "trace/launch_links.h"
#include "trace/trace_dialect.h"

namespace npuscope {
namespace {

/// Returns the columns that the tables of framework calls and of runtime calls have in common.
std::array<SqlColumn, 6> callColumnsOf(TableReader& rows)
{
    return {rows.column({"startNs"}), rows.column({"endNs"}), rows.column({"globalTid"}),
            rows.column({"name"}),    rows.column({"type"}),  rows.column({"connectionId"})};
}

/// The lane and the start of a framework op, by the number of the launch that it led to.
using FrameworkCalls = NumberMap<std::pair<std::uint32_t, Nanos>>;

enum class HostLayer : std::uint8_t { Framework, Runtime };

std::uint32_t threadLane(AscendTables& tables, HostLayer layer, std::optional<std::int64_t> globalTid)
{
    const std::uint64_t thread = static_cast<std::uint64_t>(globalTid.value_or(0)) & 0xFFFF'FFFF;
    return tables.lanes.lane(static_cast<std::uint64_t>(layer) << 32 | thread, [&] {
        return LaneCollector::Names{layer == HostLayer::Runtime ? "CANN" : "Python",
                                    laneName(LaneKind::Thread, thread)};
    });
}

FrameworkCalls readFrameworkCalls(AscendTables& tables, const CallChains& chains, AutogradLinks& autograd)
{
    constexpr std::int64_t operatorType = 50'001;
    StringPool& pool = tables.builder.strings();
    const std::array categories{pool.intern("cpu_op"), pool.intern("enqueue"), pool.intern("python_function"),
                                pool.intern("user_annotation")};
    const StringId dequeue = pool.intern("dequeue");
    FrameworkCalls byOwnId;
    NumberMap<FlowEnd> queueEnds;
    TableReader rows = tables.open("PYTORCH_API");
    const auto [start, end, thread, name, type, connection] = callColumnsOf(rows);
    const SqlColumn shapes = rows.column({"inputShapes"});
    const SqlColumn dataTypes = rows.column({"inputDtypes"});
    const SqlColumn chainId = rows.column({"callchainId"});
    const SqlColumn sequence = rows.column({"sequenceNumber"});
    const SqlColumn forwardThread = rows.column({"fwdThreadId"});
    NumberMap<StringId> details;
    PerString hasLetters(pool, [](std::string_view text) {
        return std::ranges::any_of(text, [](char c) { return toLower(c) >= 'a' && toLower(c) <= 'z'; });
    });
    while (rows.next()) {
        const std::optional<TimeRange> range = rows.range(start, end);
        if (!range)
            continue;
        const auto kind = static_cast<std::size_t>(rows.index(type).value_or(operatorType) - operatorType);
        const std::uint32_t lane = threadLane(tables, HostLayer::Framework, rows.integer(thread));
        StringId dims = tables.strings.id(rows.integer(shapes));
        StringId types = tables.strings.id(rows.integer(dataTypes));
        // Some releases of torch_npu write each of the two into the other's column. Shapes have no letters.
        if (hasLetters(dims))
            std::swap(dims, types);
        tables.args.add("Input Dims", pool[dims]).add("Input type", pool[types]);
        const auto [detail, isNew] = details.try_emplace(indexOf(dims) << 32 | indexOf(types), dims);
        if (isNew && dims != StringId::None)
            detail.value() = tables.builder.strings().intern(
                std::string(pool[dims]).append(1, detailSeparator).append(pool[types]));
        tables.args.add(callStackArgument, chains.text(rows.integer(chainId)));
        const StringId title = tables.strings.id(rows.integer(name));
        const bool isOfQueue = kind == 1;
        const bool isDequeue = isOfQueue && pool[title].starts_with("Dequeue");
        const StringId category = kind < categories.size() ? categories[kind] : StringId::None;
        tables.lanes.add(lane,
                         {*range, title, isDequeue ? dequeue : category, tables.args.take(), detail->second});
        if (kind == 0)
            autograd.add(rows.integer(sequence).value_or(-1), rows.integer(forwardThread).value_or(0), lane,
                         range->start);
        // Queue rows number their connections differently, and the numbers collide.
        if (const auto id = rows.integer(connection); id && kind == 0)
            byOwnId[*id] = {lane, range->start};
        else if (id && isOfQueue)
            queueEnds[*id] = {.time = range->start, .lane = lane, .isStart = !isDequeue};
    }

    FrameworkCalls calls;
    TableReader links = tables.open("CONNECTION_IDS");
    const SqlColumn own = links.column({"id"});
    const SqlColumn launch = links.column({"connectionId"});
    while (links.next()) {
        const std::int64_t id = links.integer(own).value_or(-1);
        const std::optional<std::int64_t> shared = links.integer(launch);
        if (!shared)
            continue;
        if (const auto call = byOwnId.find(id); call != byOwnId.end()) {
            calls.try_emplace(*shared, call->second);
        } else if (const auto queued = queueEnds.find(id); queued != queueEnds.end()) {
            queued.value().id = *shared;
            tables.lanes.trace().flowEnds.push_back(queued->second);
        }
    }
    return calls;
}

void readRuntimeCalls(AscendTables& tables)
{
    NumberMap<StringId> names;
    TableReader rows = tables.open("CANN_API");
    const auto [start, end, thread, name, type, connection] = callColumnsOf(rows);
    while (rows.next()) {
        const std::optional<TimeRange> range = rows.range(start, end);
        if (!range)
            continue;
        const int level = rows.index(type).value_or(0);
        const std::int64_t key = rows.integer(name).value_or(-1);
        StringId& title = names[static_cast<std::uint64_t>(key) << 16 ^ static_cast<std::uint64_t>(level)];
        if (title == StringId::None)
            title = tables.builder.strings().intern(cannCallName(level, tables.strings.text(key)));
        tables.lanes.add(threadLane(tables, HostLayer::Runtime, rows.integer(thread)),
                         {.range = *range, .name = title, .link = linkOfConnection(rows.integer(connection))});
    }
}

void readUserRanges(AscendTables& tables)
{
    const StringId category = tables.builder.strings().intern("user_annotation");
    TableReader rows = tables.open("MSTX_EVENTS");
    const SqlColumn start = rows.column({"startNs"});
    const SqlColumn end = rows.column({"endNs"});
    const SqlColumn thread = rows.column({"globalTid"});
    const SqlColumn message = rows.column({"message"});
    while (rows.next()) {
        if (const auto range = rows.range(start, rows.integer(end) ? end : start))
            tables.lanes.add(threadLane(tables, HostLayer::Framework, rows.integer(thread)),
                             {*range, tables.strings.id(rows.integer(message)), category});
    }
}

std::vector<Step> readStepTimes(AscendTables& tables)
{
    std::vector<Step> steps;
    TableReader rows = tables.open("STEP_TIME");
    const SqlColumn id = rows.column({"id"});
    const SqlColumn start = rows.column({"startNs"});
    const SqlColumn end = rows.column({"endNs"});
    while (rows.next()) {
        if (const auto range = rows.range(start, end))
            steps.push_back({rows.integer(id).value_or(std::ssize(steps)), range->start, range->length()});
    }
    sortSteps(steps);
    return steps;
}

} // namespace

void readHostTables(AscendTables& tables, const CallChains& chains)
{
    for (const Problem& problem : chains.problems())
        tables.builder.report(problem);
    AutogradLinks autograd;
    const FrameworkCalls frameworkCalls = readFrameworkCalls(tables, chains, autograd);
    readRuntimeCalls(tables);
    readUserRanges(tables);
    tables.args.flush();

    TraceTracks tracks(std::move(tables.lanes).finish(), tables.builder);
    for (const auto& [lane, device] : tables.deviceLanes)
        tracks.placeLane(lane, device);
    std::vector<Launch> launches;
    for (const auto& [ops, row, connection] : tables.connected) {
        if (const auto call = frameworkCalls.find(connection); call != frameworkCalls.end())
            launches.push_back({ops, row, call->second.first, call->second.second});
    }
    PyTorchCalls(tracks, launches).link();
    CallIndex runtimeCalls(tracks.trace(), [&](std::uint32_t lane, Row) { return !tracks.deviceOfLane(lane); });
    for (const auto& [ops, row, connection] : tables.connected) {
        const auto call = runtimeCalls.find(linkOfConnection(connection));
        if (!call)
            continue;
        auto& column = ops->launch[row] ? ops->runtimeCall : ops->launch;
        column.set(row, tracks.refTo(call->first, call->second));
    }

    std::vector<Step>& steps = tables.builder.capture().hostSteps;
    steps = readStepTimes(tables);
    if (steps.empty())
        steps = tracks.profilerSteps(profilerStepPrefix);
    tracks.addFlows(autograd.flows());
    std::move(tracks).finish();
    tables.builder.shareHostSteps();
}

} // namespace npuscope
