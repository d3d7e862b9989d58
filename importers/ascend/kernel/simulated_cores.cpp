#include "ascend/kernel/simulated_cores.h"

#include "io/numbers.h"
#include "io/text_source.h"
#include "trace/lane_collector.h"
#include "trace/trace_reader.h"
#include "trace/trace_tracks.h"

namespace npuscope {

namespace {

/// The simulator makes a process of each pipeline, with as many threads as it has instructions under way at
/// once.
RawTrace withLaneForEachPipeline(const RawTrace& trace, const std::string& core, StringPool& strings)
{
    LaneCollector lanes(strings);
    std::vector<std::uint32_t> moved;
    for (const RawLane& lane : trace.lanes) {
        const std::string& pipeline = trace.process(lane.pid).name;
        moved.push_back(
            lanes.lane({core, pipeline.empty() ? laneName(LaneKind::Process, strings[lane.pid]) : pipeline}));
        for (Row row = 0; row < lane.slices.size(); ++row)
            lanes.add(moved.back(), {lane.slices.range(row), lane.slices.name[row], {}, lane.slices.args[row]});
    }
    for (FlowEnd end : trace.flowEnds) {
        end.lane = moved[end.lane];
        lanes.trace().flowEnds.push_back(end);
    }
    return std::move(lanes).finish();
}

/// Adds the core's lanes, and returns the time from its first to its last instruction.
std::optional<TimeRange> readSimulatedCore(const Path& file, const std::string& core, CaptureBuilder& builder,
                                           const ReadContext& context)
{
    TraceReader reader(builder, context, {});
    reader.read(file);
    TraceTracks tracks(withLaneForEachPipeline(std::move(reader).finish(), core, builder.strings()), builder);
    std::optional<TimeRange> whole;
    for (std::uint32_t lane = 0; lane < tracks.laneCount(); ++lane) {
        tracks.placeLane(lane, 0);
        const SliceTable& slices = tracks.trace().lanes[lane].slices;
        for (Row row = 0; row < slices.size(); ++row)
            whole = slices.range(row).hull(whole.value_or(slices.range(row)));
    }
    std::move(tracks).finish();
    return whole;
}

} // namespace

std::vector<Path> tracesOfSimulatedCores(const Folder& folder)
{
    std::vector<Path> traces;
    for (const Path& child : folder.folders) {
        const std::string name = nameOf(child);
        if (const Path trace = child / "trace.json"; name.starts_with("core") &&
                                                     !digitsAfter(name, "core").empty() &&
                                                     contains(textHead(trace, 256), "\"profilingType\""))
            traces.push_back(trace);
    }
    return traces;
}

void readSimulatedCores(std::span<const Path> traces, const std::string& kernel, CaptureBuilder& builder,
                        const ReadContext& context)
{
    Device& device = builder.device(0, Vendor::Ascend);
    std::optional<TimeRange> whole;
    for (const Path& file : traces) {
        const std::string core = decodeText(nameOf(file.parent_path()));
        std::optional<TimeRange> range;
        readOrReport(file, builder, [&] { range = readSimulatedCore(file, core, builder, context); });
        if (!range)
            continue;
        whole = range->hull(whole.value_or(*range));
        device.coreRuns.push_back({.block = parseIndex(digitsAfter(core, "core")).value_or(0),
                                   .core = builder.strings().intern(core.substr(core.find('.') + 1)),
                                   .unit = contains(core, "vec") ? Unit::AiVector : Unit::AiCore,
                                   .time = std::min(range->length(), longestDuration)});
    }
    if (!whole)
        return;
    const Unit first = device.coreRuns.front().unit;
    const bool isOfOneKind =
        std::ranges::count(device.coreRuns, first, &CoreRun::unit) == std::ssize(device.coreRuns);
    const StringId name = builder.strings().intern(kernel);
    device.ops.append({.start = whole->start,
                       .duration = std::min(whole->length(), longestDuration),
                       .name = name,
                       .type = name,
                       .unit = isOfOneKind ? first : Unit::Mix});
    builder.note(Message("note.simulated"));
}

} // namespace npuscope
