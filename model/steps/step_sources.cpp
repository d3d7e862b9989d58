#include "steps/step_sources.h"

#include "base/number_map.h"
#include "base/statistics.h"

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace npuscope {
namespace {

constexpr std::size_t fewestRepeats = 3;
constexpr double leastHeld = 0.8;
/// Two stretches are the same sequence if they share this much of their ops. Streams reorder ops, so the
/// order is not compared.
constexpr double leastAlike = 0.95;
/// One kernel in a loop is a benchmark, not a step.
constexpr std::size_t fewestKinds = 3;
constexpr std::size_t mostAnchors = 12;

/// The ops in order of start, each as a number that stands for its kind.
struct OpSequence {
    std::vector<std::uint32_t> kinds;
    std::size_t kindCount = 0;
};

OpSequence sequenceOf(const OpTable& ops, const std::vector<StringId>& labels)
{
    NumberMap<std::uint32_t> numbers;
    OpSequence sequence{std::vector<std::uint32_t>(ops.timedCount())};
    for (Row row = 0; row < sequence.kinds.size(); ++row) {
        // A collective's name counts its calls.
        const StringId label = ops.unit[row] == Unit::Communication ? ops.type[row] : labels[row];
        sequence.kinds[row] = numbers.try_emplace(indexOf(label), numbers.size()).first->second;
    }
    sequence.kindCount = numbers.size();
    return sequence;
}

/// Step `i` is the rows from `cuts[i]` to `cuts[i + 1]`.
struct Repetition {
    std::vector<Row> cuts;
    /// The share of all ops in stretches that repeat.
    double held = 0;
};

/// Keeps the stretches from the first to the last that is like the one of median length.
Repetition judgeCuts(const OpSequence& sequence, const std::vector<Row>& cuts)
{
    if (cuts.size() <= fewestRepeats)
        return {};
    const auto stretch = [&](Row index) {
        return std::span(sequence.kinds).subspan(cuts[index], cuts[index + 1] - cuts[index]);
    };
    std::vector<Row> byLength = allRows(cuts.size() - 1);
    std::ranges::stable_sort(byLength, {}, [&](Row index) { return stretch(index).size(); });
    const auto model = stretch(byLength[byLength.size() / 2]);
    std::vector<std::int32_t> unmatched(sequence.kindCount);
    std::size_t kinds = 0;
    for (const std::uint32_t kind : model)
        kinds += unmatched[kind]++ == 0;

    if (kinds < fewestKinds)
        return {};
    std::vector<Row> alike;
    std::int64_t held = 0;
    for (Row index = 0; index + 1 < cuts.size(); ++index) {
        std::int64_t shared = 0;
        for (const std::uint32_t kind : stretch(index))
            shared += unmatched[kind]-- > 0;
        for (const std::uint32_t kind : stretch(index))
            ++unmatched[kind];
        if (shareOf(shared, std::max(std::ssize(model), std::ssize(stretch(index)))) >= leastAlike) {
            alike.push_back(index);
            held += std::ssize(stretch(index));
        }
    }
    if (alike.size() < fewestRepeats)
        return {};
    return {{cuts.begin() + alike.front(), cuts.begin() + alike.back() + 2},
            shareOf(held, std::ssize(sequence.kinds))};
}

/// How many ops before its anchor a step begins: at the capture's first op if the capture is whole steps,
/// else after the longest wait.
Row leadOf(const OpTable& ops, std::span<const Row> anchors, Row period)
{
    const Row outside = anchors.front() + ops.timedCount() - anchors.back();
    if (anchors.front() < period && std::max(outside, period) - std::min(outside, period) <= period / 50)
        return anchors.front();
    std::vector<double> waits(period);
    for (const Row anchor : anchors.subspan(1)) {
        for (Row lead = 0; lead < std::min(period, anchor); ++lead) {
            const Nanos wait = ops.start[anchor - lead] - ops.range(anchor - lead - 1).end;
            // The root keeps one stall from outweighing a wait that every step has.
            waits[lead] += std::sqrt(static_cast<double>(std::max<Nanos>(0, wait)));
        }
    }
    return static_cast<Row>(std::ranges::max_element(waits) - waits.begin());
}

/// Supposes that every `stride`-th op of `kind` comes once a step.
Repetition repetitionAt(const OpTable& ops, const OpSequence& sequence, std::uint32_t kind, std::size_t stride)
{
    const auto count = static_cast<Row>(sequence.kinds.size());
    std::vector<Row> anchors;
    for (Row row = 0, seen = 0; row < count; ++row) {
        if (sequence.kinds[row] == kind && seen++ % stride == 0)
            anchors.push_back(row);
    }
    if (anchors.size() < fewestRepeats)
        return {};
    std::vector<Row> periods(anchors.size());
    std::adjacent_difference(anchors.begin(), anchors.end(), periods.begin());
    periods.erase(periods.begin());
    std::ranges::sort(periods);
    const Row period = periods[periods.size() / 2];
    const Row lead = leadOf(ops, anchors, period);
    std::vector<Row> cuts;
    for (const Row anchor : anchors) {
        if (anchor >= lead)
            cuts.push_back(anchor - lead);
    }
    cuts.push_back(count - cuts.back() <= period + period / 50 ? count : cuts.back() + period);
    return judgeCuts(sequence, cuts);
}

/// For each of the smallest counts, one kind that occurs so often and all through the capture.
std::vector<std::uint32_t> anchorKinds(const OpSequence& sequence)
{
    struct Spread {
        std::size_t count = 0;
        std::size_t first = 0;
        std::size_t last = 0;
    };
    std::vector<Spread> spreads(sequence.kindCount);
    for (std::size_t row = 0; row < sequence.kinds.size(); ++row) {
        Spread& spread = spreads[sequence.kinds[row]];
        if (spread.count == 0)
            spread.first = row;
        spread.last = row;
        ++spread.count;
    }
    std::map<std::size_t, std::uint32_t> byCount;
    for (std::uint32_t kind = 0; kind < spreads.size(); ++kind) {
        if (spreads[kind].count >= fewestRepeats &&
            (spreads[kind].last - spreads[kind].first) * 2 >= sequence.kinds.size())
            byCount.try_emplace(spreads[kind].count, kind);
    }
    std::vector<std::uint32_t> kinds;
    for (auto entry = byCount.begin(); entry != byCount.end() && kinds.size() < mostAnchors; ++entry)
        kinds.push_back(entry->second);
    return kinds;
}

Repetition bestRepetition(const OpTable& ops, const OpSequence& sequence)
{
    const std::vector<std::uint32_t> kinds = anchorKinds(sequence);
    Repetition best;
    // A shorter period wins only if it explains as much: a model's layers repeat too, but not its head.
    for (const std::uint32_t kind : kinds) {
        if (Repetition found = repetitionAt(ops, sequence, kind, 1); found.held >= best.held - 0.002)
            best = std::move(found);
    }
    for (std::size_t stride = 2; stride <= 8 && best.held < leastHeld && !kinds.empty(); ++stride)
        best = repetitionAt(ops, sequence, kinds.front(), stride);
    return best.held >= leastHeld ? best : Repetition();
}

/// The launch of the first linked op from the middle of a step on.
SliceRef launchAmid(const OpTable& ops, const Step& step)
{
    const Row last = ops.firstFrom(step.range().end);
    for (Row row = std::midpoint(ops.firstFrom(*step.start), last); row < last; ++row) {
        if (ops.launch[row])
            return ops.launch[row];
    }
    return {};
}

/// Whether one graph launch, module call or marked range launched all of `repeats`.
bool areOfOneCall(const Capture& capture, const OpTable& ops, std::span<const Step> repeats)
{
    const SliceRef first = launchAmid(ops, repeats.front());
    const SliceRef last = launchAmid(ops, repeats.back());
    if (!first || !last)
        return false;
    if (first == last)
        return true;
    const SliceTable& slices = capture.tracks[first.track].slices;
    const Nanos lastLaunch = capture.rangeOf(last).start;
    for (std::optional<Row> row = first.row; row; row = slices.parentOf(*row)) {
        const SliceRole role = slices.role[*row];
        if ((role == SliceRole::Module || role == SliceRole::UserRange) &&
            slices.range(*row).contains(lastLaunch))
            return true;
    }
    return false;
}

/// A range around a whole training loop holds real steps, which shows in their loads or updates.
bool loadsOrUpdatesRepeat(const Capture& capture)
{
    return std::ranges::any_of(capture.tracks, [](const Track& track) {
        const auto repeats = [&](SliceRole role) {
            return std::cmp_greater_equal(std::ranges::count(track.slices.role.values(), role), fewestRepeats);
        };
        return repeats(SliceRole::Optimizer) || repeats(SliceRole::Loader);
    });
}

} // namespace

std::vector<Step> inferSteps(const OpTable& ops)
{
    // Names tell more ops apart, but in eager mode they can count up.
    Repetition found = bestRepetition(ops, sequenceOf(ops, ops.name));
    if (found.cuts.empty() && ops.name != ops.type)
        found = bestRepetition(ops, sequenceOf(ops, ops.type));
    std::vector<Step> steps;
    for (std::size_t index = 0; index + 1 < found.cuts.size(); ++index) {
        const Nanos start = ops.start[found.cuts[index]];
        Nanos end = start;
        if (index + 2 < found.cuts.size()) {
            end = ops.start[found.cuts[index + 1]];
        } else {
            for (Row row = found.cuts[index]; row < found.cuts.back(); ++row)
                end = std::max(end, ops.range(row).end);
        }
        if (end - start > longestDuration)
            return {};
        steps.push_back({.number = std::ssize(steps) + 1,
                         .start = start,
                         .duration = end - start,
                         .covered = true,
                         .inferred = true});
    }
    return steps;
}

void inferMissingSteps(Capture& capture)
{
    for (Device& device : capture.devices) {
        if (device.steps.empty())
            device.steps = inferSteps(device.ops);
        if (!device.steps.empty() && device.steps.front().inferred && device.steps.front().start &&
            device.steps.back().start && areOfOneCall(capture, device.ops, device.steps) &&
            !loadsOrUpdatesRepeat(capture))
            device.steps.clear();
    }
}

} // namespace npuscope
