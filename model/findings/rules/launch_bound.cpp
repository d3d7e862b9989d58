#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome launchBound(const OpEvidence& evidence)
{
    const DeviceWindow* window = evidence.timeline();
    if (!window)
        return Outcome::notChecked();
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
        return Outcome::fine();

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

} // namespace

extern const Rule launchBoundRule{.id = "launch-bound", .checkOps = launchBound};

} // namespace npuscope
