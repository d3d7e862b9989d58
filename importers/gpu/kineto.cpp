#include "gpu/kineto.h"

#include "gpu/allocator_events.h"
#include "gpu/gpu_ops.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "trace/launch_links.h"
#include "trace/trace_reader.h"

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
    const auto found = std::ranges::find_if(
        roles, [&](const auto& role) { return equalsNoCase(role.first, trimmed(category)); });
    return found == std::end(roles) ? Foreign : found->second;
}

void takeKinetoOps(TraceTracks& tracks)
{
    CaptureBuilder& builder = tracks.builder();
    StringPool& strings = builder.strings();
    const RawTrace& trace = tracks.trace();
    PerString role(strings, kinetoRole);
    PerString unit(strings, unitOfKernel);
    const CallIndex calls(trace, [&](std::uint32_t lane, Row row) {
        return role(trace.lanes[lane].slices.category[row]) == KinetoRole::Call;
    });

    std::vector<Launch> launches;
    for (std::uint32_t index = 0; index < tracks.laneCount(); ++index) {
        const RawLane& lane = trace.lanes[index];
        // The profiler's marks of its own start and end.
        const bool isProfilers =
            strings[lane.pid] == "Traces" || strings[lane.pid] == "Spans" || lane.pid == StringId::None;
        if (isProfilers)
            tracks.takeOutLane(index);
        const int laneDevice = parseIndex(trailingDigits(strings[lane.pid])).value_or(0);
        const int laneStream = parseIndex(trailingDigits(strings[lane.tid])).value_or(0);
        for (Row row = 0; row < lane.slices.size(); ++row) {
            const KinetoRole kind = role(lane.slices.category[row]);
            const SlicePlace place = lane.place[row];
            const int deviceId = place.device != 0 ? static_cast<int>(place.device - 1) : laneDevice;
            if (kind == KinetoRole::Hidden)
                tracks.takeOut(index, row);
            if (kind == KinetoRole::OnDevice)
                tracks.placeLane(index, deviceId);
            if (kind != KinetoRole::Kernel && kind != KinetoRole::Copy)
                continue;
            tracks.placeLane(index, deviceId);
            tracks.takeOut(index, row);
            Op op = tracks.opFrom(index, row,
                                  kind == KinetoRole::Copy ? Unit::Memory : unit(lane.slices.name[row]));
            op.stream = builder.streamName(place.stream != 0 ? place.stream - 1 : laneStream);
            OpTable& ops = builder.device(deviceId, Vendor::Gpu).ops;
            const Row added = ops.append(op);
            if (const auto call = calls.find(lane.link[row])) {
                ops.launch.set(added, tracks.refTo(call->first, call->second));
                launches.push_back(
                    {&ops, added, call->first, trace.lanes[call->first].slices.start[call->second]});
            }
        }
    }
    linkFrameworkOps(tracks, launches);
}

void readKinetoHeader(std::string_view header, CaptureBuilder& builder)
{
    const SmallJson distributed(headerValue(header, "distributedInfo"));
    builder.capture().rank = parseIndex(distributed.text("/rank")).value_or(0);
    builder.capture().worldSize = parseIndex(distributed.text("/world_size"));
    // The header lists the settings that are on; that of 2021 lists none.
    const bool listsSettings = !headerValue(header, "traceName").empty();
    const auto setting = [&](std::string_view key) {
        const std::string_view value = headerValue(header, key);
        return value.empty() && !listsSettings ? std::nullopt : std::optional(value == "1");
    };
    builder.capture().recordsStacks = setting("with_stack");
    builder.capture().recordsMemory = setting("profile_memory");
    const SmallJson properties(headerValue(header, "deviceProperties"));
    const auto property = [&](Row entry, std::string_view key) {
        return properties.text("/" + std::to_string(entry) + "/" + std::string(key));
    };
    const std::vector<Row> entries = allRows(properties.count(""));
    const bool allAlike =
        std::ranges::all_of(entries, [&](Row entry) { return property(entry, "name") == property(0, "name"); });
    for (auto& [id, device] : builder.devices()) {
        // On AMD the ops' device numbers are not those of this list.
        auto entry =
            std::ranges::find(entries, std::to_string(id), [&](Row each) { return property(each, "id"); });
        if (entry == entries.end() && allAlike)
            entry = entries.begin();
        if (entry == entries.end())
            continue;
        device.name = property(*entry, "name");
        device.memory.capacityBytes = parseInteger(property(*entry, "totalGlobalMem"));
    }
}

} // namespace

bool isKinetoTrace(const RawTrace& trace, const StringPool& strings)
{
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
    importCuptiTrace(std::move(trace), builder, "ProfilerStep#");
}

void importCuptiTrace(RawTrace trace, CaptureBuilder& builder, std::string_view stepPrefix)
{
    TraceTracks tracks(std::move(trace), builder);
    // Correlation ids say the same as these arrows, and are there when the arrows are not.
    tracks.dropFlows("ac2g");
    tracks.dropFlows("async");
    takeKinetoOps(tracks);
    readKinetoHeader(tracks.trace().header, builder);
    readAllocatorEvents(tracks);
    builder.capture().hostSteps = tracks.profilerSteps(
        [](std::string_view category) { return kinetoRole(category) != KinetoRole::OnDevice; }, stepPrefix);
    std::move(tracks).finish();
    builder.shareHostSteps();
}

} // namespace npuscope
