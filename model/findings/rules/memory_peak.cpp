#include "base/statistics.h"
#include "findings/rule.h"
#include "logs/crash.h"
#include "memory/memory_use.h"
#include "ops/thresholds.h"

#include <cmath>

namespace npuscope {

namespace {

/// There is no finding below the limit. A figure above the capacity is no peak, but a sign that something else
/// was measured.
std::optional<Finding> judgeMemory(std::int64_t bytes, std::int64_t capacity, const Message& what)
{
    const auto mebibytes = [](std::int64_t size) { return joined(" ", {asCount(size >> 20), asText("MiB")}); };
    if (bytes > capacity) {
        return Finding{.title = Message("peak.impossible", what, mebibytes(bytes), mebibytes(capacity)),
                       .evidence = {Message("peak.why-impossible")},
                       .advice = {Message("peak.measure-again")},
                       .adviceIsComplete = true,
                       .severity = Severity::Low,
                       .topic = Topic::Memory};
    }
    if (shareOf(bytes, capacity) < threshold("memory-peak.share"))
        return std::nullopt;
    return Finding{.title = Message("peak.title", what, asBytes(bytes), asShare(shareOf(bytes, capacity), 0),
                                    asBytes(capacity)),
                   .severity = Severity::Medium,
                   .topic = Topic::Memory};
}

std::optional<Finding> memoryInProfile(const DeviceRef& device)
{
    const DeviceMemory& memory = device->memory;
    for (const auto& [curve, id] : {std::pair(&memory.allocated, "peak.allocated"),
                                    {&memory.reserved, "peak.reserved"},
                                    {&memory.process, "peak.process"}}) {
        const std::optional<CounterPeak> peak = peakOf(*curve);
        if (!peak)
            continue;
        std::optional<Finding> finding =
            judgeMemory(std::llround(peak->value), *memory.capacityBytes, Message(id));
        if (!finding)
            continue;
        const std::vector<Allocation> live = liveAt(memory, peak->time).allocations;
        std::vector<Message> holders;
        for (const Allocation& allocation : firstOf(live))
            holders.emplace_back("text.with-aside", device.text(allocation.owner), asBytes(allocation.bytes));
        finding->evidence.emplace_back(
            "peak.when", asDuration(peak->time - device.capture->extent.value_or(TimeRange{}).start));
        if (!holders.empty())
            finding->evidence.emplace_back("peak.holders", listOf(holders));
        if (const auto reserved = valueAt(memory.reserved, peak->time),
            allocated = valueAt(memory.allocated, peak->time);
            reserved && allocated && *reserved > *allocated * threshold("memory-peak.reserved_ratio")) {
            finding->evidence.emplace_back("peak.fragmented", asBytes(std::llround(*reserved)),
                                           asBytes(std::llround(*allocated)));
            finding->see("cached");
        }
        return finding;
    }
    return std::nullopt;
}

std::optional<Finding> memoryInSamples(const MonitoredDevice& device, bool& checked)
{
    const auto shareIn = [](const MonitorSample& sample) {
        if (sample.memoryBytes && sample.capacityBytes > 0)
            return shareOf(*sample.memoryBytes, *sample.capacityBytes);
        return sample.memoryPercent.value_or(-100) / 100;
    };
    const auto fullest = std::ranges::max_element(device.samples, {}, shareIn);
    if (fullest == device.samples.end() || shareIn(*fullest) < 0)
        return std::nullopt;
    checked = true;
    const Message what = Message("peak.device", device.name);
    std::optional<Finding> finding;
    if (fullest->memoryBytes && fullest->capacityBytes > 0)
        finding = judgeMemory(*fullest->memoryBytes, *fullest->capacityBytes, what);
    else if (shareIn(*fullest) >= threshold("memory-peak.share"))
        finding = Finding{.title = Message("peak.percent", what, asShare(shareIn(*fullest), 0)),
                          .severity = Severity::Medium,
                          .topic = Topic::Memory};
    if (finding && !finding->adviceIsComplete)
        finding->evidence.emplace_back("peak.sampled", fullest - device.samples.begin() + 1);
    return finding;
}

Outcome memoryOfDevice(const OpEvidence& evidence)
{
    const DeviceRef& device = evidence.window.device();
    if (!device->memory.peakBytes || device->memory.capacityBytes.value_or(0) <= 0)
        return Outcome::notChecked();
    return {true, memoryInProfile(device)};
}

Outcome memoryPeak(const Evidence& evidence)
{
    if (const std::vector<const LogMessage*> failed = evidence.messages(MessageKind::OutOfMemory);
        !failed.empty()) {
        const Crash crash = explainCrash(*evidence.log, failed.front()->firstLine - 1);
        if (crash.isOfMemory)
            return Finding{.title = Message("peak.ran-out"),
                           .evidence = {quote(*failed.front())},
                           .advice = crash.remedies,
                           .adviceIsComplete = true,
                           .severity = Severity::High,
                           .line = failed.front()->firstLine};
    }
    if (evidence.ofOps.finding)
        return evidence.ofOps;
    bool checked = evidence.ofOps.checked;
    for (const auto& monitor : evidence.run.attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices) {
            if (std::optional<Finding> found = memoryInSamples(device, checked))
                return *found;
        }
    }
    return Outcome::fineIf(checked);
}

} // namespace

extern const Rule memoryPeakRule{.id = "memory-peak", .checkOps = memoryOfDevice, .checkRun = memoryPeak};

} // namespace npuscope
