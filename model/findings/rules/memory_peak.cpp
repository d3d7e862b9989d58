#include "base/statistics.h"
#include "base/strings.h"
#include "findings/rule.h"
#include "logs/crash.h"
#include "memory/peak_advice.h"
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

/// Adds who holds the memory at that moment, and the signs that the remedies go by.
void addOwners(Finding& finding, const MemorySource& source, std::optional<Nanos> moment)
{
    const std::vector<OwnerKind> kinds = source.ownerKinds();
    const OwnerKind kind = source.lineElseOperator();
    const MemoryOwners owners = findOwners(source, kind, moment);
    if (const Message largest = listLargestOwners(owners); !largest.empty() && !(source.snapshot() && moment))
        finding.evidence.emplace_back("peak.holders", largest);
    const std::vector<Message> unused =
        source.measure() == "process" ? std::vector<Message>() : describeUnusedMemory(source, owners);
    finding.evidence.insert(finding.evidence.end(), unused.begin(), unused.end());
    if (source.figures() && !unused.empty())
        finding.see("cached");
    if (kinds.empty() || kinds.front() == OwnerKind::Component)
        return;
    for (const PeakSign& sign : signsOfPeak(source, owners)) {
        finding.see(std::string(sign.name)).because = sign.because;
        if (sign.name != "older")
            finding.see("owners");
    }
}

/// Whoever takes a snapshot asks about memory, so its peak is reported however low it is.
Finding memoryInSnapshot(const MemorySource& source)
{
    const std::optional<SnapshotShortage>& shortage = source.snapshotDevice()->shortage;
    Finding finding{.title = describePeakOfSnapshot(source), .topic = Topic::Memory};
    if (shortage) {
        finding.title = Message("peak.ran-out");
        finding.evidence = describeShortage(source);
        finding.severity = goesOnAfterShortage(*source.snapshotDevice()) ? Severity::Medium : Severity::High;
    } else {
        // Nothing shows that memory is short, so the remedies that fit any peak are left out.
        finding.see("owners");
    }
    addOwners(finding, source, shortage ? std::optional<Nanos>(shortage->event) : std::nullopt);
    return finding;
}

std::optional<Finding> memoryInProfile(const DeviceFigures& figures)
{
    const DeviceRef& device = figures.device;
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
        finding->evidence.emplace_back(
            "peak.when", asDuration(peak->time - device.capture->extent.value_or(TimeRange{}).start));
        if (!finding->adviceIsComplete && hasMemoryCurve(figures))
            addOwners(*finding, MemorySource(figures), peak->time);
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
    return {true, memoryInProfile(evidence.window.figures())};
}

std::optional<Finding> memoryInLog(const Evidence& evidence, std::span<const MemorySource> snapshots)
{
    constexpr double mostDeviation = 0.1;
    if (!evidence.log || !evidence.log->failure)
        return std::nullopt;
    const Crash crash = explainCrash(*evidence.log->failure);
    if (!crash.isOfMemory)
        return std::nullopt;
    // The finding on the crash has the line and the remedies.
    Finding finding{.title = Message("peak.at-crash"),
                    .evidence = {Message("peak.see-crash", crash.cause.line)},
                    .adviceIsComplete = true,
                    .severity = Severity::High,
                    .line = crash.cause.line};
    if (const std::optional<MemoryShortage>& shortage = crash.shortage) {
        finding.evidence.emplace_back("peak.asked", asBytes(shortage->asked), asBytes(shortage->free));
        finding.evidence.emplace_back("peak.held-then", asBytes(shortage->reserved),
                                      asBytes(shortage->allocated));
        if (shortage->elsewhere() > 0)
            finding.evidence.emplace_back("peak.outside-pool", asBytes(shortage->elsewhere()));
    }
    // A snapshot of another moment would name the wrong owners.
    const auto ofCrash = std::ranges::find_if(snapshots, [&](const MemorySource& source) {
        const double share =
            crash.shortage ? shareOf(std::llround(source.peak().value), crash.shortage->allocated) : 0;
        return std::abs(share - 1) <= mostDeviation;
    });
    if (ofCrash != snapshots.end()) {
        finding.adviceIsComplete = false;
        finding.evidence.emplace_back("peak.in-snapshot", fileNameIn(ofCrash->snapshot()->path));
        addOwners(finding, *ofCrash, std::nullopt);
    }
    return finding;
}

Outcome memoryPeak(const Evidence& evidence)
{
    const std::vector<MemorySource> snapshots = sourcesOfSnapshots(evidence.run.attachments);
    if (!snapshots.empty() && snapshots.front().snapshotDevice()->shortage)
        return memoryInSnapshot(snapshots.front());
    if (std::optional<Finding> logged = memoryInLog(evidence, snapshots))
        return *logged;
    if (evidence.ofOps.finding)
        return evidence.ofOps;
    bool checked = evidence.ofOps.checked;
    for (const auto& monitor : evidence.run.attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices) {
            if (std::optional<Finding> found = memoryInSamples(device, checked))
                return *found;
        }
    }
    return snapshots.empty() ? Outcome::fineIf(checked) : memoryInSnapshot(snapshots.front());
}

} // namespace

extern const Rule memoryPeakRule{.id = "memory-peak", .checkOps = memoryOfDevice, .checkRun = memoryPeak};

} // namespace npuscope
