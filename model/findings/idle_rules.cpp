#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rules.h"
#include "logs/monitor_peaks.h"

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
    Coverage troughs;
    for (const TimeRange gap : gaps)
        troughs.add(gap);
    const OpTable& ops = window.ops();
    std::map<std::string_view, Nanos> times;
    for (const Row row :
         window.select([&](Row each) { return ops.unit[each] == Unit::AiCpu && ops.isTimed(each); }))
        times[window.device().text(ops.type[row])] += troughs.within(ops.range(row));
    std::vector<std::string> types;
    for (const auto& [type, time] : times) {
        if (time * 20 >= troughs.total())
            types.emplace_back(type);
    }
    std::ranges::stable_sort(types, std::greater(), [&](const std::string& type) { return times[type]; });
    return types;
}

std::optional<Finding> burstsInTimeline(const DeviceWindow& window)
{
    const Activity& activity = window.figures().activity;
    const bool communicates = window.figures().units[indexOf(Unit::Communication)].count > 0;
    Coverage working;
    for (Row row = 0, timed = communicates ? window.ops().timedCount() : 0; row < timed; ++row) {
        if (activity.partOf(row) == Part::Core || activity.partOf(row) == Part::Communication)
            working.add(window.ops().range(row));
    }
    std::vector<TimeRange> gaps;
    window.forEachGap(communicates ? working : activity.core(),
                      [&, least = threshold("bursty-utilization.gap_ns")](TimeRange gap) {
                          if (static_cast<double>(gap.length()) >= least)
                              gaps.push_back(gap);
                      });
    const double share = shareOf(totalLength(gaps), window.length());
    if (static_cast<double>(gaps.size()) < threshold("bursty-utilization.gaps") ||
        share < threshold("bursty-utilization.share"))
        return std::nullopt;

    Parts filling;
    for (const TimeRange gap : gaps)
        filling += activity.parts(gap);
    Finding finding = window.costing(filling[Part::Idle], Message("bursty.title", asShare(share, 0)));
    const Peaks& peaks = *window.figures().peaks;
    Nanos inPeaks = 0;
    Nanos peakTime = 0;
    for (const Peak& peak : peaks.all) {
        inPeaks += activity.core().within(peak.range);
        peakTime += peak.range.length();
    }
    const TimeRange whole = *window.figures().window();
    finding.evidence.emplace_back(
        "bursty.peaks", summaryOf(peaks),
        asShare(shareOf(activity.core().within(whole) - inPeaks, whole.length() - peakTime), 0));
    std::vector<Message> fillers;
    for (const Part part : {Part::AiCpu, Part::Input, Part::Copies, Part::Idle}) {
        const Message what = part == Part::AiCpu ? Message("bursty.ai-cpu", listOf(typesFilling(window, gaps)))
                                                 : Message("bursty." + std::string(keyOf(part)));
        if (filling[part] * 20 >= filling.total())
            fillers.emplace_back("bursty.filler", what, asShare(shareOf(filling[part], filling.total()), 0));
    }
    finding.evidence.emplace_back("bursty.filled", listOf(fillers));
    finding.range = std::ranges::max(gaps, {}, &TimeRange::length);
    finding.topic = Topic::Utilization;
    return finding;
}

std::optional<Finding> burstsInSamples(const MonitoredDevice& device)
{
    const SamplePeaks peaks = findSamplePeaks(device);
    if (static_cast<double>(peaks.samples) < threshold("bursty-utilization.samples") ||
        peaks.highest < threshold("bursty-utilization.peak_percent") ||
        static_cast<double>(peaks.starts.size()) < threshold("bursty-utilization.gaps") ||
        peaks.lowShare < threshold("bursty-utilization.share"))
        return std::nullopt;
    return Finding{.title = Message("bursty.sampled", device.name, peaks.starts.size(),
                                    asShare(peaks.highest / 100, 0), peaks.period),
                   .evidence = {countedMessage("bursty.sampled-length", peaks.length,
                                               asShare(peaks.between / 100, 0), asShare(peaks.lowShare, 0))},
                   .severity = Severity::Medium,
                   .topic = Topic::Utilization};
}

bool isLongWait(Nanos wait, Nanos typicalStep)
{
    return static_cast<double>(wait) > threshold("input-bound.wait_ns") &&
           shareOf(wait, typicalStep) >= threshold("input-bound.share");
}

