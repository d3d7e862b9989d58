#include "memory/memory_owners.h"

#include "memory/allocation_sites.h"

namespace npuscope {

namespace {

void sortLargestFirst(std::vector<MemoryOwner>& rows)
{
    std::ranges::stable_sort(rows, std::greater(), &MemoryOwner::bytes);
}

/// `summed` has the bytes and the counts of each node's own allocations. Returns the place of each node in the
/// tree.
std::vector<std::uint32_t> layOutOwners(CallTree& tree, const CallPaths& paths, std::vector<TreeNode> summed)
{
    for (auto index = static_cast<CallPaths::Node>(paths.size()); index-- > 0;) {
        TreeNode& node = summed[index];
        node.name = paths[index].name;
        node.time += node.selfTime;
        if (index != CallPaths::root) {
            summed[paths[index].parent].time += node.time;
            summed[paths[index].parent].count += node.count;
        }
    }
    return layOutTree(tree, paths, summed, [&](CallPaths::Node node) { return summed[node].time; });
}

/// Each part's last sample counts. The process less their sum is the rest.
void findComponents(MemoryOwners& owners, const DeviceMemory& memory)
{
    owners.bytes = 0;
    for (const Counter& component : memory.components) {
        const std::int64_t bytes = std::llround(valueAt(component, owners.moment).value_or(0));
        if (bytes > 0)
            owners.rows.push_back(
                {{.text = component.name, .isInferred = component.name == frameworkComponent}, bytes, 1});
        owners.bytes += bytes;
    }
    sortLargestFirst(owners.rows);
    if (const std::int64_t process = std::llround(valueAt(memory.process, owners.moment).value_or(0));
        process > owners.bytes) {
        owners.rows.push_back({{.text = "other-components", .isInferred = true}, process - owners.bytes, 1});
        owners.bytes = process;
    }
    CallPaths paths;
    std::vector<TreeNode> summed(owners.rows.size() + 1);
    for (const MemoryOwner& row : owners.rows)
        summed[paths.child(CallPaths::root, row.name)] = {.count = 1, .selfTime = row.bytes};
    layOutOwners(owners.tree, paths, std::move(summed));
}

void sumRows(MemoryOwners& owners)
{
    std::map<PlaceName, std::size_t> known;
    for (std::size_t index = 0; index < owners.alive.size(); ++index) {
        const AliveAllocation& allocation = owners.alive[index];
        const std::size_t place = owners.by == OwnerKind::Allocation
                                      ? index
                                      : known.try_emplace(allocation.owner, owners.rows.size()).first->second;
        if (place == owners.rows.size())
            owners.rows.push_back({.name = allocation.owner, .largest = index});
        MemoryOwner& row = owners.rows[place];
        row.bytes += allocation.bytes;
        row.temporaryBytes += allocation.isTemporary ? allocation.bytes : 0;
        ++row.count;
        owners.olderBytes -= allocation.bytes;
    }
    sortLargestFirst(owners.rows);
}

} // namespace

MemoryPhase MemoryOwners::phase() const
{
    const auto rank = [](const AliveAllocation& each) {
        return std::pair(each.phase != MemoryPhase::Unknown, each.from);
    };
    return alive.empty() ? MemoryPhase::Unknown : std::ranges::max_element(alive, {}, rank)->phase;
}

MemoryOwners findOwners(const MemorySource& source, OwnerKind by, std::optional<Nanos> moment)
{
    constexpr Nanos shortestHeld = 1'000'000;
    const CounterPeak sample =
        moment ? CounterPeak{*moment, valueAt(source.curve(), *moment).value_or(0)} : source.peak();
    MemoryOwners owners{.by = by, .moment = sample.time, .bytes = std::llround(sample.value)};
    if (by == OwnerKind::Component) {
        findComponents(owners, source.figures()->device->memory);
        return owners;
    }
    std::vector<std::size_t> alive = source.aliveAt(sample.time);
    std::ranges::stable_sort(alive, std::greater(),
                             [&](std::size_t index) { return source.allocation(index).bytes; });
    const AllocationSites sites(source, std::move(alive));
    const OwnerKind kind = by == OwnerKind::Allocation ? source.ownerKinds().front() : by;
    CallPaths paths = sites.pathsBy(kind);
    for (std::size_t entry = 0; entry < sites.allocations().size(); ++entry) {
        const HeldMemory held = source.allocation(sites.allocations()[entry]);
        CallPaths::Node node = paths.places[entry].node;
        const bool isTemporary = source.figures() && held.until && *held.until - held.from < shortestHeld;
        owners.alive.push_back(
            {held, paths[node].name, sites.phases()[entry], sites.ops()[entry], isTemporary});
        if (source.figures() && kind != OwnerKind::Operator)
            node = paths.child(node, sites.opNameOf(entry));
        owners.alive.back().node = node;
    }
    owners.olderBytes = owners.bytes;
    if (source.figures() && !source.records(OwnerKind::Allocation))
        owners.olderName = {.text = "unknown-owner", .isInferred = true};
    sumRows(owners);

    const CallPaths::Node older = paths.child(CallPaths::root, owners.olderName);
    std::vector<TreeNode> summed(paths.size());
    if (owners.olderBytes > 0)
        summed[older] = {.count = 1, .selfTime = owners.olderBytes};
    for (const AliveAllocation& allocation : owners.alive) {
        summed[allocation.node].selfTime += allocation.bytes;
        ++summed[allocation.node].count;
    }
    const std::vector<std::uint32_t> placeOfNode = layOutOwners(owners.tree, paths, std::move(summed));
    for (AliveAllocation& allocation : owners.alive)
        allocation.node = placeOfNode[allocation.node];
    return owners;
}

std::vector<OwnerDifference> subtractOwners(const MemoryOwners& base, const MemoryOwners& other)
{
    std::map<PlaceName, std::array<std::int64_t, 2>> byName;
    for (const std::size_t side : {0, 1}) {
        const MemoryOwners& owners = side == 0 ? base : other;
        for (const MemoryOwner& row : owners.rows)
            byName[row.name][side] += row.bytes;
        if (owners.by != OwnerKind::Component)
            byName[{.unplaced = Unplaced::BeforeCapture}][side] = owners.olderBytes;
    }
    std::vector<OwnerDifference> rows;
    rows.reserve(byName.size());
    for (const auto& [name, bytes] : byName)
        rows.push_back({name, bytes});
    std::ranges::stable_sort(rows, std::greater(), [](const OwnerDifference& row) {
        return std::pair(std::abs(row.delta()), row.bytes[0]);
    });
    return rows;
}

} // namespace npuscope
