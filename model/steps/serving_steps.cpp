#include "steps/serving_steps.h"

#include "base/statistics.h"
#include "steps/launched_work.h"

namespace npuscope {

namespace {

/// How the forward passes usually follow each other on the device, before a step that is no prefill. Only then
/// is the server likely to have had requests in between. Both are zero if there is no such step.
struct ServingPace {
    /// The time from the end of one pass to the start of the next.
    Nanos gap = 0;
    /// The time from the start of one pass to the start of the next.
    Nanos period = 0;
};

ServingPace paceOfPasses(std::span<const Step> marks, std::span<const TimeRange> passes)
{
    std::vector<Nanos> gaps;
    std::vector<Nanos> periods;
    for (std::size_t next = 1; next < passes.size(); ++next) {
        if (marks[next].kind == StepKind::Prefill)
            continue;
        gaps.push_back(std::clamp<Nanos>(passes[next].start - passes[next - 1].end, 0, longestDuration));
        periods.push_back(std::min(passes[next].start - passes[next - 1].start, longestDuration));
    }
    return gaps.empty() ? ServingPace() : ServingPace{medianOf(gaps), medianOf(periods)};
}

/// Whether the server had no requests in a gap of that length before a step of that kind.
bool isPauseBefore(StepKind next, Nanos gap, const ServingPace& pace)
{
    constexpr Nanos longestStall = 1'000'000'000;
    // The requests of a prefill step may have arrived just now.
    if (next == StepKind::Prefill)
        return gap / 2 > pace.gap;
    // Requests that decode were there before, so they waited, unless another server did their prefill.
    if (next != StepKind::Serving && gap <= longestStall)
        return false;
    return gap / 10 > pace.period;
}

/// When the host had launched the ops that start in `tail`, leaving out those launched from `limit` on.
std::optional<Nanos> endOfLaunchesIn(const Capture& capture, const OpTable& ops, TimeRange tail, Nanos limit)
{
    std::optional<Nanos> last;
    for (Row row = ops.firstFrom(tail.start), end = ops.firstFrom(tail.end); row < end; ++row) {
        TimeRange call = ops.range(row);
        if (const SliceRef launch = ops.launch[row])
            call = capture.rangeOf(launch);
        if (call.start < limit)
            last = std::max({last.value_or(call.end), call.end, call.start + 1});
    }
    return last;
}

} // namespace

std::vector<Step> extendToNextToken(const Capture& capture, const OpTable& ops, std::vector<Step> marks)
{
    std::vector<TimeRange> onHost(marks.size());
    std::ranges::transform(marks, onHost.begin(), &Step::range);
    const std::vector<TimeRange> passes = rangesOnDevice(capture, ops, onHost);
    const ServingPace pace = paceOfPasses(marks, passes);
    for (std::size_t index = 0; index < marks.size(); ++index) {
        const bool isLast = index + 1 == marks.size();
        const TimeRange pass = passes[index];
        Nanos end = isLast ? latestTime : onHost[index + 1].start;
        if (isLast || isPauseBefore(marks[index + 1].kind, passes[index + 1].start - pass.end, pace)) {
            // Sampling takes no longer than the usual gap. Later ops are other work, such as dummy batches.
            TimeRange tail{pass.end, pass.end + (pace.gap > 0 ? 2 * pace.gap : pass.length())};
            if (!isLast)
                tail.end = std::min(tail.end, passes[index + 1].start);
            end = std::min(end, endOfLaunchesIn(capture, ops, tail, end).value_or(onHost[index].end));
        }
        marks[index].duration = std::clamp(end - onHost[index].start, marks[index].duration, longestDuration);
    }
    return marks;
}

} // namespace npuscope