std::optional<Nanos> meanLoggedWait(const LogFigures& log)
{
    Tally waits;
    for (const std::size_t step : log.times.steady) {
        if (const std::optional<Nanos> wait = log.samples[step].dataWait)
            waits.add(*wait);
    }
    return waits.count > 0 ? std::optional(waits.time / waits.count) : std::nullopt;
}

} // namespace

Outcome burstyUtilization(const Case& of)
{
    bool checked = of.timeline() != nullptr;
    if (std::optional<Finding> found = checked ? burstsInTimeline(*of.window) : std::nullopt)
        return *found;
    for (const auto& monitor : of.run.attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices) {
            checked = checked ||
                      static_cast<double>(device.samples.size()) >= threshold("bursty-utilization.samples");
            if (std::optional<Finding> found = burstsInSamples(device))
                return *found;
        }
    }
    return Outcome::nothing(checked);
}

Outcome inputBound(const Case& of)
{
    const auto title = [](Nanos wait, Nanos step) {
        return Message("input.title", asDuration(wait), asShare(shareOf(wait, step), 0));
    };
    bool checked = false;
    if (const DeviceWindow* window = of.timeline(); window && window->figures().perStep) {
        std::vector<Row> fetches =
            window->select([&](Row row) { return window->figures().activity.partOf(row) == Part::Input; });
        const std::vector<TimeRange> loads = window->hostSpans(SliceRole::Loader);
        const Nanos onDevice = window->exposed(fetches);
        const Nanos onHost = window->idleInside(loads);
        const Nanos wait = std::max(onDevice, onHost);
        checked = !fetches.empty() || !loads.empty();
        if (const Nanos step = *window->figures().steps.typical; isLongWait(window->perStep(wait), step)) {
            Finding finding = window->costing(wait, title(window->perStep(wait), step));
            finding.evidence.emplace_back(onDevice >= onHost ? "input.get-next" : "input.loader");
            if (onDevice >= onHost)
                finding.ops = std::move(fetches);
            else
                finding.range =
                    std::ranges::max(loads, {}, [&](TimeRange load) { return window->time().within(load); });
            addRowSizeSuspect(finding, of);
            return finding;
        }
    }
    // A profile that shows no wait outweighs a log, whose wait may be hidden behind compute.
    const std::optional<Nanos> logged = checked ? std::nullopt : meanLoggedWait(of.logFigures);
    if (!logged || !isLongWait(*logged, *of.logFigures.times.typical))
        return Outcome::nothing(checked || logged);
    Finding finding{.title = title(*logged, *of.logFigures.times.typical),
                    .evidence = {Message("input.logged")},
                    .cost = logged,
                    .topic = Topic::Steps};
    addRowSizeSuspect(finding, of);
    return finding;
}

Outcome launchBound(const Case& of)
{
    const DeviceWindow* window = of.timeline();
    if (!window)
        return Outcome::nothing(false);
    const OpTable& ops = window->ops();
    const Capture& capture = *window->device().capture;
    Coverage loading;
    for (const TimeRange load : window->hostSpans(SliceRole::Loader))
        loading.add(load);
    const auto waitsForLaunch = [&](TimeRange gap) {
        const std::size_t next = ops.launch.recorded() ? ops.firstFrom(gap.end) : ops.size();
        if (next == ops.size())
            return true;
        const SliceRef call = ops.runtimeCall[next] ? ops.runtimeCall[next] : ops.launch[next];
        return call && capture.tracks[call.track].slices.range(call.row).end > gap.start;
    };
    Nanos waited = 0;
    TimeRange longest;
    window->forEachGap(
        window->figures().activity.busy(), [&, most = threshold("launch-bound.gap_ns")](TimeRange gap) {
            if (static_cast<double>(gap.length()) >= most || loading.within(gap) > 0 || !waitsForLaunch(gap))
                return;
            waited += gap.length();
            longest = gap.length() > longest.length() ? gap : longest;
        });
    const double share = shareOf(waited, window->length());
    if (share < threshold("launch-bound.share"))
        return Outcome::nothing();

    std::vector<Nanos> durations(window->rows().size());
    std::ranges::transform(window->rows(), durations.begin(), [&](Row row) { return ops.duration[row]; });
    Finding finding = window->costing(
        waited, Message(ops.launch.recorded() ? "launch.title" : "launch.unlinked", asShare(share, 0)));
    finding.evidence = {
        Message("launch.ops", window->describeCalls(durations.size()), asDuration(medianOf(durations))),
        Message("launch.overhead")};
    finding.range = longest;
    return finding;
}

} // namespace npuscope
