#include "saved/converted_trace.h"

#include "io/numbers.h"
#include "io/small_json.h"
#include "trace/trace_reader.h"
#include "trace/trace_tracks.h"

#include <ranges>

namespace npuscope {
namespace {

/// `at` points to a device in `json`.
void describeConvertedDevice(const SmallJson& json, const std::string& at, Device& device, StringPool& strings)
{
    const auto number = [&](const std::string& pointer) { return parseScaled(json.text(pointer), 0); };
    const auto duration = [&](const std::string& entry) {
        return std::clamp<Nanos>(number(entry + "/ns").value_or(0), 0, longestDuration);
    };
    device.id = parseIndex(json.text(at + "/id")).value_or(0);
    device.rank = parseIndex(json.text(at + "/rank"));
    device.name = json.text(at + "/name");
    if (json.text(at + "/only_collectives") == "true")
        device.digest.emplace();
    const auto ofChip = [&](const std::string& key) {
        return parseIndex(json.text(at + "/chip/" + key)).value_or(0);
    };
    device.chip = {
        ofChip("matrix_cores"), ofChip("vector_cores"), ofChip("megahertz"),
        static_cast<CoreSource>(std::min(ofChip("core_source"), static_cast<int>(CoreSource::LargestOp)))};
    device.memory.peakBytes = number(at + "/peak_bytes");
    device.memory.capacityBytes = number(at + "/capacity_bytes");
    for (const std::string& step : json.items(at + "/steps")) {
        const std::optional<Nanos> start = number(step + "/start_ns");
        const std::optional<Nanos> hostStart = number(step + "/host_start_ns");
        const std::optional<Nanos> hostEnd = number(step + "/host_end_ns");
        std::optional<TimeRange> hostMark;
        if (start && hostStart && hostEnd)
            hostMark = TimeRange{*hostStart, *hostEnd};
        device.steps.push_back(
            {number(step + "/number").value_or(0), start, duration(step),
             start && json.text(step + "/covered") == "true", number(step + "/forward_start_ns"),
             number(step + "/backward_end_ns"), json.text(step + "/inferred") == "true", hostMark,
             stepKindFromKey(json.text(step + "/kind")), number(step + "/requests"), number(step + "/tokens")});
    }
    for (const std::string& op : json.items(at + "/untimed_ops")) {
        const Row row = device.ops.append({std::nullopt, duration(op), strings.intern(json.text(op + "/name")),
                                           strings.intern(json.text(op + "/type")),
                                           unitFromKey(json.text(op + "/unit")).value_or(Unit::Other)});
        device.ops.calls.set(row, std::clamp<std::int64_t>(number(op + "/calls").value_or(0), 0,
                                                           std::numeric_limits<std::uint32_t>::max()));
    }
}

void describeConvertedRun(const SmallJson& json, CaptureBuilder& builder)
{
    builder.capture().omitsOps = json.text("/omits_ops") == "true";
    builder.capture().worldSize = parseIndex(json.text("/world_size"));
    builder.capture().leastWorldSize = parseIndex(json.text("/least_world_size"));
    for (const std::string& at : json.items("/problems")) {
        const auto text = [&](const char* key) { return json.text(at + key); };
        const int positionKind =
            std::min(parseIndex(text("/position_kind")).value_or(0), static_cast<int>(Position::Kind::Slice));
        builder.report(
            {problemKindFromKey(text("/kind")).value_or(ProblemKind::Disagreement),
             text("/file"),
             {static_cast<Position::Kind>(positionKind), parseUnsigned(text("/position")).value_or(0)},
             parseUnsigned(text("/count")).value_or(1),
             asText(text("/detail")),
             text("/table")});
    }
}

/// Whether the original's budget or findings rested on more than its ops and steps.
bool hadCauses(CaptureBuilder& builder)
{
    return std::ranges::any_of(std::views::values(builder.devices()), [&](const Device& device) {
        if (device.digest || device.vendor == Vendor::Gpu || device.ops.launch.recorded())
            return true;
        ArgsCursor args(builder.capture().args);
        for (Row row = 0; row < device.ops.size(); ++row) {
            if (device.ops.unit[row] == Unit::Communication &&
                (builder.devices().size() > 1 || std::ranges::count(args.unpack(device.ops.args[row]),
                                                                    convertedTransitKey, &Argument::key) > 0))
                return true;
        }
        return false;
    });
}

/// The op that each slice of a lane became.
using OpsOfLane = std::vector<std::pair<OpTable*, Row>>;

OpsOfLane takeConvertedOps(TraceTracks& tracks, std::uint32_t index, OpTable& ops)
{
    StringPool& strings = tracks.builder().strings();
    const RawLane& lane = tracks.trace().lanes[index];
    const StringId stream = strings.intern(tracks.trace().threadName(lane));
    ArgsCursor args(tracks.builder().capture().args);
    OpsOfLane taken(lane.slices.size());
    for (Row row = 0; row < lane.slices.size(); ++row) {
        const std::optional<Unit> unit = unitFromKey(strings[lane.slices.category[row]]);
        if (!unit)
            continue;
        Op op = tracks.opFrom(index, row, *unit);
        op.stream = stream;
        taken[row] = {&ops, ops.append(op)};
        for (const auto& [key, value] : args.unpack(op.args)) {
            if (const auto text = std::ranges::find(convertedOpTexts, key, &ConvertedText::key);
                text != std::end(convertedOpTexts))
                text->set(ops, taken[row].second, strings.intern(value));
        }
    }
    tracks.takeOutLane(index);
    return taken;
}

bool isConvertedTrace(const RawTrace& trace, const StringPool&)
{
    return headerValue(trace.header, "npuscope").starts_with('{');
}

void importConvertedTrace(RawTrace trace, CaptureBuilder& builder)
{
    const SmallJson json(headerValue(trace.header, "npuscope"));
    TraceTracks tracks(std::move(trace), builder);
    describeConvertedRun(json, builder);
    std::vector<OpsOfLane> opsOfLanes(tracks.laneCount());
    // Ranks can have equal device ids, so the builder knows the devices by their index.
    for (int index = 0; const std::string& at : json.items("/devices")) {
        Device& device =
            builder.device(index++, json.text(at + "/ascend") == "true" ? Vendor::Ascend : Vendor::Gpu);
        describeConvertedDevice(json, at, device, builder.strings());
        const StringId pid = builder.strings().intern(json.text(at + "/pid"));
        for (std::uint32_t lane = 0; lane < tracks.laneCount(); ++lane) {
            if (tracks.trace().lanes[lane].pid == pid)
                opsOfLanes[lane] = takeConvertedOps(tracks, lane, device.ops);
        }
        for (RawCounter& raw : tracks.trace().counters) {
            for (const auto& [name, curve] : convertedMemoryCurves) {
                if (raw.pid == pid && raw.counter.name == name)
                    device.memory.*curve = raw.counter;
            }
        }
        std::erase_if(tracks.trace().counters, [&](const RawCounter& raw) { return raw.pid == pid; });
    }
    std::vector<FlowEnd> ends = tracks.takeFlowEnds("launch");
    for (const Flow& flow : joinFlowEnds(ends)) {
        const auto rowAt = [&](std::uint32_t lane, Nanos time) {
            const std::vector<Nanos>& starts = tracks.trace().lanes[lane].slices.start;
            return static_cast<Row>(std::ranges::upper_bound(starts, time) - starts.begin() - 1);
        };
        const Row call = rowAt(flow.fromTrack, flow.from);
        const Row slice = rowAt(flow.toTrack, flow.to);
        if (slice < opsOfLanes[flow.toTrack].size() &&
            call < tracks.trace().lanes[flow.fromTrack].slices.size()) {
            if (const auto [ops, row] = opsOfLanes[flow.toTrack][slice]; ops)
                ops->launch.set(row, tracks.refTo(flow.fromTrack, call));
        }
    }
    std::move(tracks).finish();
    builder.capture().lacksCauses = hadCauses(builder);
    if (builder.capture().lacksCauses)
        builder.note(Message("note.converted"));
}

} // namespace

extern const TraceDialect convertedDialect{
    .format = "converted", .matches = isConvertedTrace, .import = importConvertedTrace};

} // namespace npuscope
