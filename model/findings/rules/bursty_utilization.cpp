#include "base/statistics.h"
#include "findings/rule.h"
#include "logs/monitor_peaks.h"
#include "ops/thresholds.h"

#include <numeric>

namespace npuscope {

namespace {

Nanos totalLength(std::span<const TimeRange> ranges)
{
    return std::accumulate(ranges.begin(), ranges.end(), Nanos{0},
                           [](Nanos sum, TimeRange range) { return sum + range.length(); });
}

/// The AI CPU op types with most time in the gaps.
std::vector<std::string> typesFilling(const DeviceWindow& window, std::span<const TimeRange> gaps)
{
    const Coverage troughs(gaps);
    const OpTable& ops = window.ops();
    std::map<std::string_view, Nanos> times;
    std::size_t hint = 0;
    for (const Row row :
         window.select([&](Row each) { return ops.unit[each] == Unit::AiCpu && ops.isTimed(each); }))
        times[window.device().text(ops.type[row])] += troughs.within(ops.range(row), hint);
    std::vector<std::string> types;
    for (const auto& [type, time] : times) {
        if (time * 20 >= troughs.total())
            types.emplace_back(type);
    }
    std::ranges::stable_sort(types, std::greater(), [&](const std::string& type) { return times[type]; });
    return types;
}

/// The long gaps with neither compute, communication nor a copy. Time before the first op and after the last is
/// no gap.
std::vector<TimeRange> troughsOf(const DeviceWindow& window)
{
    const OpTable& ops = window.ops();
    const Activity& activity = window.figures().activity;
    const double least = threshold("bursty-utilization.gap_ns");
    std::vector<TimeRange> troughs;
    std::optional<Nanos> workedUntil;
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row) {
        const TimeRange op = ops.range(row);
        if (op.length() <= 0 || activity.partOf(row) == Part::AiCpu || activity.partOf(row) == Part::Input)
            continue;
        if (workedUntil && static_cast<double>(op.start - *workedUntil) >= least) {
            for (const TimeRange stretch : window.time().piecesIn({*workedUntil, op.start})) {
                const TimeRange gap{std::max(*workedUntil, stretch.start), std::min(op.start, stretch.end)};
                if (static_cast<double>(gap.length()) >= least)
                    appendTo(troughs, gap);
            }
        }
        workedUntil = std::max(workedUntil.value_or(op.end), op.end);
    }
    return troughs;
}

Message describeRhythm(const DeviceFigures& figures)
{
    Nanos inPeaks = 0;
    Nanos peakTime = 0;
    for (const Peak& peak : figures.peaks->all) {
        inPeaks += figures.activity.core().within(peak.range);
        peakTime += peak.range.length();
    }
    const TimeRange whole = *figures.window();
    return Message(
        "bursty.peaks", summaryOf(*figures.peaks),
        asShare(shareOf(figures.activity.core().within(whole) - inPeaks, whole.length() - peakTime), 0));
}

Finding describeTroughs(const DeviceWindow& window, std::span<const TimeRange> gaps)
{
    const Parts filling = window.figures().activity.partsOfAll(gaps);
    Finding finding{.title = Message("bursty.title", asShare(shareOf(totalLength(gaps), window.length()), 0)),
                    .evidence = {describeRhythm(window.figures())},
                    .seen = {{"timeline", {}}},
                    .explainedBy = {"input-bound", "host-fallback", "dynamic-shape", "host-bound", "warmup"},
                    .ifUnexplained = Message(window.device().capture->hasHostCalls() ? "bursty.see-host"
                                                                                     : "bursty.cause-unknown"),
                    .range = std::ranges::max(gaps, {}, &TimeRange::length),
                    .topic = Topic::Utilization,
                    .budgetLine = BudgetLine::IdleOther};
    std::vector<Message> fillers;
    for (const Part part : {Part::AiCpu, Part::Input, Part::Idle}) {
        const Message what = part == Part::AiCpu ? Message("bursty.ai-cpu", listOf(typesFilling(window, gaps)))
                                                 : Message("bursty." + std::string(keyOf(part)));
        if (filling[part] * 20 >= filling.total())
            fillers.emplace_back("text.with-aside", what, asShare(shareOf(filling[part], filling.total()), 0));
    }
    if (filling[Part::AiCpu] * 20 >= filling.total())
        finding.explainedBy.emplace_back("aicpu-fallback");
    const bool onlyIdle = fillers.size() == 1 && filling[Part::Idle] * 2 > filling.total();
    finding.evidence.push_back(onlyIdle ? Message("bursty.only-idle")
                                        : Message("bursty.filled", listOf(fillers)));
    return finding;
}

std::optional<Finding> burstsInTimeline(const OpEvidence& evidence)
{
    const std::vector<TimeRange> steady = troughsOf(evidence.window);
    if (static_cast<double>(steady.size()) < threshold("bursty-utilization.gaps") ||
        shareOf(totalLength(steady), evidence.window.length()) < threshold("bursty-utilization.share"))
        return std::nullopt;
    const std::vector<TimeRange> typical =
        &evidence.typical == &evidence.window ? std::vector<TimeRange>() : troughsOf(evidence.typical);
    const auto gapsOf = [&](const DeviceWindow& window) {
        return std::span(&window == &evidence.window ? steady : typical);
    };
    return evidence.costing(
        [&](const DeviceWindow& window) { return window.perStep(totalLength(gapsOf(window))); },
        [&](const DeviceWindow& window, Nanos) {
            if (gapsOf(window).empty())
                return describeTroughs(evidence.window, steady);
            return describeTroughs(window, gapsOf(window));
        });
}

std::optional<Finding> burstsInSamples(const MonitoredDevice& device)
{
    const SamplePeaks peaks = findSamplePeaks(device);
    if (static_cast<double>(peaks.samples) < threshold("bursty-utilization.samples") ||
        peaks.highest < threshold("bursty-utilization.peak_percent") ||
        static_cast<double>(peaks.starts.size()) < threshold("bursty-utilization.gaps") ||
        shareOf(peaks.lowCount, peaks.spanned) < threshold("bursty-utilization.share"))
        return std::nullopt;
    const Message highest = asShare(peaks.highest / 100, 0);
    const Message low = asShare(peaks.between / 100, 0);
    Message title("bursty.sampled-irregular", device.name, peaks.starts.size(), highest);
    if (peaks.hasTypicalPeriod)
        title = Message("bursty.sampled", device.name, peaks.starts.size(), highest, peaks.period);
    Message lengths("bursty.sampled-uneven", low, asCount(peaks.lowCount), asCount(peaks.spanned));
    if (peaks.hasTypicalLength)
        lengths = countedMessage("bursty.sampled-length", peaks.length, low, asCount(peaks.lowCount),
                                 asCount(peaks.spanned));
    return Finding{.title = title,
                   .evidence = {lengths},
                   .explainedBy = {"aicpu-fallback", "input-bound", "host-fallback", "dynamic-shape"},
                   .ifUnexplained = Message("bursty.monitor-only"),
                   .severity = Severity::Medium,
                   .topic = Topic::Utilization};
}

Outcome burstsInOps(const OpEvidence& evidence)
{
    return evidence.timeline() ? Outcome(true, burstsInTimeline(evidence)) : Outcome::notChecked();
}

Outcome burstyUtilization(const Evidence& evidence)
{
    if (evidence.ofOps.finding)
        return evidence.ofOps;
    bool checked = evidence.ofOps.checked;
    for (const auto& monitor : evidence.run.attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices) {
            checked = checked ||
                      static_cast<double>(device.samples.size()) >= threshold("bursty-utilization.samples");
            if (std::optional<Finding> found = burstsInSamples(device))
                return *found;
        }
    }
    return Outcome::fineIf(checked);
}

} // namespace

extern const Rule burstyUtilizationRule{
    .id = "bursty-utilization", .checkOps = burstsInOps, .checkRun = burstyUtilization};

} // namespace npuscope
