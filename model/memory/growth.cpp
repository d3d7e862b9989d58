#include "memory/growth.h"

#include "memory/allocation_sites.h"
#include "ops/thresholds.h"

#include <set>

namespace npuscope {

namespace {

void sortByKeptBytes(std::vector<GrowingOwner>& owners)
{
    std::ranges::stable_sort(owners, std::greater(), &GrowingOwner::bytes);
}

MemoryGrowth growthInSnapshot(const MemorySnapshot& snapshot, const SnapshotDevice& device)
{
    struct OfLine {
        GrowingOwner survivors;
        std::bitset<3> thirds;
        bool hasFreed = false;
        /// How many allocations outside the forward pass came before its first block.
        std::optional<std::size_t> othersBefore;
        /// Within one forward pass every layer keeps its activations, which is no growth.
        bool outlastsPass = false;
    };
    const auto thirdOf = [&](std::uint32_t event) { return std::uint64_t{event - 1} * 3 / device.eventCount; };
    std::vector<OfLine> lines(snapshot.frames.size());
    std::bitset<3> thirdsWithReleases;
    std::size_t others = 0;
    for (const SnapshotBlock& block : device.blocks) {
        const SnapshotStack& stack = snapshot.stacks[block.stack];
        if (block.until != 0)
            thirdsWithReleases.set(thirdOf(block.until));
        others += stack.phase == MemoryPhase::Forward ? 0 : 1;
        if (stack.frames.empty() || block.from == 0)
            continue;
        OfLine& line = lines[stack.frames.front()];
        line.hasFreed = line.hasFreed || block.until != 0;
        line.thirds.set(thirdOf(block.from));
        line.othersBefore = line.othersBefore.value_or(others);
        line.outlastsPass = others > *line.othersBefore;
        line.survivors.bytes += block.bytes;
        ++line.survivors.count;
    }
    // A history with a long stretch that releases nothing shows a model being built, and no steps.
    MemoryGrowth growth{.isChecked = thirdsWithReleases.all()};
    for (std::size_t frame = 0; growth.isChecked && frame < lines.size(); ++frame) {
        OfLine& line = lines[frame];
        if (line.hasFreed || !line.thirds.all() || !line.outlastsPass)
            continue;
        line.survivors.name.text = withoutFolders(snapshot.frames[frame]);
        growth.owners.push_back(line.survivors);
    }
    sortByKeptBytes(growth.owners);
    return growth;
}

/// Where each steady step starts on the host, and where the last ends. Allocating is the host's act.
std::vector<Nanos> hostEdgesOfSteps(const DeviceFigures& figures)
{
    std::vector<Nanos> edges;
    std::optional<Nanos> end;
    for (const std::size_t index : figures.steps.steady) {
        const Step& step = figures.device->steps[index];
        if (!step.hostMark)
            return {};
        edges.push_back(step.hostMark->start);
        end = step.hostMark->end;
    }
    if (end)
        edges.push_back(*end);
    return edges;
}

std::vector<GrowingOwner> ownersGrowingOver(const MemorySource& source, std::span<const Nanos> edges)
{
    if (!source.records(OwnerKind::Operator))
        return {};
    std::vector<std::size_t> survivors = source.aliveAt(edges.back());
    std::erase_if(survivors, [&](std::size_t index) {
        const HeldMemory held = source.allocation(index);
        return held.from < edges.front() || held.from >= edges.back() || held.until;
    });
    const AllocationSites sites(source, survivors);
    const CallPaths paths = sites.pathsBy(source.lineElseOperator());
    std::map<PlaceName, std::pair<GrowingOwner, std::set<std::ptrdiff_t>>> byName;
    for (std::size_t entry = 0; entry < survivors.size(); ++entry) {
        const PlaceName& name = paths[paths.places[entry].node].name;
        const HeldMemory held = source.allocation(survivors[entry]);
        auto& [owner, steps] = byName[name];
        owner = {name, owner.bytes + held.bytes, owner.count + 1};
        steps.insert(std::ranges::upper_bound(edges, held.from) - edges.begin());
    }
    std::vector<GrowingOwner> owners;
    for (const auto& [name, entry] : byName) {
        if (name.unplaced == Unplaced::No && entry.second.size() + 1 == edges.size())
            owners.push_back(entry.first);
    }
    sortByKeptBytes(owners);
    return owners;
}

MemoryGrowth growthInProfile(const MemorySource& source)
{
    constexpr std::size_t fewestSteps = 3;
    const Counter& curve = source.figures()->device->memory.allocated;
    const std::vector<Nanos> edges = hostEdgesOfSteps(*source.figures());
    std::vector<double> levels;
    for (const Nanos edge : edges) {
        // Nothing is known of the level before the first sample.
        if (const std::optional<double> level = valueAt(curve, edge))
            levels.push_back(*level);
    }
    if (levels.size() < fewestSteps || edges.size() <= fewestSteps)
        return {};
    MemoryGrowth growth{.isChecked = true};
    const double rise = (levels.back() - levels.front()) / static_cast<double>(levels.size() - 1);
    if (std::ranges::adjacent_find(levels, std::greater_equal()) != levels.end() ||
        rise < threshold("memory-growth.bytes_per_step"))
        return growth;
    growth.steps = std::ssize(edges) - 1;
    growth.bytesPerStep = std::llround(rise);
    growth.owners = ownersGrowingOver(source, edges);
    return growth;
}

} // namespace

MemoryGrowth findGrowth(const MemorySource& source)
{
    return source.snapshot() ? growthInSnapshot(*source.snapshot(), *source.snapshotDevice())
                             : growthInProfile(source);
}

bool isLargeGrowth(const MemoryGrowth& growth, const MemorySource& source)
{
    return growth.steps > 0 ||
           (!growth.owners.empty() && static_cast<double>(growth.owners.front().bytes) >=
                                          source.peak().value * threshold("memory-growth.share"));
}

Message describe(const MemoryGrowth& growth)
{
    if (growth.owners.empty())
        return Message("growth.per-step", asBytes(growth.bytesPerStep), growth.steps);
    const GrowingOwner& owner = growth.owners.front();
    return Message("growth.owner", titleOf(owner.name), asBytes(owner.bytes), asCount(owner.count));
}

} // namespace npuscope
