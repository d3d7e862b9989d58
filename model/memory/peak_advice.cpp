#include "memory/peak_advice.h"

#include "base/statistics.h"
#include "layers/layer_map.h"
#include "memory/allocation_sites.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

bool showsTraining(const MemorySource& source)
{
    if (const MemorySnapshot* snapshot = source.snapshot())
        return std::ranges::any_of(
            snapshot->stacks, [](const SnapshotStack& stack) { return stack.phase > MemoryPhase::Forward; });
    const DeviceFigures& figures = *source.figures();
    const std::vector<Pass>& passes = layersOf(figures).passes;
    return figures.host.has(SliceRole::Backward) ||
           std::ranges::count(passes, Phase::Backward, &Pass::phase) > 0;
}

template <class Test>
std::int64_t bytesWhere(const MemoryOwners& owners, const Test& test)
{
    std::int64_t sum = 0;
    for (const AliveAllocation& allocation : owners.alive)
        sum += test(allocation) ? allocation.bytes : 0;
    return sum;
}

} // namespace

std::vector<PeakSign> signsOfPeak(const MemorySource& source, const MemoryOwners& owners)
{
    std::vector<PeakSign> signs;
    const auto addIfLarge = [&](std::string_view name, std::string_view remedy, std::int64_t bytes) {
        const double share = shareOf(bytes, owners.bytes);
        if (share >= threshold("memory-peak.owner_share"))
            signs.push_back({name, remedy,
                             Message("peak.sign-" + std::string(name), asBytes(bytes), asShare(share, 0)),
                             bytes});
    };
    // What is never released may be a weight, a state or a leak, and no remedy here fits those.
    const auto isReleasedOf = [](MemoryPhase phase) {
        return [phase](const AliveAllocation& each) { return each.phase == phase && each.until; };
    };
    if (showsTraining(source)) {
        addIfLarge("activations", "recompute", bytesWhere(owners, [&](const AliveAllocation& each) {
                       return isReleasedOf(MemoryPhase::Forward)(each) && !each.isTemporary;
                   }));
        addIfLarge("backward", "smaller-batch-or-shard",
                   bytesWhere(owners, isReleasedOf(MemoryPhase::Backward)));
        addIfLarge("optimizer", "leaner-optimizer", bytesWhere(owners, isReleasedOf(MemoryPhase::Optimizer)));
    } else {
        addIfLarge("forward", "smaller-batch", owners.bytesOf(MemoryPhase::Forward));
    }
    addIfLarge("temporaries", "split-large-op", bytesWhere(owners, [](const AliveAllocation& each) {
                   return each.isTemporary && each.phase != MemoryPhase::Optimizer;
               }));
    if (const SnapshotDevice* device = source.snapshotDevice();
        device && !device->hasExpandableSegments && device->fragmentedBytes * 2 > device->freeSegmentBytes)
        addIfLarge("fragmented", "expandable-segments", device->fragmentedBytes);
    std::ranges::stable_sort(signs, std::greater(), &PeakSign::bytes);
    addIfLarge("older", "snapshot-from-start", owners.olderBytes * 3 >= owners.bytes ? owners.olderBytes : 0);
    return signs;
}

Message listLargestOwners(const MemoryOwners& owners)
{
    constexpr std::size_t mostNamed = 3;
    std::vector<Message> largest;
    for (const MemoryOwner& row : owners.rows) {
        if (row.name.unplaced == Unplaced::No && largest.size() < mostNamed)
            largest.emplace_back("text.with-aside", titleOf(row.name), asBytes(row.bytes));
    }
    return largest.empty() ? Message() : listOf(largest);
}

std::vector<Message> describeUnusedMemory(const MemorySource& source, const MemoryOwners& owners)
{
    if (const SnapshotDevice* device = source.snapshotDevice()) {
        std::vector<Message> sentences{
            Message("peak.at-end", asBytes(device->reservedBytes), asBytes(device->freeSegmentBytes),
                    asBytes(device->fragmentedBytes), asBytes(device->largestFreeBlock))};
        if (device->hasExpandableSegments && device->fragmentedBytes > 0)
            sentences.emplace_back("peak.expandable");
        return sentences;
    }
    const std::optional<double> reserved = valueAt(source.reserved(), owners.moment);
    if (reserved > static_cast<double>(owners.bytes) * threshold("memory-peak.reserved_ratio"))
        return {Message("peak.fragmented", asBytes(std::llround(*reserved)), asBytes(owners.bytes))};
    return {};
}

std::vector<Message> describeShortage(const MemorySource& source)
{
    const SnapshotDevice* device = source.snapshotDevice();
    if (!device || !device->shortage)
        return {};
    const SnapshotShortage& shortage = *device->shortage;
    const std::vector<std::uint32_t>& frames = source.snapshot()->stacks[shortage.stack].frames;
    const MemoryOwners owners = findOwners(source, OwnerKind::Line, shortage.event);
    std::vector<Message> sentences;
    if (frames.empty())
        sentences.emplace_back("peak.asked", asBytes(shortage.askedBytes), asBytes(shortage.freeBytes));
    else
        sentences.emplace_back("peak.asked-by", asBytes(shortage.askedBytes), asBytes(shortage.freeBytes),
                               withoutFolders(source.snapshot()->frames[frames.front()]));
    sentences.emplace_back("peak.held-then",
                           asBytes(std::llround(valueAt(source.reserved(), shortage.event).value_or(0))),
                           asBytes(owners.bytes));
    if (const Message largest = listLargestOwners(owners); !largest.empty())
        sentences.emplace_back("peak.holders", largest);
    return sentences;
}

} // namespace npuscope
