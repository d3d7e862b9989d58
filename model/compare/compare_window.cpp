#include "compare/compare_window.h"

#include "base/strings.h"

#include <map>

namespace npuscope {
namespace {

CompareWindow typicalWindow(const FiguresPtr& figures)
{
    const std::vector<Step>& steps = figures->device->steps;
    const Step& nearest = steps[*figures->steps.representative];
    CompareWindow window{.figures = figures,
                         .kind = WindowKind::Typical,
                         .length = *figures->steps.typical,
                         .shown = nearest.start ? std::optional(nearest.range()) : std::nullopt,
                         .step = nearest.number};
    for (const std::size_t step : figures->steps.middle) {
        if (figures->perStep)
            window.ranges.push_back(steps[step].range());
    }
    std::ranges::sort(window.ranges, {}, &TimeRange::start);
    return window;
}

} // namespace

std::string_view keyOf(WindowKind kind)
{
    constexpr std::array<std::string_view, 4> keys{"typical", "step", "range", "all"};
    return keys[static_cast<std::size_t>(kind)];
}

std::optional<CompareWindow> defaultWindow(const FiguresPtr& figures)
{
    return figures->steps.typical ? typicalWindow(figures) : wholeWindow(figures);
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
    window.step = figures->device->steps[step].number;
    return window;
}

std::optional<CompareWindow> wholeWindow(const FiguresPtr& figures)
{
    if (!figures->span)
        return std::nullopt;
    CompareWindow window = rangeWindow(figures, *figures->span);
    window.kind = WindowKind::All;
    return window;
}

std::optional<CompareWindow> namedWindow(const FiguresPtr& figures, std::string_view name)
{
    const Capture& capture = *figures->device.capture;
    PerString closeness(capture.strings, [&](std::string_view text) {
        return text == name ? 2 : contains(text, name) ? 1 : 0;
    });
    std::optional<CompareWindow> best;
    std::pair<int, Nanos> bestScore(0, latestTime);
    for (const Track& track : capture.tracks) {
        for (Row row = 0; row < track.slices.size() && !track.device; ++row) {
            if (const std::pair score(closeness(track.slices.name[row]), track.slices.start[row]);
                score > bestScore) {
                best = rangeWindow(figures, track.slices.range(row),
                                   std::string(capture.strings[track.slices.name[row]]));
                bestScore = score;
            }
        }
    }
    return best;
}

std::vector<std::string> rangeNames(const Capture& capture, std::size_t limit)
{

    std::map<std::string_view, Nanos> longest;
    for (const Track& track : capture.tracks) {
        for (Row row = 0; row < track.slices.size(); ++row) {
            const std::string_view name = capture.strings[track.slices.name[row]];
            if (isNamedRange(track.slices.role[row]))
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
