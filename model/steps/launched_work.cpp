#include "steps/launched_work.h"

#include <cassert>

namespace npuscope {

namespace {

/// A first op that starts this long after its launch had to wait for work that was not recorded.
constexpr Nanos longestLaunchDelay = 1'000'000;

/// What the device did on both sides of a moment on the host.
struct AroundMoment {
    /// The latest end of the ops that were launched before the moment.
    Nanos latestEnd = std::numeric_limits<Nanos>::min();
    /// The earliest start of the ops that were launched from the moment on.
    Nanos earliestStart = OpTable::noStart;

    bool followsAnyLaunch() const { return latestEnd != std::numeric_limits<Nanos>::min(); }
};

/// Time in a queue on the host, between the framework's call and the runtime's, is no wait for the device. So
/// only a recorded runtime call can tell.
bool waitedInDeviceQueue(const Capture& capture, const OpTable& ops, Row row)
{
    const SliceRef call = ops.senderOf(row);
    return capture.roleOf(call) != SliceRole::FrameworkOp &&
           ops.start[row] - capture.rangeOf(call).start > longestLaunchDelay;
}

/// Returns one entry for each of `moments`, which are sorted.
std::vector<AroundMoment> aroundMoments(const Capture& capture, const OpTable& ops, Row firstLinked,
                                        std::span<const Nanos> moments)
{
    assert(std::ranges::is_sorted(moments));
    std::vector<AroundMoment> around(moments.size());
    std::size_t next = 0;
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row) {
        // An op with no link goes by its start. Before the first link, its launch came before the recording.
        Nanos launched = ops.start[row];
        if (const SliceRef launch = ops.launch[row])
            launched = capture.rangeOf(launch).start;
        else if (ops.start[row] < ops.start[firstLinked])
            launched = std::numeric_limits<Nanos>::min();
        next = lowerBoundNear(moments, next, launched + 1);
        if (next < around.size())
            around[next].latestEnd = std::max(around[next].latestEnd, ops.range(row).end);
        if (next > 0)
            around[next - 1].earliestStart = std::min(around[next - 1].earliestStart, ops.start[row]);
    }
    for (std::size_t index = 1; index < around.size(); ++index)
        around[index].latestEnd = std::max(around[index].latestEnd, around[index - 1].latestEnd);
    for (std::size_t index = around.size(); index-- > 1;)
        around[index - 1].earliestStart =
            std::min(around[index - 1].earliestStart, around[index].earliestStart);
    return around;
}

} // namespace

std::vector<TimeRange> rangesOnDevice(const Capture& capture, const OpTable& ops,
                                      std::span<const TimeRange> marks)
{
    std::vector<TimeRange> ranges(marks.begin(), marks.end());
    const std::vector<SliceRef>& launches = ops.launch.values();
    const auto firstLinked = static_cast<Row>(
        std::ranges::find_if(launches, [](SliceRef launch) { return bool(launch); }) - launches.begin());
    if (marks.empty() || firstLinked == launches.size() || !ops.isTimed(firstLinked))
        return ranges;

    std::vector<Nanos> moments;
    for (const TimeRange mark : marks)
        moments.insert(moments.end(), {mark.start, mark.end});
    std::ranges::sort(moments);
    const std::vector<AroundMoment> around = aroundMoments(capture, ops, firstLinked, moments);
    const auto at = [&](Nanos moment) {
        return around[std::ranges::lower_bound(moments, moment) - moments.begin()];
    };
    const auto moved = [&](Nanos moment) {
        return std::max(moment, std::min(at(moment).latestEnd, at(moment).earliestStart));
    };

    const bool waitedForUnrecordedWork = waitedInDeviceQueue(capture, ops, firstLinked);
    for (TimeRange& range : ranges) {
        const bool holdsFirstLaunch = !at(range.start).followsAnyLaunch() && at(range.end).followsAnyLaunch();
        range = {moved(range.start), moved(range.end)};
        if (holdsFirstLaunch && waitedForUnrecordedWork)
            range.start = std::clamp(ops.start[firstLinked], range.start, range.end);
        range.end = std::min(range.end, range.start + longestDuration);
    }
    return ranges;
}

void takeHostSteps(const Capture& capture, Device& device, std::vector<Step> marked)
{
    std::vector<TimeRange> marks(marked.size());
    std::ranges::transform(marked, marks.begin(), &Step::range);
    const std::vector<TimeRange> ranges = rangesOnDevice(capture, device.ops, marks);
    for (std::size_t index = 0; index < marked.size(); ++index) {
        marked[index].hostMark = marks[index];
        marked[index].start = ranges[index].start;
        marked[index].duration = ranges[index].length();
    }
    device.steps = std::move(marked);
    coverStepsWithOps(device);
}

} // namespace npuscope
