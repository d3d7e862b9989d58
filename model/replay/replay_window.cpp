#include "replay/replay_window.h"

#include <cassert>

namespace npuscope {

namespace {

/// Returns the first and the last of some steady steps that follow each other with next to no time between
/// them. They lie around the step that is nearest to the typical one.
std::pair<std::size_t, std::size_t> chooseReplayedSteps(const DeviceFigures& figures, StepChoice choice)
{
    constexpr std::size_t mostSteps = 5;
    constexpr Row mostOps = 20'000;
    const std::vector<Step>& steps = figures.device->steps;
    std::vector<std::size_t> steady =
        choice == StepChoice::Typical ? figures.steps.middle : figures.steps.steady;
    std::ranges::sort(steady);
    // The profiler's start disturbs the first step.
    if (figures.steps.steady.size() >= 3 && steady.size() > 1)
        std::erase(steady, figures.steps.steady.front());
    const OpTable& ops = figures.device->ops;
    const auto fit = [&](std::size_t first, std::size_t last) {
        return last - first < mostSteps &&
               ops.firstFrom(steps[last].range().end) - ops.firstFrom(*steps[first].start) <= mostOps;
    };
    const auto joinsNext = [&](std::size_t step) {
        return std::ranges::binary_search(steady, step) && std::ranges::binary_search(steady, step + 1) &&
               std::abs(*steps[step + 1].start - steps[step].range().end) <= steps[step].duration / 50;
    };
    std::size_t first = std::ranges::min(steady, {}, [&](std::size_t step) {
        return std::abs(steps[step].duration - figures.steps.typical.value_or(0));
    });
    std::size_t last = first;
    while (joinsNext(last) && fit(first, last + 1))
        ++last;
    while (first > 0 && joinsNext(first - 1) && fit(first - 1, last))
        --first;
    return {first, last};
}

/// From the first launch of the ops in `range` to the launch of the next op or, if none follows, to their last.
TimeRange launchesOfRange(const DeviceRef& device, TimeRange range)
{
    const OpTable& ops = device->ops;
    TimeRange launches{range.start, -latestTime};
    const Row end = std::min(ops.timedCount(), ops.firstFrom(range.end) + 1);
    for (Row op = ops.firstFrom(range.start); op < end; ++op) {
        if (!ops.launch[op])
            continue;
        const Nanos launched = launchTimeOfOp(device, op);
        launches = launches.hull({launched, launched});
    }
    launches.end = std::max(launches.start, launches.end);
    return launches;
}

} // namespace

Nanos launchTimeOfOp(const DeviceRef& device, Row op)
{
    const SliceRef launch = device->ops.launch[op];
    return launch ? device.capture->rangeOf(launch).start : device->ops.start[op];
}

ReplayWindow chooseReplayWindow(const DeviceFigures& figures, StepChoice choice)
{
    assert(figures.span);
    const DeviceRef& device = figures.device;
    ReplayWindow window{.range = *figures.span};
    if (figures.perStep) {
        const auto [first, last] = chooseReplayedSteps(figures, choice);
        const Step& opening = device->steps[first];
        const Step& closing = device->steps[last];
        window.range = opening.range().hull(closing.range());
        window.stepCount = static_cast<std::int64_t>(last - first + 1);
        window.isMarked = opening.hostMark && closing.hostMark;
        if (window.isMarked)
            window.onHost = opening.hostMark->hull(*closing.hostMark);
    }
    if (!window.isMarked)
        window.onHost = launchesOfRange(device, window.range);
    window.reach = window.range.hull(window.onHost);
    // An op that the window's steps launched may end after it, on a stream of its own.
    for (Row op = device->ops.firstFrom(window.reach.start), timed = device->ops.timedCount(); op < timed;
         ++op) {
        if (launchTimeOfOp(device, op) < window.onHost.end)
            window.reach.end = std::max(window.reach.end, device->ops.range(op).end);
    }
    return window;
}

} // namespace npuscope
