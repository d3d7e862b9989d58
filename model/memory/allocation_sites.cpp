#include "memory/allocation_sites.h"

#include "layers/layer_map.h"
#include "ops/names.h"

#include <ranges>

namespace npuscope {

namespace {

/// The innermost host call with that name that holds `time`.
SliceRef callNamed(const Capture& capture, std::span<const std::uint32_t> threads, StringId name, Nanos time)
{
    for (const std::uint32_t track : threads) {
        const SliceTable& slices = capture.tracks[track].slices;
        for (std::optional<Row> row = slices.innermostAt(time); row; row = slices.parentOf(*row)) {
            if (slices.name[*row] == name)
                return {track, *row};
        }
    }
    return {};
}

/// The starts of the ops before which the device was idle for so long that it must have waited for the host.
std::vector<Nanos> endsOfWaitsForHost(const DeviceFigures& figures)
{
    constexpr Nanos longerThanGapOfQueuedOps = 50'000;
    std::vector<Nanos> ends;
    std::optional<Nanos> lastEnd;
    for (const TimeRange busy : figures.activity.busy().pieces()) {
        if (!lastEnd || busy.start - *lastEnd >= longerThanGapOfQueuedOps)
            ends.push_back(busy.start);
        lastEnd = busy.end;
    }
    return ends;
}

MemoryPhase memoryPhaseOf(PhasedPart part)
{
    if (part.phase)
        return part.phase == Phase::Forward ? MemoryPhase::Forward : MemoryPhase::Backward;
    return part.part == LayerPart::Optimizer ? MemoryPhase::Optimizer : MemoryPhase::Unknown;
}

} // namespace

AllocationSites::AllocationSites(const MemorySource& source, std::vector<std::size_t> allocations)
    : m_source(source), m_allocations(std::move(allocations)), m_calls(m_allocations.size()),
      m_phases(m_allocations.size()), m_ops(m_allocations.size())
{
    if (const MemorySnapshot* snapshot = source.snapshot()) {
        for (std::size_t entry = 0; entry < m_allocations.size(); ++entry)
            m_phases[entry] =
                snapshot->stacks[source.snapshotDevice()->blocks[m_allocations[entry]].stack].phase;
    } else if (source.figures()->device->ops.launch.recorded()) {
        findCalls();
        findOps();
        findPhasesOfCalls();
    } else {
        findPhasesByTime();
    }
}

void AllocationSites::findCalls()
{
    const DeviceFigures& figures = *m_source.figures();
    const Capture& capture = *figures.device.capture;
    std::vector<std::size_t> unplaced;
    std::optional<TimeRange> ofUnplaced;
    for (std::size_t entry = 0; entry < m_allocations.size(); ++entry) {
        const Allocation& allocation = figures.device->memory.allocations[m_allocations[entry]];
        m_calls[entry] = callNamed(capture, figures.host.threads, allocation.owner, allocation.from);
        if (!m_calls[entry]) {
            const TimeRange moment{allocation.from, allocation.from + 1};
            ofUnplaced = ofUnplaced.value_or(moment).hull(moment);
            unplaced.push_back(entry);
        }
    }
    if (!ofUnplaced)
        return;
    // The graph engine allocates on the thread that empties the launch queue, for the call that filled it.
    std::vector<Edge> queue = queueEdgesOf(capture, *ofUnplaced);
    const auto startOf = [&](const Edge& edge) { return capture.rangeOf(edge.to.asSlice()).start; };
    std::ranges::sort(queue, {}, startOf);
    for (const std::size_t entry : unplaced) {
        const Nanos time = m_source.allocation(m_allocations[entry]).from;
        const auto after = std::ranges::upper_bound(queue, time, {}, startOf);
        if (after != queue.begin() && capture.rangeOf(std::prev(after)->to.asSlice()).contains(time))
            m_calls[entry] = std::prev(after)->from.asSlice();
    }
}

void AllocationSites::findOps()
{
    constexpr std::size_t mostEdgesTried = 16;
    const DeviceRef& device = m_source.figures()->device;
    const EdgeTable& launches = launchEdgesOf(*device.capture);
    for (std::size_t entry = 0; entry < m_calls.size(); ++entry) {
        const SliceRef call = m_calls[entry];
        if (!call)
            continue;
        const std::span edges = launches.leaving(
            EventId::ofSlice(call), EventId::ofSlice({call.track, std::numeric_limits<Row>::max()}));
        for (const Edge& edge : edges.first(std::min(edges.size(), mostEdgesTried))) {
            if (edge.to.isOp && edge.to.owner == device->id) {
                m_ops[entry] = edge.to.row;
                break;
            }
        }
    }
}

void AllocationSites::findPhasesOfCalls()
{
    const DeviceFigures& figures = *m_source.figures();
    const Capture& capture = *figures.device.capture;
    if (figures.device->framework != Framework::PyTorch)
        return;
    for (std::size_t entry = 0; entry < m_calls.size(); ++entry) {
        const SliceRef call = m_calls[entry];
        if (!call)
            continue;
        const SliceTable& slices = capture.tracks[call.track].slices;
        const bool isOfOptimizer = m_ops[entry] && !layersOf(figures).empty() &&
                                   layersOf(figures).partOfOp[*m_ops[entry]] == LayerPart::Optimizer;
        if (slices.innermostWith(SliceRole::Backward, call.row))
            m_phases[entry] = MemoryPhase::Backward;
        else if (isOfOptimizer || slices.innermostWith(SliceRole::Optimizer, call.row))
            m_phases[entry] = MemoryPhase::Optimizer;
        else
            m_phases[entry] = MemoryPhase::Forward;
    }
}

/// Without host calls, all that is known is that the op starts after its allocation, and no later than the
/// device next waits for the host. The phase is known if the ops of that whole stretch are in one pass, or all
/// the optimizer's.
void AllocationSites::findPhasesByTime()
{
    const DeviceFigures& figures = *m_source.figures();
    const LayerMap& map = layersOf(figures);
    if (map.empty() || !figures.has(Capability::Timeline))
        return;
    const OpTable& ops = figures.device->ops;
    const std::vector<Nanos> endsOfWaits = endsOfWaitsForHost(figures);
    const auto passOf = [&](Row op) { return map.layerOf(op) ? map.layerOf(op)->pass : LayerMap::noLayer; };
    for (std::size_t entry = 0; entry < m_allocations.size(); ++entry) {
        const Nanos time = m_source.allocation(m_allocations[entry]).from;
        const auto next = std::ranges::lower_bound(endsOfWaits, time);
        const Row first = ops.firstFrom(time);
        const Row last = next == endsOfWaits.end() ? ops.timedCount() - 1 : ops.firstFrom(*next);
        if (first > last)
            continue;
        const MemoryPhase phase = memoryPhaseOf(map.phasedPartOf(first));
        const bool isOneOptimizerStep = std::ranges::upper_bound(map.passes, first, {}, &Pass::first) ==
                                        std::ranges::upper_bound(map.passes, last, {}, &Pass::first);
        if (passOf(first) == passOf(last) && phase == memoryPhaseOf(map.phasedPartOf(last)) &&
            (phase != MemoryPhase::Optimizer || isOneOptimizerStep))
            m_phases[entry] = phase;
    }
}

PlaceName AllocationSites::opNameOf(std::size_t entry) const
{
    const DeviceFigures* figures = m_source.figures();
    const StringId owner =
        figures ? figures->device->memory.allocations[m_allocations[entry]].owner : StringId::None;
    if (owner == StringId::None)
        return {.unplaced = Unplaced::NoOp};
    return {std::string(figures->device.text(owner))};
}

CallPaths AllocationSites::pathsOfCalls(PathKind kind) const
{
    const CallPaths recorded = placeCalls(*m_source.figures()->device.capture, kind, m_calls);
    CallPaths paths;
    std::vector<CallPaths::Node> moved(recorded.size(), CallPaths::root);
    for (CallPaths::Node node = 1; node < recorded.size(); ++node) {
        const std::string& name = recorded[node].name.text;
        moved[node] =
            paths.child(moved[recorded[node].parent],
                        {kind == PathKind::Module ? foldedName(name) : std::string(withoutFolders(name))});
    }
    const Unplaced outside = kind == PathKind::Module ? Unplaced::OutsideModules : Unplaced::OutsideFrames;
    for (const CallPaths::Place place : recorded.places) {
        if (place.node != CallPaths::root)
            paths.places.push_back({moved[place.node]});
        else
            paths.places.push_back(
                {paths.child(CallPaths::root, {.unplaced = place.isBackward ? Unplaced::Backward : outside})});
    }
    return paths;
}

CallPaths AllocationSites::pathsOfStacks() const
{
    const MemorySnapshot& snapshot = *m_source.snapshot();
    CallPaths paths;
    std::vector<CallPaths::Node> ofStack(snapshot.stacks.size(), CallPaths::root);
    for (const std::size_t allocation : m_allocations) {
        const std::uint32_t stack = m_source.snapshotDevice()->blocks[allocation].stack;
        CallPaths::Node& node = ofStack[stack];
        if (node == CallPaths::root) {
            for (const std::uint32_t frame : std::views::reverse(snapshot.stacks[stack].frames))
                node = paths.child(node, {std::string(withoutFolders(snapshot.frames[frame]))});
        }
        if (node == CallPaths::root)
            node = paths.child(node, {.unplaced = Unplaced::OutsideFrames});
        paths.places.push_back({node});
    }
    return paths;
}

CallPaths AllocationSites::pathsBy(OwnerKind kind) const
{
    if (kind == OwnerKind::Line)
        return m_source.snapshot() ? pathsOfStacks() : pathsOfCalls(PathKind::Stack);
    if (kind == OwnerKind::Module)
        return pathsOfCalls(PathKind::Module);
    const bool hasPhases = std::ranges::count(m_phases, MemoryPhase::Unknown) < std::ssize(m_phases);
    CallPaths paths;
    for (std::size_t entry = 0; entry < m_allocations.size(); ++entry) {
        CallPaths::Node node = CallPaths::root;
        if (kind == OwnerKind::Layer && m_ops[entry])
            node = paths.child(node, {.text = keyOf(layersOf(*m_source.figures()).phasedPartOf(*m_ops[entry])),
                                      .isInferred = true});
        else if (kind == OwnerKind::Layer)
            node = paths.child(node, {.unplaced = Unplaced::NoLaunch});
        else if (kind == OwnerKind::Phase || hasPhases)
            node = paths.child(node, nameOfPhase(m_phases[entry]));
        paths.places.push_back({kind == OwnerKind::Operator ? paths.child(node, opNameOf(entry)) : node});
    }
    return paths;
}

PlaceName nameOfPhase(MemoryPhase phase)
{
    switch (phase) {
    case MemoryPhase::Forward: return {.text = "forward", .isInferred = true};
    case MemoryPhase::Backward: return {.text = "backward", .isInferred = true};
    case MemoryPhase::Optimizer: return {.text = "optimizer", .isInferred = true};
    case MemoryPhase::Unknown: break;
    }
    return {.unplaced = Unplaced::NoPhase};
}

std::string_view withoutFolders(std::string_view frame)
{
    const std::size_t slash = frame.substr(0, frame.rfind("): ")).find_last_of("/\\");
    return slash == std::string_view::npos ? frame : frame.substr(slash + 1);
}

} // namespace npuscope
