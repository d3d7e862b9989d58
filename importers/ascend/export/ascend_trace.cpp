#include "ascend/export/ascend_trace.h"

#include "ascend/common/vocabulary.h"
#include "ascend/export/export_reader.h"
#include "ascend/export/export_steps.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "frameworks/pytorch_calls.h"
#include "io/numbers.h"
#include "trace/launch_links.h"

namespace npuscope {
namespace {

constexpr std::string_view iterationCategory = "Iteration Time";

bool isHardwareProcess(std::string_view name)
{
    return name == "Ascend Hardware" || name == "Task Scheduler";
}

bool isCollectiveProcess(std::string_view name)
{
    return name == "HCCL" || name == "Communication";
}

bool isStepProcess(std::string_view name)
{
    return name == "Step Trace";
}

/// MindSpore 2 names a row `LAUNCH/KERNEL`, and its slice `KERNEL`.
bool isNameOfKernel(const StringPool& strings, StringId ofRow, StringId ofSlice)
{
    if (ofRow == ofSlice)
        return true;
    const std::string_view row = strings[ofRow];
    const std::string_view kernel = strings[ofSlice];
    return row.size() > kernel.size() && row.ends_with(kernel) && row[row.size() - kernel.size() - 1] == '/';
}

/// MindSpore gives the calls of its framework no category.
void markMindSporeCalls(RawTrace& trace, StringPool& strings)
{
    for (RawLane& lane : trace.lanes) {
        if (trace.process(lane.pid).name != "MindSpore")
            continue;
        const StringId call = strings.intern("cpu_op");
        for (Row row = 0; row < lane.slices.size(); ++row) {
            if (lane.slices.category[row] == StringId::None)
                lane.slices.category.set(row, call);
        }
    }
}

bool isAscendTrace(const RawTrace& trace, const StringPool&)
{
    return trace.hasProcess([](std::string_view name) {
        return isHardwareProcess(name) || isStepProcess(name) || name == "CANN" || name == "HCCL";
    });
}

/// Only the tasks of the hardware's process have the type of a core or of the AI CPU.
void nameHardwareByTasks(RawTrace& trace, const StringPool& strings)
{
    PerString isOfHardware(strings, [](std::string_view type) {
        const std::optional<Unit> unit = spelledUnit(type);
        return unit && (isCore(*unit) || unit == Unit::AiCpu);
    });
    for (const RawLane& lane : trace.lanes) {
        if (trace.process(lane.pid).name.empty() &&
            std::ranges::any_of(lane.detail.values(), std::ref(isOfHardware)))
            trace.processes[lane.pid].name = "Ascend Hardware";
    }
}

/// The flows that end at tasks which are no ops. Where the runtime's calls have no connection ids, as at level
/// 0, nothing else tells which call sent them.
struct FlowsToTasks {
    std::vector<SliceRef> tasks;
    /// The lane and the time at which each flow starts.
    std::vector<std::pair<std::uint32_t, Nanos>> starts;

