#include "compare/compare_window.h"

#include "base/statistics.h"
#include "base/strings.h"
#include "ops/names.h"
#include "steps/launched_work.h"
#include "steps/step_times.h"

#include <map>

namespace npuscope {

std::string_view keyOf(WindowKind kind)
{
    constexpr std::array<std::string_view, 4> keys{"typical", "step", "range", "all"};
    return keys[static_cast<std::size_t>(kind)];
}

std::vector<Nanos> CompareWindow::meansOf(std::span<const Nanos> sums, std::int64_t count) const
{
    std::vector<Nanos> means = meansThatAddUp(sums, count);
    Nanos before = 0;
    for (Nanos& mean : means) {
        const Nanos after = before + mean;
        mean = scaled(after) - scaled(before);
        before = after;
    }
    return means;
}

CompareWindow typicalWindow(const FiguresPtr& figures, StepKind kind)
{
    const std::vector<Step>& steps = figures->device->steps;
    const StepTimes times = kind == figures->steps.kind ? figures->steps : analyseSteps(steps, kind);
    const Step& nearest = steps[*times.representative];
    CompareWindow window{.figures = figures,
                         .kind = WindowKind::Typical,
                         .length = *times.typical,
                         .shown = nearest.start ? std::optional(nearest.range()) : std::nullopt,
                         .step = nearest.number,
                         .times = times,
                         .requests = medianCount(steps, times.steady, &Step::requests),
                         .tokens = medianCount(steps, times.steady, &Step::tokens)};
    if (times.coveredCount > 0 && figures->has(Capability::Timeline)) {
        for (const std::size_t step : times.middle)
            window.ranges.push_back(steps[step].range());
    }
    std::ranges::sort(window.ranges, {}, &TimeRange::start);
    return window;
}

namespace {

CompareWindow sumWindow(const FiguresPtr& figures, std::int64_t divisor)
{
    return {.figures = figures, .length = figures->total.time / divisor, .sumDivisor = divisor};
}

/// The collectives of a digest are not all of its ops.
bool canBeSummed(const DeviceFigures& figures)
{
    return figures.has(Capability::Ops) && figures.has(Capability::ComputeOps);
}

} // namespace

bool hasTotalsOfSteps(const CompareWindow& window)
{
    return window.isStep() && !window.hasOps() && !window.figures->has(Capability::SingleOps);
}

CompareWindow windowOfOps(const CompareWindow& window)
{
    if (hasTotalsOfSteps(window))
        return sumWindow(window.figures, std::ssize(window.figures->device->steps));
    return window;
}

void agreeOnWindows(CompareWindow& base, CompareWindow& other)
{
    if ((base.isSum() || other.isSum()) && canBeSummed(*base.figures) && canBeSummed(*other.figures)) {
        // Two tests of one kernel each may have launched it more or less often.
        const bool byCall = base.figures->types.size() == 1 && other.figures->types.size() == 1;
        for (CompareWindow* window : {&base, &other})
            *window = sumWindow(window->figures, byCall ? window->figures->total.count : 1);
    }
    if (base.kind != WindowKind::Typical || other.kind != WindowKind::Typical)
        return;
    for (const StepKind kind :
         {other.times.kind, base.times.kind, StepKind::Decode, StepKind::Prefill, StepKind::Mixed}) {
        if (hasStepsOf(*base.figures, kind) && hasStepsOf(*other.figures, kind)) {
            base = typicalWindow(base.figures, kind);
            other = typicalWindow(other.figures, kind);
            return;
        }
    }
}

bool hasStepsOf(const DeviceFigures& figures, StepKind kind)
{
    return std::ranges::find(figures.device->steps, kind, &Step::kind) != figures.device->steps.end();
}

std::optional<CompareWindow> defaultWindow(const FiguresPtr& figures)
{
    return figures->steps.typical ? typicalWindow(figures, figures->steps.kind) : wholeWindow(figures);
}

CompareWindow rangeWindow(const FiguresPtr& figures, TimeRange range, std::string name)
{
    return {.figures = figures,
            .kind = WindowKind::Range,
            .ranges = {range},
            .length = range.length(),
            .shown = range,
            .name = std::move(name)};
}

CompareWindow stepWindow(const FiguresPtr& figures, std::size_t step)
{
    CompareWindow window = rangeWindow(figures, figures->device->steps[step].range());
    window.kind = WindowKind::Step;
    const Step& chosen = figures->device->steps[step];
    window.step = chosen.number;
    window.times = analyseSteps(figures->device->steps, chosen.kind);
    window.requests = chosen.requests;
    window.tokens = chosen.tokens;
    return window;
}

std::optional<CompareWindow> wholeWindow(const FiguresPtr& figures)
{
    if (!figures->span)
        return canBeSummed(*figures) ? std::optional(sumWindow(figures, 1)) : std::nullopt;
    CompareWindow window = rangeWindow(figures, *figures->span);
    window.kind = WindowKind::All;
    return window;
}

std::optional<CompareWindow> namedWindow(const FiguresPtr& figures, std::string_view name)
{
    const Capture& capture = *figures->device.capture;
    PerString closeness(capture.strings, [&](std::string_view text) {
        if (text == name)
            return 2;
        return contains(text, name) ? 1 : 0;
    });
    SliceRef best;
    std::pair<int, Nanos> bestScore(0, latestTime);
    for (std::uint32_t index = 0; index < capture.tracks.size(); ++index) {
        const Track& track = capture.tracks[index];
        if (track.device)
            continue;
        for (Row row = 0; row < track.slices.size(); ++row) {
            if (const std::pair score(closeness(track.slices.name[row]), track.slices.start[row]);
                score > bestScore) {
                best = {index, row};
                bestScore = score;
            }
        }
    }
    if (!best)
        return std::nullopt;
    const TimeRange onDevice =
        rangesOnDevice(capture, figures->device->ops, std::array{capture.rangeOf(best)}).front();
    return rangeWindow(figures, onDevice, std::string(capture.strings[capture.nameOf(best)]));
}

SavedWindow savedFormOf(const CompareWindow& window)
{
    return {std::string(keyOf(window.kind)), window.times.kind, window.step.value_or(0),
            window.shown.value_or(TimeRange()), window.name};
}

std::optional<CompareWindow> restoredWindow(const FiguresPtr& figures, const SavedWindow& saved)
{
    const std::vector<Step>& steps = figures->device->steps;
    if (saved.kind == keyOf(WindowKind::Typical) && saved.stepKind != StepKind::Plain &&
        hasStepsOf(*figures, saved.stepKind))
        return typicalWindow(figures, saved.stepKind);
    if (const std::optional<std::size_t> step = findStep(steps, saved.step);
        saved.kind == keyOf(WindowKind::Step) && step && steps[*step].covered)
        return stepWindow(figures, *step);
    if (saved.kind == keyOf(WindowKind::Range) && figures->span && figures->span->overlaps(saved.range))
        return rangeWindow(figures, saved.range, saved.name);
    if (saved.kind == keyOf(WindowKind::All) && wholeWindow(figures))
        return wholeWindow(figures);
    return defaultWindow(figures);
}

std::vector<std::string> rangeNames(const Capture& capture, std::size_t limit)
{
    std::map<std::string_view, Nanos> longest;
    auto isLibraryOp = namesWith(NameTrait::LibraryOp, capture.strings);
    // torch_npu records the user's ranges as it does ops. They are the outermost that hold others.
    const auto isUnmarkedRange = [&](const SliceTable& slices, Row row) {
        const std::optional<Row> parent = slices.parentOf(row);
        return slices.role[row] == SliceRole::FrameworkOp && !isLibraryOp(slices.name[row]) &&
               row + 1 < slices.size() && slices.parentOf(row + 1) == row &&
               (!parent ||
                (slices.role[*parent] != SliceRole::Backward &&
                 !(slices.role[*parent] == SliceRole::FrameworkOp && isLibraryOp(slices.name[*parent]))));
    };
    for (const Track& track : capture.tracks) {
        for (Row row = 0; row < track.slices.size(); ++row) {
            const std::string_view name = capture.strings[track.slices.name[row]];
            if (isNamedRange(track.slices.role[row]) || isUnmarkedRange(track.slices, row))
                longest[name] = std::max(longest[name], track.slices.duration[row]);
        }
    }
    std::vector<std::string> names;
    names.reserve(longest.size());
    for (const auto& [name, duration] : longest)
        names.emplace_back(name);
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return longest[name]; });
    names.resize(std::min(limit, names.size()));
    return names;
}

} // namespace npuscope
