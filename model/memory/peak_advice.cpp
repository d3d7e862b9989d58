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

/// The events at which a snapshot allocates in that phase, in order. A profile has none.
std::vector<Nanos> eventsOfPhase(const MemorySource& source, MemoryPhase phase)
{
    std::vector<Nanos> events;
    if (const SnapshotDevice* device = source.snapshotDevice()) {
        for (const SnapshotBlock& block : device->blocks) {
            if (source.snapshot()->stacks[block.stack].phase == phase)
                events.push_back(block.from);
        }
    }
    return events;
}

/// A snapshot may go on until the job frees everything, so a release alone does not tell a buffer from the
/// optimizer's state.
std::int64_t bytesOfOptimizerBuffers(const MemorySource& source, const MemoryOwners& owners)
{
    const std::vector<Nanos> forward = eventsOfPhase(source, MemoryPhase::Forward);
    return bytesWhere(owners, [&](const AliveAllocation& each) {
        const auto nextPass = std::ranges::upper_bound(forward, each.from);
        return each.phase == MemoryPhase::Optimizer && each.until &&
               (nextPass == forward.end() || *each.until < *nextPass);
    });
}

/// What is never released may be a cache or a leak, unless the recording ends within its forward pass.
std::int64_t bytesOfActivations(const MemorySource& source, const MemoryOwners& owners)
{
    const std::vector<Nanos> backward = eventsOfPhase(source, MemoryPhase::Backward);
    const std::vector<Nanos> optimizer = eventsOfPhase(source, MemoryPhase::Optimizer);
    const Nanos lastUpdate =
        std::max(backward.empty() ? 0 : backward.back(), optimizer.empty() ? 0 : optimizer.back());
    return bytesWhere(owners, [&](const AliveAllocation& each) {
        return each.phase == MemoryPhase::Forward && !each.isTemporary &&
               (each.until || (lastUpdate > 0 && each.from > lastUpdate));
    });
}

} // namespace

std::vector<PeakSign> signsOfPeak(const MemorySource& source, const MemoryOwners& owners)
{
    std::vector<PeakSign> signs;
    const auto addIfLarge = [&](std::string_view name, std::int64_t bytes) {
        const double share = shareOf(bytes, owners.bytes);
        if (share >= threshold("memory-peak.owner_share"))
            signs.push_back(
                {name, Message("peak.sign-" + std::string(name), asBytes(bytes), asShare(share, 0)), bytes});
    };
    if (showsTraining(source)) {
        addIfLarge("activations", bytesOfActivations(source, owners));
        addIfLarge("backward", bytesWhere(owners, [](const AliveAllocation& each) {
                       return each.phase == MemoryPhase::Backward && each.until;
                   }));
        addIfLarge("optimizer", bytesOfOptimizerBuffers(source, owners));
    } else {
        addIfLarge("forward", bytesWhere(owners, [](const AliveAllocation& each) {
                       return each.phase == MemoryPhase::Forward;
                   }));
    }
    addIfLarge("temporaries", bytesWhere(owners, [](const AliveAllocation& each) {
                   return each.isTemporary && each.phase != MemoryPhase::Optimizer;
               }));
    if (const SnapshotDevice* device = source.snapshotDevice();
        device && !device->hasExpandableSegments && device->fragmentedBytes * 2 > device->freeSegmentBytes)
        addIfLarge("fragmented", device->fragmentedBytes);
    std::ranges::stable_sort(signs, std::greater(), &PeakSign::bytes);
    addIfLarge("older", owners.olderBytes * 3 >= owners.bytes ? owners.olderBytes : 0);
    return signs;
}

Message listLargestOwners(const MemoryOwners& owners)
{
    constexpr std::size_t mostNamed = 3;
    constexpr double leastShareNamed = 0.01;
    std::vector<Message> largest;
    for (const MemoryOwner& row : owners.rows) {
        if (largest.size() == mostNamed || shareOf(row.bytes, owners.bytes) < leastShareNamed)
            break;
        const std::int64_t inBackward = bytesWhere(owners, [&](const AliveAllocation& each) {
            return each.owner == row.name && each.phase == MemoryPhase::Backward;
        });
        Message name = titleOf(row.name);
        if (row.name.unplaced != Unplaced::No)
            name = Message(inBackward == row.bytes ? "peak.backward-pass" : "peak.unnamed");
        largest.emplace_back("text.with-aside", name, asBytes(row.bytes));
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

Message describePeakOfSnapshot(const MemorySource& source)
{
    return Message(source.snapshotDevice()->eventCount > 0 ? "peak.of-snapshot" : "peak.without-history",
                   asBytes(std::llround(source.peak().value)));
}

bool goesOnAfterShortage(const SnapshotDevice& device)
{
    return device.shortage && !device.blocks.empty() && device.blocks.back().from > device.shortage->event;
}

std::vector<Message> describeShortage(const MemorySource& source)
{
    const SnapshotDevice* device = source.snapshotDevice();
    if (!device || !device->shortage)
        return {};
    const SnapshotShortage& shortage = *device->shortage;
    const std::vector<std::uint32_t>& frames = source.snapshot()->stacks[shortage.stack].frames;
    const MemoryOwners owners = findOwners(source, OwnerKind::Line, shortage.event);
    std::vector<Message> sentences{
        Message(goesOnAfterShortage(*device) ? "peak.went-on" : "peak.shortage-at", asCount(shortage.event))};
    if (frames.empty())
        sentences.emplace_back("peak.asked", asBytes(shortage.askedBytes), asBytes(shortage.freeBytes));
    else
        sentences.emplace_back("peak.asked-by", asBytes(shortage.askedBytes), asBytes(shortage.freeBytes),
                               withoutFolders(source.snapshot()->frames[frames.front()]));
    sentences.emplace_back("peak.held-then",
                           asBytes(std::llround(valueAt(source.reserved(), shortage.event).value_or(0))),
                           asBytes(owners.bytes));
    if (const Message largest = listLargestOwners(owners); !largest.empty())
        sentences.emplace_back("peak.holders-then", largest);
    return sentences;
}

} // namespace npuscope