    void link(TraceTracks& tracks) const
    {
        forEachEnclosing(tracks, starts, [&](std::size_t index, std::span<const Row> calls) {
            SliceTable& slices = tracks.trace().lanes[tasks[index].track].slices;
            if (!calls.empty())
                slices.sentBy.set(tasks[index].row, tracks.refTo(starts[index].first, calls.back()));
        });
    }
};

void importLoneAscendTrace(RawTrace trace, CaptureBuilder& builder)
{
    ExportReader(builder, {builder.progress()}).read({}, std::move(trace));
}

} // namespace

AscendTrace::AscendTrace(RawTrace trace, CaptureBuilder& builder)
    : m_tracks(std::move(trace), builder), m_ops(m_tracks.laneCount())
{
    for (const auto& [pid, process] : m_tracks.trace().processes)
        m_pidsHoldDevice = m_pidsHoldDevice ||
                           (isHardwareProcess(process.name) && parseUnsigned(builder.strings()[pid]) >= 1024U);
    markMindSporeCalls(m_tracks.trace(), builder.strings());
    const auto takeLaunchFlows = [this] {
        m_flowsOfFramework.ends = m_tracks.takeFlowEnds("async_npu");
        m_flowsOfRuntime.ends = m_tracks.takeFlowEnds("HostToDevice");
    };
    const auto findHostSteps = [this] { m_hostSteps = m_tracks.profilerSteps(profilerStepPrefix); };
    runSideBySideIf(m_tracks.isLarge(), {takeLaunchFlows, [this] { findCandidates(); }, findHostSteps});
}

void AscendTrace::findCandidates()
{
    const RawTrace& trace = m_tracks.trace();
    const StringPool& strings = m_tracks.builder().strings();
    tsl::robin_map<StringId, std::pair<StringId, std::optional<Unit>>> lastOfName;
    const auto unitOf = [&](StringId name, StringId taskType) {
        auto [known, isNew] = lastOfName.try_emplace(name);
        if (isNew || known->second.first != taskType)
            known.value() = {taskType, unitOfStreamTask(strings[name], strings[taskType])};
        return known->second.second;
    };
    UnknownTaskTypes unknown;
    for (std::uint32_t index = 0; index < m_tracks.laneCount(); ++index) {
        const RawLane& lane = trace.lanes[index];
        const std::string& process = trace.process(lane.pid).name;
        const bool collectives =
            isCollectiveProcess(process) && contains(trace.threadName(lane), "Communication");
        if (!collectives && !isHardwareProcess(process))
            continue;
        for (Row row = 0; row < lane.slices.size(); ++row) {
            const std::optional<Unit> unit =
                collectives ? Unit::Communication : unitOf(lane.slices.name[row], lane.detail[row]);
            if (unit && lane.slices.category[row] != trace.unfinished)
                m_candidates.push_back({lane.startOf(row).value_or(OpTable::noStart), {index, row}, *unit});
            else if (!unit)
                unknown.add(lane.detail[row]);
        }
    }
    unknown.noteIn(m_tracks.builder(), "note.unknown-tasks-drawn");
    sortMostlySortedBy(m_candidates, &Candidate::start);
}

bool AscendTrace::describesDevice(StringId pid) const
{
    const RawProcess& process = m_tracks.trace().process(pid);
    return isHardwareProcess(process.name) || isCollectiveProcess(process.name) ||
           isStepProcess(process.name) || process.labels.starts_with("NPU") ||
           process.name == "Overlap Analysis" || process.name == "NPU MEM";
}

std::optional<int> AscendTrace::deviceNamedBy(StringId pid) const
{
    if (const auto labelled = parseIndex(digitsAfter(m_tracks.trace().process(pid).labels, "NPU ")))
        return labelled;
    const std::optional<std::uint64_t> number = parseUnsigned(m_tracks.builder().strings()[pid]);
    if (!m_pidsHoldDevice || !number)
        return std::nullopt;
    return static_cast<int>(*number & 31U);
}

std::set<int> AscendTrace::namedDevices() const
{
    std::set<int> named;
    for (const auto& [pid, process] : m_tracks.trace().processes) {
        if (!isHardwareProcess(process.name))
            continue;
        if (const auto device = deviceNamedBy(pid))
            named.insert(*device);
    }
    return named;
}

void AscendTrace::assignDevices(std::optional<int> only, int fallback)
{
    const std::set<int> named = namedDevices();
    for (const auto& [pid, process] : m_tracks.trace().processes) {
        if (!describesDevice(pid))
            continue;
        // Only a hardware process makes a device; the others belong to one of those.
        const std::optional<int> own = deviceNamedBy(pid);
        const int device = only.value_or(own && named.contains(*own) ? *own : fallback);
        m_devices.insert(device);
        m_tracks.placeProcess(pid, device);
    }
}

OpRows AscendTrace::opsOf(int device) const
{
    const RawTrace& trace = m_tracks.trace();
    StringPool& strings = m_tracks.builder().strings();
    std::vector<std::optional<StringId>> streams(m_tracks.laneCount());
    for (std::uint32_t lane = 0; lane < m_tracks.laneCount(); ++lane) {
        if (m_tracks.deviceOfLane(lane) == device)
            streams[lane] = strings.intern(trace.threadName(trace.lanes[lane]));
    }
    // Until 2026, traces say AI_CORE for vector ops too.
    const StringId vague = strings.find("AI_CORE");
    bool anyVague = false;
    bool anyVector = false;
    OpRows rows;
    for (const auto& [start, slice, unit] : m_candidates) {
        if (!streams[slice.track])
            continue;
        Op op = m_tracks.opFrom(slice.track, slice.row, unit);
        op.type = StringId::None;
        op.stream = *streams[slice.track];
        const Row row = rows.ops.append(op);
        rows.slice.set(row, slice);
        const StringId taskType = trace.lanes[slice.track].detail[slice.row];
        rows.unitUnknown.set(row, unit == Unit::Other && strings[taskType] == "Other");
        anyVague = anyVague || (unit == Unit::AiCore && taskType == vague);
        anyVector = anyVector || unit == Unit::AiVector;
    }
    if (anyVague && !anyVector && m_pidsHoldDevice)
        m_tracks.builder().note(Message("note.vector-not-told-apart"));
    return rows;
}

std::vector<OpMark> AscendTrace::marksOf(int device) const
{
    std::vector<bool> isOfDevice(m_tracks.laneCount());
    for (std::uint32_t lane = 0; lane < m_tracks.laneCount(); ++lane)
        isOfDevice[lane] = m_tracks.deviceOfLane(lane) == device;
    std::vector<OpMark> marks;
    marks.reserve(m_candidates.size());
    for (const auto& [start, slice, unit] : m_candidates) {
        if (isOfDevice[slice.track] && start != OpTable::noStart)
            marks.push_back({start, m_tracks.trace().lanes[slice.track].slices.duration[slice.row], unit});
    }
    return marks;
}

void AscendTrace::pairWithSlices(int device, OpRows& rows) const
{
    // Tables of 2023 went through a double, so an equal duration vouches for a start that is further off.
    constexpr Nanos exact = 2;
    constexpr Nanos coarse = 500;
    const RawTrace& trace = m_tracks.trace();
    const StringPool& strings = m_tracks.builder().strings();
    const StringId vague = strings.find("AI_CORE");
    OpTable& ops = rows.ops;
    std::vector<bool> paired(m_candidates.size());
    std::size_t first = 0;
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row) {
        while (first < m_candidates.size() &&
               (paired[first] || m_candidates[first].start < ops.start[row] - coarse))
            ++first;
        std::optional<std::size_t> best;
        Nanos bestError = 0;
        for (std::size_t index = first;
             index < m_candidates.size() && m_candidates[index].start <= ops.start[row] + coarse; ++index) {
            const SliceRef slice = m_candidates[index].slice;
            const SliceTable& slices = trace.lanes[slice.track].slices;
            if (paired[index] || !isNameOfKernel(strings, ops.name[row], slices.name[slice.row]) ||
                m_tracks.deviceOfLane(slice.track) != device)
                continue;
            const Nanos startError = std::abs(slices.start[slice.row] - ops.start[row]);
            const Nanos lengthError = std::abs(slices.duration[slice.row] - ops.duration[row]);
            if ((startError <= exact || lengthError <= exact) &&
                (!best || startError + lengthError < bestError)) {
                best = index;
                bestError = startError + lengthError;
            }
        }
        if (!best)
            continue;
        const Candidate& candidate = m_candidates[*best];
        const RawLane& lane = trace.lanes[candidate.slice.track];
        paired[*best] = true;
        rows.slice.set(row, candidate.slice);
        if (ops.stream[row] == StringId::None)
            ops.stream.set(row, m_tracks.builder().strings().intern(trace.threadName(lane)));
        if (!rows.unitUnknown[row] || strings[lane.detail[candidate.slice.row]] == "Other")
            continue;
        ops.unit[row] = candidate.unit;
        rows.unitUnknown.set(row, false);
        if (candidate.unit == Unit::AiCore && lane.detail[candidate.slice.row] == vague)
            m_tracks.builder().note(Message("note.vector-not-told-apart"));
    }
}

