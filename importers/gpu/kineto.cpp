#include "gpu/kineto.h"

#include "base/keys.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "base/text_values.h"
#include "frameworks/pytorch_calls.h"
#include "frameworks/pytorch_formulas.h"
#include "frameworks/pytorch_work.h"
#include "gpu/allocator_events.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "io/text_source.h"
#include "trace/launch_links.h"
#include "trace/trace_reader.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

enum class KinetoRole : std::uint8_t { Foreign, Kernel, Copy, Call, Host, OnDevice, Hidden };

KinetoRole kinetoRole(std::string_view category)
{
    using enum KinetoRole;
    constexpr std::pair<std::string_view, KinetoRole> roles[] = {
        {"kernel", Kernel},        {"gpu_memcpy", Copy},
        {"gpu_memset", Copy},      {"memcpy", Copy},
        {"memset", Copy},          {"cuda_runtime", Call},
        {"cuda_driver", Call},     {"runtime", Call},
        {"cudaruntime", Call},     {"cpu_op", Host},
        {"operator", Host},        {"user_annotation", Host},
        {"python_function", Host}, {"gpu_user_annotation", OnDevice},
        {"cuda_sync", OnDevice},   {"trace", Hidden}};
    const auto names = [&](std::string_view each) { return equalsNoCase(each, trimmed(category)); };
    return valueWhere(roles, names).value_or(Foreign);
}

/// `roles` has the role of each category, by its id.
NumberedOps takeKinetoOps(TraceTracks& tracks, std::span<const KinetoRole> roles)
{
    CaptureBuilder& builder = tracks.builder();
    const StringPool& strings = builder.strings();
    const RawTrace& trace = tracks.trace();
    const auto isOp = [&](StringId category) {
        return roles[indexOf(category)] == KinetoRole::Kernel || roles[indexOf(category)] == KinetoRole::Copy;
    };
    std::size_t opCount = 0;
    for (const RawLane& lane : trace.lanes)
        opCount += std::ranges::count_if(lane.slices.category.values(), isOp);
    NumberedOps taken;
    taken.reserve(opCount);
    for (std::uint32_t index = 0; index < tracks.laneCount(); ++index) {
        const RawLane& lane = trace.lanes[index];
        // These lanes hold the profiler's marks of its own start and end.
        const bool isProfilers =
            strings[lane.pid] == "Traces" || strings[lane.pid] == "Spans" || lane.pid == StringId::None;
        if (isProfilers)
            tracks.takeOutLane(index);
        const int laneDevice = parseIndex(trailingDigits(strings[lane.pid])).value_or(0);
        const int laneStream = parseIndex(trailingDigits(strings[lane.tid])).value_or(0);
        for (Row row = 0; row < lane.slices.size(); ++row) {
            const KinetoRole kind = roles[indexOf(lane.slices.category[row])];
            const SlicePlace place = lane.place[row];
            const int deviceId = place.device != 0 ? static_cast<int>(place.device - 1) : laneDevice;
            if (kind == KinetoRole::Hidden)
                tracks.takeOut(index, row);
            if (kind == KinetoRole::OnDevice)
                tracks.placeLane(index, deviceId);
            if (!isOp(lane.slices.category[row]))
                continue;
            tracks.placeLane(index, deviceId);
            tracks.takeOut(index, row);
            Op op = tracks.opFrom(index, row, kind == KinetoRole::Copy ? Unit::Memory : Unit::GpuKernel);
            op.stream = builder.streamName(place.stream != 0 ? place.stream - 1 : laneStream);
            OpTable& ops = builder.device(deviceId, Vendor::Gpu).ops;
            const Row added = ops.append(op);
            taken.add(ops, added, lane.link[row]);
            // Most traces have one device, and room that is not used costs nothing.
            if (added == 0 && builder.devices().size() == 1)
                forEachColumn([&](OpColumnName, auto& column) { column.reserve(opCount); }, ops);
        }
    }
    return taken;
}

