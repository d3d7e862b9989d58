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

#include <ranges>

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

/// Tells what each slice of a trace is, and where it ran. Once made, it reads no text, so that another thread
/// may add to the pool.
class KinetoSlices {
public:
    KinetoSlices(const RawTrace& trace, const StringPool& strings)
        : m_trace(trace), m_roles(valuesOfTexts(strings, kinetoRole))
    {
        for (const RawLane& lane : trace.lanes) {
            const std::string_view process = strings[lane.pid];
            m_lanes.push_back({parseIndex(trailingDigits(process)).value_or(0),
                               parseIndex(trailingDigits(strings[lane.tid])).value_or(0),
                               process == "Traces" || process == "Spans" || process.empty()});
        }
    }

    KinetoRole roleOf(std::uint32_t lane, Row row) const
    {
        return m_roles[indexOf(m_trace.lanes[lane].slices.category[row])];
    }
    int deviceOf(std::uint32_t lane, Row row) const
    {
        const std::uint32_t stated = m_trace.lanes[lane].place[row].device;
        return stated != 0 ? static_cast<int>(stated - 1) : m_lanes[lane].device;
    }
    std::int64_t streamOf(std::uint32_t lane, Row row) const
    {
        const std::int64_t stated = m_trace.lanes[lane].place[row].stream;
        return stated != 0 ? stated - 1 : m_lanes[lane].stream;
    }
    /// Such a lane holds the profiler's marks of its own start and end.
    bool isProfilersLane(std::uint32_t lane) const { return m_lanes[lane].isProfilers; }

private:
    struct NamedByLane {
        int device = 0;
        int stream = 0;
        bool isProfilers = false;
    };

    const RawTrace& m_trace;
    /// The role of each category, by its id.
    std::vector<KinetoRole> m_roles;
    std::vector<NamedByLane> m_lanes;
};

/// The ops of one device, before they are in its table.
struct KinetoOps {
    struct Source {
        std::uint32_t lane;
        Row row;
        StringId stream;
    };

    std::vector<Source> sources;
    std::vector<std::uint64_t> links;
    OptionalColumn<SliceRef> launch;
};

/// Puts lanes on their devices, and takes out the slices that are not to be drawn. Returns the ops by device.
std::map<int, KinetoOps> sortOutKinetoLanes(TraceTracks& tracks, const KinetoSlices& slices)
{
    std::map<int, KinetoOps> ofDevices;
    for (std::uint32_t lane = 0; lane < tracks.laneCount(); ++lane) {
        tracks.builder().stopIfCancelled();
        if (slices.isProfilersLane(lane))
            tracks.takeOutLane(lane);
        const RawLane& raw = tracks.trace().lanes[lane];
        for (Row row = 0; row < raw.slices.size(); ++row) {
            const KinetoRole role = slices.roleOf(lane, row);
            const bool isOp = role == KinetoRole::Kernel || role == KinetoRole::Copy;
            if (isOp || role == KinetoRole::OnDevice)
                tracks.placeLane(lane, slices.deviceOf(lane, row));
            if (isOp || role == KinetoRole::Hidden)
                tracks.takeOut(lane, row);
            if (isOp) {
                KinetoOps& ops = ofDevices[slices.deviceOf(lane, row)];
                appendTo(ops.sources, {lane, row, tracks.builder().streamName(slices.streamOf(lane, row))});
                appendTo(ops.links, raw.link[row]);
            }
        }
    }
    for (const int id : std::views::keys(ofDevices))
        tracks.builder().device(id, Vendor::Gpu);
    return ofDevices;
}

void appendKinetoOps(OpTable& ops, const KinetoOps& found, const TraceTracks& tracks,
                     const KinetoSlices& slices)
{
    for (const auto [lane, row, stream] : found.sources) {
        const bool isCopy = slices.roleOf(lane, row) == KinetoRole::Copy;
        Op op = tracks.opFrom(lane, row, isCopy ? Unit::Memory : Unit::GpuKernel);
        op.stream = stream;
        // The first op shows which columns are recorded.
        if (ops.append(op) == 0)
            forEachColumn([&](OpColumnName, auto& column) { column.reserve(found.sources.size()); }, ops);
    }
}

/// Takes the ops, their launches, the memory events and the steps.
void takeKinetoEvents(TraceTracks& tracks, std::string_view stepPrefix)
{
    CaptureBuilder& builder = tracks.builder();
    const KinetoSlices slices(tracks.trace(), builder.strings());
    const auto isCall = [&](std::uint32_t lane, Row row) {
        return slices.roleOf(lane, row) == KinetoRole::Call;
    };
    std::map<int, KinetoOps> ofDevices;
    std::optional<CallIndex> calls;
    runSideBySideIf(tracks.isLarge(), {[&] { ofDevices = sortOutKinetoLanes(tracks, slices); },
                                       [&] { calls.emplace(tracks.trace(), isCall); }});

    std::vector<Launch> launches;
    std::optional<PyTorchCalls> frameworkCalls;
    const auto findCalls = [&] {
        for (auto& [id, found] : ofDevices)
            found.launch = findNumberedLaunches(builder.devices().at(id).ops, std::exchange(found.links, {}),
                                                *calls, tracks, launches);
        calls.reset();
        frameworkCalls.emplace(tracks, launches);
    };
    const auto appendOps = [&] {
        for (const auto& [id, found] : ofDevices)
            appendKinetoOps(builder.devices().at(id).ops, found, tracks, slices);
    };
    // Correlation ids say the same as these flows, and are there when the flows are not.
    const auto dropLaunchFlows = [&] {
        tracks.dropFlows("ac2g");
        tracks.dropFlows("async");
    };
    // These tasks read the pool, and none adds to it.
    runSideBySideIf(tracks.isLarge(),
                    {findCalls, dropLaunchFlows, appendOps, [&] { readAllocatorEvents(tracks); },
                     [&] { builder.capture().hostSteps = tracks.profilerSteps(stepPrefix); }});

    for (auto& [id, found] : ofDevices)
        builder.devices().at(id).ops.launch = std::move(found.launch);
    frameworkCalls->link([&] {
        PyTorchWork work(tracks);
        frameworkCalls->forEachWithFormula(std::bind_front(&PyTorchWork::add, &work));
        work.finish();
    });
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
    takeKinetoEvents(tracks, stepPrefix);
    readKinetoHeader(tracks.trace().header, builder);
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