void AscendTrace::addFusedCollectives(int device, OpRows& rows) const
{
    const RawTrace& trace = m_tracks.trace();
    StringPool& strings = m_tracks.builder().strings();
    std::set<std::pair<std::uint32_t, Row>> paired;
    for (Row row = 0; row < rows.ops.size(); ++row) {
        if (rows.ops.unit[row] == Unit::Communication)
            paired.emplace(rows.slice[row].track, rows.slice[row].row);
    }
    for (const auto& [start, slice, unit] : m_candidates) {
        const RawLane& lane = trace.lanes[slice.track];
        // A plain collective that the AI CPU schedules has a row in the table.
        if (unit != Unit::Communication || m_tracks.deviceOfLane(slice.track) != device ||
            !contains(trace.threadName(lane), "Aicpu") ||
            strings[lane.slices.name[slice.row]].starts_with("hcom") ||
            paired.contains({slice.track, slice.row}))
            continue;
        Op op = m_tracks.opFrom(slice.track, slice.row, unit);
        op.type = strings.intern(typeFromName(strings[op.name]));
        op.stream = strings.intern(trace.threadName(lane));
        rows.slice.set(rows.ops.append(op), slice);
    }
    rows.sortByStart();
}

void AscendTrace::adopt(const OptionalColumn<SliceRef>& slices, OpTable& ops)
{
    for (Row row = 0; row < ops.size(); ++row) {
        if (const SliceRef slice = slices[row]) {
            m_tracks.takeOut(slice.track, slice.row);
            m_ops[slice.track].set(slice.row, {&ops, row});
        }
    }
}

