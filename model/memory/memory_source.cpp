#include "memory/memory_source.h"

#include "layers/call_paths.h"

namespace npuscope {

namespace {

std::vector<OwnerKind> ownerKindsOfProfile(const DeviceFigures& figures)
{
    const DeviceMemory& memory = figures.device->memory;
    std::vector<OwnerKind> kinds;
    if (!memory.allocations.empty() && !memory.peakIsOfProcess()) {
        const std::vector<PathKind> paths = availablePathKinds(figures);
        const auto has = [&](PathKind kind) { return std::ranges::count(paths, kind) > 0; };
        const bool hasLaunches = figures.device->ops.launch.recorded();
        kinds.push_back(OwnerKind::Operator);
        if (has(PathKind::Module))
            kinds.push_back(OwnerKind::Module);
        if (has(PathKind::Stack))
            kinds.push_back(OwnerKind::Line);
        if (has(PathKind::Layer) && hasLaunches)
            kinds.push_back(OwnerKind::Layer);
        if (hasLaunches ? figures.device->framework == Framework::PyTorch : has(PathKind::Layer))
            kinds.push_back(OwnerKind::Phase);
        kinds.push_back(OwnerKind::Allocation);
    }
    if (!memory.components.empty())
        kinds.push_back(OwnerKind::Component);
    return kinds;
}

} // namespace

std::string_view keyOf(OwnerKind kind)
{
    constexpr std::array<std::string_view, allOwnerKinds.size()> keys{
        "op", "module", "line", "layer", "phase", "component", "allocation"};
    return keys[static_cast<std::size_t>(kind)];
}

std::string_view MemorySource::measure() const
{
    if (m_device)
        return "requested";
    return m_figures->device->memory.peakIsOfProcess() ? "process" : "allocated";
}

const Counter& MemorySource::curve() const
{
    if (m_device)
        return m_device->requested;
    const DeviceMemory& memory = m_figures->device->memory;
    return memory.peakIsOfProcess() ? memory.process : memory.allocated;
}

std::size_t MemorySource::allocationCount() const
{
    return m_device ? m_device->blocks.size() : m_figures->device->memory.allocations.size();
}

HeldMemory MemorySource::allocation(std::size_t index) const
{
    if (m_device) {
        const SnapshotBlock& block = m_device->blocks[index];
        return {block.bytes, block.from, block.until == 0 ? std::nullopt : std::optional<Nanos>(block.until)};
    }
    const Allocation& allocation = m_figures->device->memory.allocations[index];
    return {allocation.bytes, allocation.from, allocation.until};
}

std::vector<std::size_t> MemorySource::aliveAt(Nanos moment) const
{
    std::vector<std::size_t> alive;
    for (std::size_t index = 0; index < allocationCount(); ++index) {
        if (allocation(index).isAliveAt(moment))
            alive.push_back(index);
    }
    return alive;
}

std::vector<OwnerKind> MemorySource::ownerKinds() const
{
    if (m_figures)
        return ownerKindsOfProfile(*m_figures);
    return {OwnerKind::Line, OwnerKind::Phase, OwnerKind::Allocation};
}

bool hasMemoryCurve(const DeviceFigures& figures)
{
    const DeviceMemory& memory = figures.device->memory;
    return !memory.allocated.time.empty() || !memory.process.time.empty();
}

std::vector<MemorySource> sourcesOfSnapshots(const Attachments& attachments)
{
    std::vector<std::pair<std::pair<bool, double>, MemorySource>> ranked;
    for (const auto& snapshot : attachments.snapshots) {
        for (const SnapshotDevice& device : snapshot->devices) {
            const MemorySource source(*snapshot, device);
            ranked.emplace_back(std::pair(device.shortage.has_value(), source.peak().value), source);
        }
    }
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<MemorySource> sources;
    sources.reserve(ranked.size());
    for (const auto& [rank, source] : ranked)
        sources.push_back(source);
    return sources;
}

} // namespace npuscope
