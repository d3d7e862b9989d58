#include "ascend/kernel/simulated_cores.h"

#include "base/keys.h"
#include "base/statistics.h"
#include "io/numbers.h"
#include "io/text_source.h"
#include "ops/coverage.h"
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

std::optional<Pipe> pipeOfLane(std::string_view name)
{
    constexpr std::pair<std::string_view, Pipe> starts[] = {
        {"SCALAR", Pipe::Scalar}, {"VEC", Pipe::Vector}, {"RVEC", Pipe::Vector}, {"CUBE", Pipe::Cube},
        {"MTE1", Pipe::Move},     {"MTE2", Pipe::Load},  {"MTE3", Pipe::Store},  {"FIXP", Pipe::Store}};
    return valueWhere(starts, [&](std::string_view start) { return name.starts_with(start); });
}

/// These instructions last for as long as they wait for another pipeline, so they are no work.
bool onlySynchronizes(std::string_view instruction)
{
    return startsWithNoCase(instruction, "wait_") || startsWithNoCase(instruction, "set_flag") ||
           equalsNoCase(instruction, "set_event") || equalsNoCase(instruction, "BAR");
}

/// A pipeline is busy while any of its instructions is under way.
void measurePipelines(CoreRun& run, const RawTrace& trace, const StringPool& strings)
{
    std::map<Pipe, std::vector<TimeRange>> work;
    for (const RawLane& lane : trace.lanes) {
        const std::optional<Pipe> pipe = pipeOfLane(trace.process(lane.pid).name);
        if (!pipe)
            continue;
        std::vector<TimeRange>& ranges = work[*pipe];
        for (Row row = 0; row < lane.slices.size(); ++row) {
            if (!onlySynchronizes(strings[lane.slices.name[row]]))
                ranges.push_back(lane.slices.range(row));
        }
    }
    for (auto& [pipe, ranges] : work) {
        std::ranges::sort(ranges, {}, &TimeRange::start);
        run.pipeTimes[static_cast<std::size_t>(pipe)] = std::min(Coverage(ranges).total(), longestDuration);
    }
}

/// Adds the core's lanes, and returns the time from its first to its last instruction.
std::optional<TimeRange> readSimulatedCore(const Path& file, const std::string& core, CoreRun& run,
                                           CaptureBuilder& builder, const ReadContext& context)
{
    TraceReader reader(builder, context, {});
    reader.read(file);
    const RawTrace trace = std::move(reader).finish();
    measurePipelines(run, trace, builder.strings());
    TraceTracks tracks(withLaneForEachPipeline(trace, core, builder.strings()), builder);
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

void setSharesOfPipelines(CoreRun& run, Nanos opTime)
{
    for (const Pipe pipe : allPipes) {
        if (const std::optional<Nanos> time = run.pipeTimes[static_cast<std::size_t>(pipe)])
            run.pipes.raise(pipe, shareOf(*time, opTime));
    }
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
        CoreRun run{.block = parseIndex(digitsAfter(core, "core")).value_or(0),
                    .core = builder.strings().intern(core.substr(core.find('.') + 1)),
                    .unit = contains(core, "vec") ? Unit::AiVector : Unit::AiCore};
        std::optional<TimeRange> range;
        readOrReport(file, builder, [&] { range = readSimulatedCore(file, core, run, builder, context); });
        if (!range)
            continue;
        whole = range->hull(whole.value_or(*range));
        run.time = std::min(range->length(), longestDuration);
        device.coreRuns.push_back(run);
    }
    if (!whole)
        return;
    for (CoreRun& run : device.coreRuns)
        setSharesOfPipelines(run, whole->length());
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