void AscendTrace::joinLaunchFlows()
{
    const auto join = [](LaunchFlows& flows) {
        std::vector<FlowEnd> ends = std::move(flows.ends);
        flows.joined = joinFlowEnds(ends);
    };
    runSideBySideIf(isLarge(), {[&] { join(m_flowsOfRuntime); }, [&] { join(m_flowsOfFramework); }});
}

void AscendTrace::linkLaunches()
{
    const RawTrace& trace = m_tracks.trace();
    const bool callsHaveIds = std::ranges::any_of(trace.lanes, [&](const RawLane& lane) {
        return lane.link.recorded() && trace.process(lane.pid).name == "CANN";
    });
    const auto launchesOf = [&](LaunchFlows& source, FlowsToTasks& others) {
        const std::vector<Flow> flows = std::move(source.joined);
        std::vector<Launch> launches;
        launches.reserve(flows.size());
        std::vector<std::size_t> lastFound(trace.lanes.size());
        for (const Flow& flow : flows) {
            m_tracks.builder().stopIfCancelled();
            const std::vector<Nanos>& starts = trace.lanes[flow.toTrack].slices.start;
            std::size_t& first = lastFound[flow.toTrack];
            first = lowerBoundNear(starts, first, flow.to - 1);
            const std::size_t before = launches.size();
            std::size_t at = first;
            for (; at < starts.size() && starts[at] <= flow.to + 1; ++at) {
                if (const auto [ops, row] = m_ops[flow.toTrack][at]; ops)
                    launches.push_back({ops, row, flow.fromTrack, flow.from});
            }
            if (!callsHaveIds && launches.size() == before && at > first &&
                m_tracks.deviceOfLane(flow.toTrack)) {
                others.tasks.push_back({flow.toTrack, static_cast<Row>(first)});
                others.starts.emplace_back(flow.fromTrack, flow.from);
            }
        }
        return launches;
    };
    const StringId nodeLaunch = m_tracks.builder().strings().find("Node@launch");
    std::optional<CallIndex> calls;
    const auto indexCalls = [&] {
        calls.emplace(trace, [&](std::uint32_t lane, Row row) {
            return trace.lanes[lane].slices.name[row] == nodeLaunch;
        });
    };
    FlowsToTasks fromFramework;
    FlowsToTasks fromRuntime;
    // The three tasks fill different columns, so they need no lock.
    runSideBySideIf(m_tracks.isLarge(),
                    {[&] { PyTorchCalls(m_tracks, launchesOf(m_flowsOfFramework, fromFramework)).link(); },
                     [&] { linkRuntimeCalls(m_tracks, launchesOf(m_flowsOfRuntime, fromRuntime)); },
                     indexCalls});
    // The runtime's call replaces the framework's where a task has both.
    fromFramework.link(m_tracks);
    fromRuntime.link(m_tracks);

    for (const Candidate& candidate : m_candidates) {
        const auto [ops, row] = m_ops[candidate.slice.track][candidate.slice.row];
        if (!ops)
            continue;
        if (!ops->runtimeCall[row]) {
            if (const auto call = calls->find(trace.lanes[candidate.slice.track].link[candidate.slice.row]))
                ops->runtimeCall.set(row, m_tracks.refTo(call->first, call->second));
        }
        promoteRuntimeCall(*ops, row);
    }
}

