#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

struct LaunchGaps {
    Nanos total = 0;
    TimeRange longest;
};

/// Short gaps outside the data loader that end in an op whose launch, if it is linked, had not returned when
/// they began.
LaunchGaps launchGapsIn(const DeviceWindow& window)
{
    const OpTable& ops = window.ops();
    const Capture& capture = *window.device().capture;
    Coverage loading;
    for (const TimeRange load : window.hostSpans(SliceRole::Loader))
        loading.add(load);
    const auto waitsForLaunch = [&](TimeRange gap) {
        const std::size_t next = ops.launch.recorded() ? ops.firstFrom(gap.end) : ops.size();
        if (next == ops.size())
            return true;
        const SliceRef call = ops.runtimeCall[next] ? ops.runtimeCall[next] : ops.launch[next];
        return call && capture.tracks[call.track].slices.range(call.row).end > gap.start;
    };
    LaunchGaps gaps;
    window.forEachGap(
        window.figures().activity.busy(), [&, most = threshold("launch-bound.gap_ns")](TimeRange gap) {
            if (static_cast<double>(gap.length()) >= most || loading.within(gap) > 0 || !waitsForLaunch(gap))
                return;
            gaps.total += gap.length();
            gaps.longest = gap.length() > gaps.longest.length() ? gap : gaps.longest;
        });
    return gaps;
}

/// The host's waits for the device. A read-back holds a synchronizing call, so the larger count stands for
/// both.
std::size_t countHostWaits(const DeviceWindow& window)
{
    const auto countInWindow = [&](const std::vector<TimeRange>& calls) {
        return std::ranges::count_if(calls, [&](TimeRange call) { return window.time().within(call) > 0; });
    };
    const auto readsBack = [](std::string_view name) { return nameHas(NameTrait::ReadBack, name); };
    return std::max(countInWindow(window.hostSpans(SliceRole::Synchronize)),
                    countInWindow(window.hostSpans(readsBack)));
}

std::set<std::string> signsForAdvice(const DeviceWindow& window)
{
    const OpTable& ops = window.ops();
    std::set<std::string> seen;
    const auto isBFloat16 = [&](Row row) {
        const TensorDictionary& tensors = window.device().capture->tensors;
        return tensors.firstType(ops.inputs[row]) == ElementType::BFloat16 ||
               tensors.firstType(ops.frameworkInputs(row)) == ElementType::BFloat16;
    };
    const auto sharesLaunch = [&](Row row) {
        return row > 0 && ops.launch[row] && ops.launch[row] == ops.launch[row - 1];
    };
    if (window.shows(NameTrait::Optimizer, SliceRole::Optimizer))
        seen.insert("optimizer");
    else if (!window.shows(NameTrait::Backward, SliceRole::Backward))
        seen.insert("inference");
    if (std::ranges::any_of(window.rows(), isBFloat16))
        seen.insert("bfloat16");
    if (window.select(sharesLaunch).size() * 10 > window.rows().size() * 9)
        seen.insert("graph-launches");
    if (window.device()->vendor == Vendor::Gpu)
        seen.insert("gpu");
    if (window.figures().steps.kind != StepKind::Plain)
        seen.insert("serving");
    return seen;
}

Finding describeLaunches(const DeviceWindow& window, Nanos cost)
{
    const OpTable& ops = window.ops();
    std::vector<Nanos> durations(window.rows().size());
    std::ranges::transform(window.rows(), durations.begin(), [&](Row row) { return ops.duration[row]; });
    Finding finding{.title = Message(ops.launch.recorded() ? "launch.title" : "launch.unlinked",
                                     asShare(shareOf(cost, window.parts().total()), 0)),
                    .seen = signsForAdvice(window),
                    .range = launchGapsIn(window).longest};
    if (!durations.empty())
        finding.evidence.emplace_back("launch.ops", window.describeCalls(durations.size()),
                                      asDuration(medianOf(durations)));
    // One wait a step is how a step ends.
    if (const std::size_t waits = countHostWaits(window); waits > 2 * window.stepCount()) {
        finding.evidence.emplace_back("launch.host-waits", window.describeCalls(waits));
        finding.seen.insert("host-waits");
    }
    if (window.device().capture->recordsStacks.value_or(false) || ops.frameworkShapes.recorded())
        finding.evidence.emplace_back("launch.overhead");
    return finding;
}

Outcome launchBound(const OpEvidence& evidence)
{
    const DeviceWindow* steady = evidence.timeline();
    if (!steady)
        return Outcome::notChecked();
    if (shareOf(launchGapsIn(*steady).total, steady->length()) < threshold("launch-bound.share"))
        return Outcome::fine();
    return evidence.costing(
        [](const DeviceWindow& window) { return window.perStep(launchGapsIn(window).total); },
        describeLaunches);
}

} // namespace

extern const Rule launchBoundRule{.id = "launch-bound", .checkOps = launchBound};

} // namespace npuscope