void takeAndLinkKinetoOps(TraceTracks& tracks)
{
    const RawTrace& trace = tracks.trace();
    const std::vector<KinetoRole> roles = valuesOfTexts(tracks.builder().strings(), kinetoRole);
    const auto isCall = [&](std::uint32_t lane, Row row) {
        return roles[indexOf(trace.lanes[lane].slices.category[row])] == KinetoRole::Call;
    };
    NumberedOps taken;
    std::optional<CallIndex> calls;
    const auto isLong = [](const RawLane& lane) { return lane.slices.size() > 20'000; };
    runSideBySideIf(std::ranges::any_of(trace.lanes, isLong),
                    {[&] { taken = takeKinetoOps(tracks, roles); }, [&] { calls.emplace(trace, isCall); }});

    const std::vector<Launch> launches = std::move(taken).linkTo(*calls, tracks);
    calls.reset();
    PyTorchWork work(tracks);
    linkFrameworkOps(tracks, launches, std::bind_front(&PyTorchWork::add, &work));
    work.finish();
}

/// Reads the groups of `pg_config`. A group of all ranks may list none of them.
std::vector<ProcessGroup> configuredGroups(const SmallJson& distributed, std::optional<int> worldSize)
{
    std::vector<ProcessGroup> groups;
    for (const std::string& at : distributed.items("/pg_config")) {
        std::vector<int> ranks;
        for (const std::string& item : distributed.items(at + "/ranks"))
            ranks.push_back(parseIndex(distributed.text(item)).value_or(-1));
        if (std::ranges::count(ranks, -1) > 0)
            continue;
        const std::string role = distributed.text(at + "/pg_desc");
        ProcessGroup& group = groups.emplace_back(
            ProcessGroup{distributed.text(at + "/pg_name"), role == "undefined" ? "" : role, ranks});
        if (ranks.empty() && worldSize > 2 && worldSize <= 1'000'000 &&
            parseIndex(distributed.text(at + "/pg_size")) == worldSize)
            group.ranks = RankList::evenlySpaced(0, 1, *worldSize);
    }
    std::erase_if(groups, [](const ProcessGroup& group) { return group.name.empty(); });
    return groups;
}

void readKinetoHeader(std::string_view header, CaptureBuilder& builder)
{
    const SmallJson distributed(headerValue(header, "distributedInfo"));
    builder.capture().rank = parseIndex(distributed.text("/rank")).value_or(0);
    builder.capture().worldSize = parseIndex(distributed.text("/world_size"));
    builder.capture().groups = configuredGroups(distributed, builder.capture().worldSize);
    // The header lists the settings that are on; that of 2021 lists none.
    const bool listsSettings = !headerValue(header, "traceName").empty();
    const auto setting = [&](std::string_view key) -> std::optional<bool> {
        const std::string_view value = headerValue(header, key);
        if (value.empty() && !listsSettings)
            return std::nullopt;
        return value == "1" || value == "true";
    };
    builder.capture().recordsStacks = setting("with_stack");
    builder.capture().recordsMemory = setting("profile_memory");
    const SmallJson properties(headerValue(header, "deviceProperties"));
    const std::vector<std::string> entries = properties.items("");
    const bool allAlike = std::ranges::all_of(entries, [&](const std::string& entry) {
        return properties.text(entry + "/name") == properties.text("/0/name");
    });
    for (auto& [id, device] : builder.devices()) {
        // On AMD the ops' device numbers are not those of this list.
        auto entry = std::ranges::find(entries, std::to_string(id),
                                       [&](const std::string& each) { return properties.text(each + "/id"); });
        if (entry == entries.end() && allAlike)
            entry = entries.begin();
        if (entry == entries.end())
            continue;
        device.name = properties.text(*entry + "/name");
        device.chip.multiprocessors = parseIndex(properties.text(*entry + "/numSms")).value_or(0);
        device.memory.capacityBytes = parseInteger(properties.text(*entry + "/totalGlobalMem"));
    }
}

bool isKinetoTrace(const RawTrace& trace, const StringPool& strings)
{
    // Ascend's simulator writes a version too.
    if (!headerValue(trace.header, "profilingType").empty())
        return false;
    if (!headerValue(trace.header, "schemaVersion").empty())
        return true;
    PerString role(strings, kinetoRole);
    for (const RawLane& lane : trace.lanes) {
        for (Row row = 0; row < lane.slices.size(); ++row) {
            if (role(lane.slices.category[row]) != KinetoRole::Foreign)
                return true;
        }
    }
    return false;
}

void importKineto(RawTrace trace, CaptureBuilder& builder)
{
    importCuptiTrace(std::move(trace), builder, profilerStepPrefix);
}

std::optional<int> rankIn(std::string_view header)
{
    return parseIndex(SmallJson(headerValue(header, "distributedInfo")).text("/rank"));
}

/// A rank at the top of the file costs little to find. An on-demand trace has it at its end, where it is
/// searched for only among several traces.
std::optional<int> findKinetoRank(const TraceFile& file)
{
    if (const auto rank = rankIn(file.head); rank || file.count == 1)
        return rank;
    return rankIn(textTail(file.path, std::size_t{256} << 10));
}

std::optional<MemoryEvent> readKinetoMemory(std::span<const JsonMember> arguments)
{
    const auto value = [&](std::string_view key) { return memberValue(arguments, key); };
    constexpr std::string_view cuda = "1";
    constexpr std::string_view hip = "6";
    if (value("Device Type") != cuda && value("Device Type") != hip)
        return std::nullopt;
    return MemoryEvent{.device = parseIndex(value("Device Id")).value_or(0),
                       .address = parseUnsigned(value("Addr")).value_or(0),
                       .change = parseScaled(value("Bytes"), 0).value_or(0),
                       .allocated = parseScaled(value("Total Allocated"), 0),
                       .reserved = parseScaled(value("Total Reserved"), 0)};
}

} // namespace

void importCuptiTrace(RawTrace trace, CaptureBuilder& builder, std::string_view stepPrefix)
{
    TraceTracks tracks(std::move(trace), builder);
    // Correlation ids say the same as these flows, and are there when the flows are not.
    tracks.dropFlows("ac2g");
    tracks.dropFlows("async");
    takeAndLinkKinetoOps(tracks);
    readKinetoHeader(tracks.trace().header, builder);
    readAllocatorEvents(tracks);
    builder.capture().hostSteps = tracks.profilerSteps(stepPrefix);
    std::move(tracks).finish();
    builder.shareHostSteps();
}

/// PyTorch's profiler on NVIDIA and AMD GPUs, with the categories of today or of 2021.
extern const TraceDialect kinetoDialect{
    .format = "kineto",
    .framework = Framework::PyTorch,
    .matches = isKinetoTrace,
    .import = importKineto,
    .arguments = {{"Input Dims", ArgumentUse::Detail},
                  {"Input type", ArgumentUse::SecondDetail},
                  {"Concrete Inputs", ArgumentUse::ThirdDetail, {}, needsConcreteInputs},
                  {"correlation", ArgumentUse::Link},
                  {"device", ArgumentUse::Device},
                  {"stream", ArgumentUse::Stream}},
    .memoryEvent = "[memory]",
    .readMemory = readKinetoMemory,
    .findRank = findKinetoRank};

} // namespace npuscope