std::vector<Step> AscendTrace::iterationsOf(int device) const
{
    const RawTrace& trace = m_tracks.trace();
    const StringPool& strings = m_tracks.builder().strings();
    StepsByModel models;
    for (const std::string_view category : {iterationCategory, std::string_view("FP_BP Time")}) {
        for (const StepMark& mark : trace.stepMarks) {
            if (strings[mark.category] != category ||
                m_tracks.deviceOfLane(mark.lane).value_or(device) != device)
                continue;
            auto& steps =
                models[parseInteger(digitsAfter(trace.threadName(trace.lanes[mark.lane]), "Model ID:"))
                           .value_or(0)];
            if (category == iterationCategory) {
                steps.try_emplace(mark.number, Step{mark.number, mark.range.start, mark.range.length()});
            } else if (const auto step = steps.find(mark.number); step != steps.end()) {
                step->second.forwardStart = mark.range.start - *step->second.start;
                step->second.backwardEnd = mark.range.end - *step->second.start;
            }
        }
    }
    return stepsOfLongestModel(models);
}

void AscendTrace::takeProcessMemory()
{
    for (const RawCounter& raw : m_tracks.trace().counters) {
        Device* device = m_tracks.builder().findDevice(m_tracks.processDevice(raw.pid));
        if (raw.counter.name != "APP/Memory" || !device)
            continue;
        for (std::size_t index = 0; index < raw.counter.time.size(); ++index)
            device->memory.process.add(raw.counter.time[index], raw.counter.value[index] * 1024);
    }
}

void AscendTrace::finish() &&
{
    linkLaunches();
    takeProcessMemory();
    // A "Step Trace" process holds all iterations, so the "Step Trace" lanes of the hardware only repeat them.
    const RawTrace& trace = m_tracks.trace();
    if (trace.hasProcess(isStepProcess)) {
        for (std::uint32_t lane = 0; lane < m_tracks.laneCount(); ++lane) {
            if (isHardwareProcess(trace.process(trace.lanes[lane].pid).name) &&
                trace.threadName(trace.lanes[lane]).starts_with("Step Trace"))
                m_tracks.takeOutLane(lane);
        }
    }
    std::move(m_tracks).finish();
}

extern const TraceDialect ascendDialect{.format = "ascend-trace",
                                        .matches = isAscendTrace,
                                        .import = importLoneAscendTrace,
                                        .arguments = {{"Task Type", ArgumentUse::Detail},
                                                      {"Input Dims", ArgumentUse::Detail},
                                                      {"Input type", ArgumentUse::SecondDetail},
                                                      {"connection_id", ArgumentUse::Link},
                                                      {"Iteration ID", ArgumentUse::StepNumber},
                                                      {"acc_id", ArgumentUse::CounterInstance}},
                                        .nameProcessesOfSample = nameHardwareByTasks};

} // namespace npuscope
