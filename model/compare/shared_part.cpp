#include "compare/shared_part.h"

#include "ops/names.h"

#include <map>
#include <set>
#include <tuple>

namespace npuscope {

namespace {

struct Candidate {
    CompareWindow window;
    /// How often the model made each call in the window.
    std::map<std::string_view, std::int64_t> calls;
};

Candidate candidateOf(CompareWindow window)
{
    const DeviceRef& device = window.figures->device;
    const OpTable& ops = device->ops;
    std::map<std::string_view, std::int64_t> calls;
    std::set<SliceRef> seen;
    const TimeRange range = window.shown.value_or(TimeRange());
    for (Row row = ops.firstFrom(range.start), last = ops.firstFrom(range.end); row < last; ++row) {
        if (const SliceRef call = ops.frameworkCall[row]; call && seen.insert(call).second)
            ++calls[commonCallName(device.text(ops.frameworkOp[row]))];
    }
    return {std::move(window), std::move(calls)};
}

std::vector<Candidate> candidatesOf(const CompareWindow& window)
{
    constexpr std::size_t mostRanges = 12;
    std::vector<Candidate> candidates{candidateOf(window)};
    for (const std::string& name : rangeNames(*window.figures->device.capture, mostRanges)) {
        if (std::optional<CompareWindow> named = namedWindow(window.figures, name))
            candidates.push_back(candidateOf(std::move(*named)));
    }
    return candidates;
}

/// The calls that both make, and those that either makes.
std::pair<std::int64_t, std::int64_t> countCalls(const Candidate& base, const Candidate& other)
{
    std::int64_t shared = 0;
    std::int64_t all = 0;
    for (const auto& [name, count] : base.calls) {
        const auto theirs = other.calls.find(name);
        if (theirs != other.calls.end())
            shared += std::min(count, theirs->second);
        all += count;
    }
    for (const auto& [name, count] : other.calls)
        all += count;
    return {shared, all - shared};
}

} // namespace

std::optional<SharedPart> findSharedPart(const CompareWindow& base, const CompareWindow& other)
{
    constexpr std::int64_t leastCalls = 5;
    constexpr double leastLikeness = 0.85;
    if (!base.figures->device->ops.frameworkCall.recorded() ||
        !other.figures->device->ops.frameworkCall.recorded())
        return std::nullopt;
    const std::vector<Candidate> ours = candidatesOf(base);
    const std::vector<Candidate> theirs = candidatesOf(other);
    const auto areAlike = [](std::pair<std::int64_t, std::int64_t> calls) {
        return calls.first >= leastCalls && shareOf(calls.first, calls.second) >= leastLikeness;
    };
    // Windows that make the same calls differ in something that no part of them is free of, such as the batch.
    if (areAlike(countCalls(ours.front(), theirs.front())))
        return std::nullopt;
    std::optional<SharedPart> best;
    // The best pair shares the most calls, then has the fewest others, then is the latest, which is past the
    // warm-up.
    std::tuple<std::int64_t, std::int64_t, Nanos, Nanos> bestScore;
    for (const Candidate& first : ours) {
        for (const Candidate& second : theirs) {
            const auto calls = countCalls(first, second);
            if (!areAlike(calls))
                continue;
            if (const std::tuple score(calls.first, -calls.second, first.window.shown->start,
                                       second.window.shown->start);
                !best || score > bestScore) {
                best = {first.window, second.window};
                bestScore = score;
            }
        }
    }
    return best;
}

} // namespace npuscope
