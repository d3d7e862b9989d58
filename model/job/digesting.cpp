#include "job/digesting.h"

#include "job/rank_summary.h"

#include <map>
#include <tuple>

namespace npuscope {

namespace {

void addAmount(std::optional<std::int64_t>& sum, std::optional<std::int64_t> amount)
{
    if (amount)
        sum = std::min(sum.value_or(0) + *amount, latestTime);
}

/// Sums the typical collectives that are not sampled, and points the waits at what is left.
void sumLeftOut(const RankSummary& summary, StringPool& strings, Digest& digest)
{
    // Only calls that count alike towards the rates of their group are summed.
    using Likeness = std::tuple<std::uint32_t, CollectiveKind, bool, bool, bool, bool, bool>;
    std::map<Likeness, std::size_t> known;
    const auto sampled =
        static_cast<Row>(std::ranges::count(summary.collectives, true, &CollectiveRecord::isSampled));
    std::vector<Row> newIndex;
    for (Row kept = 0; const CollectiveRecord& call : summary.collectives) {
        if (call.isSampled) {
            newIndex.push_back(kept++);
            continue;
        }
        if (!call.isTypical) {
            newIndex.push_back(0);
            continue;
        }
        const auto [entry, isNew] =
            known.try_emplace({call.group, call.kind, call.bytes.has_value(), call.movedBytes.has_value(),
                               call.transit.has_value(), call.transit == 0, call.linkTime.has_value()},
                              digest.leftOut.size());
        if (isNew)
            digest.leftOut.push_back({strings.intern(summary.groupNames[call.group]), call.kind});
        CollectiveSum& sum = digest.leftOut[entry->second];
        sum.count += call.count;
        sum.duration = std::min(sum.duration + call.duration, longestDuration);
        addAmount(sum.bytes, call.bytes);
        addAmount(sum.movedBytes, call.movedBytes);
        addAmount(sum.transit, call.transit);
        addAmount(sum.linkTime, call.linkTime);
        newIndex.push_back(sampled + static_cast<Row>(entry->second));
    }
    for (PeerWait& wait : digest.waits)
        wait.op = newIndex[wait.op];
}

Device digestOfDevice(const DeviceRef& whole, StringPool& strings, const Progress& progress)
{
    const RankPtr summary = summariseRank(DeviceFigures(whole, progress), {});
    Device device;
    static_cast<DeviceFacts&>(device) = *whole.device;
    const auto copied = [&](StringId id) { return strings.intern(whole.text(id)); };
    const OpTable& ops = whole->ops;
    for (std::size_t index = 0; Collective collective : whole->collectives) {
        if (index == summary->collectives.size() || !summary->collectives[index++].isSampled)
            continue;
        const Row row = collective.op;
        collective.op =
            device.ops.append({.start = ops.isTimed(row) ? std::optional(ops.start[row]) : std::nullopt,
                               .duration = ops.duration[row],
                               .name = copied(ops.name[row]),
                               .type = copied(ops.type[row]),
                               .unit = Unit::Communication});
        collective.group = copied(collective.group);
        device.collectives.push_back(collective);
    }
    device.links = whole->links;
    device.reportedSteps = whole->reportedSteps;
    device.memory.peakBytes = whole->memory.peakBytes;
    device.memory.capacityBytes = whole->memory.capacityBytes;
    device.digest = Digest{*summary};
    sumLeftOut(*summary, strings, *device.digest);
    if (summary->split)
        std::ranges::copy(summary->typicalParts.value_or(Parts()).time,
                          std::back_inserter(device.digest->typicalParts));
    return device;
}

} // namespace

NewCapture digestOf(const CapturePtr& whole, const Progress& progress)
{
    const auto digest = std::make_shared<Capture>();
    static_cast<CaptureFacts&>(*digest) = *whole;
    digest->omitsOps = true;
    addNote(*digest, Message("note.digest"));
    for (const Device& device : whole->devices)
        digest->devices.push_back(digestOfDevice({whole, &device}, digest->strings, progress));
    if (std::ranges::any_of(digest->devices,
                            [](const Device& device) { return !device.digest->leftOut.empty(); }))
        digest->notes.emplace_back("note.digest-thinned");
    std::erase_if(digest->groups, [&](const ProcessGroup& group) {
        return group.purpose == GroupPurpose::Other && digest->strings.find(group.name) == StringId::None;
    });
    return digest;
}

} // namespace npuscope
