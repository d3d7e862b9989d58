#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rules.h"

namespace npuscope {
namespace {

/// The ops whose type runs in most steady steps, but with their shape in half of those or fewer.
std::vector<Row> opsOfChangingShape(const DeviceWindow& window)
{
    struct Seen {
        std::size_t lastStep = 0;
        std::size_t steps = 0;

        void in(std::size_t step) { steps += std::exchange(lastStep, step + 1) != step + 1 ? 1 : 0; }
    };
    const OpTable& ops = window.ops();
    const std::vector<TimeRange>& steps = window.figures().windowRanges;
    const auto keyOfShape = [&](Row row) { return std::pair(ops.type[row], ops.shapes(row)); };
    tsl::robin_map<StringId, Seen> types;
    std::map<std::pair<StringId, StringId>, Seen> shapes;
    std::vector<Row> rows;
    for (const Row row : window.rows()) {
        // A device runs behind its host, so an op belongs to the step that launched it.
        const SliceRef launch = ops.launch[row];
        const Nanos time =
            launch ? window.device().capture->tracks[launch.track].slices.start[launch.row] : ops.start[row];
        const auto step = std::ranges::upper_bound(steps, time, {}, &TimeRange::end);
        if (ops.shapes(row) == StringId::None || step == steps.end() || !step->contains(time))
            continue;
        types[ops.type[row]].in(step - steps.begin());
        shapes[keyOfShape(row)].in(step - steps.begin());
        rows.push_back(row);
    }
    std::erase_if(rows, [&](Row row) {
        return types[ops.type[row]].steps < std::max<std::size_t>(2, steps.size() / 2 + 1) ||
               shapes[keyOfShape(row)].steps * 2 > types[ops.type[row]].steps;
    });
    return rows;
}

std::optional<Finding> recompilations(const DeviceWindow& window)
{
    const std::vector<TimeRange> calls = window.hostSpans(SliceRole::Compile);
    if (static_cast<double>(calls.size()) < threshold("dynamic-shape.compile_calls"))
        return std::nullopt;
    const TimeRange longest = std::ranges::max(
        calls, {}, [&](TimeRange call) { return window.time().within(call) > 0 ? call.length() : 0; });
    if (window.time().within(longest) == 0 ||
        static_cast<double>(longest.length()) <= threshold("dynamic-shape.compile_ns"))
        return std::nullopt;
    Finding finding =
        window.costing(window.idleInside(calls),
                       Message("dynamic.compiles", asCount(std::ssize(calls)), asDuration(longest.length())));
    finding.range = longest;
    return finding;
}

} // namespace

Outcome mixedPrecisionInactive(const Case& of)
{
    if (!of.window || !of.window->hasEnoughOps() || !of.window->ops().inputs.recorded())
        return Outcome::nothing(false);
    const DeviceWindow& window = *of.window;
    std::vector<Row> rows = window.select(NameTrait::MatrixOp);
    const Nanos all = window.sum(rows);
    std::erase_if(rows, [&](Row row) {
        return window.device().capture->tensors.firstType(window.ops().inputs[row]) != ElementType::Float32;
    });
    const Nanos wide = window.sum(rows);
    if (shareOf(all, window.opTime()) < threshold("mixed-precision-inactive.share") ||
        shareOf(wide, all) <= threshold("mixed-precision-inactive.float32_share"))
        return Outcome::nothing();
    return Finding{.title = Message("mixed.title", window.describe(wide)),
                   .evidence = {Message("mixed.shares", asShare(shareOf(all, window.opTime()), 0),
                                        asShare(shareOf(wide, all), 0))},
                   .severity = Severity::Low,
                   .ops = std::move(rows)};
}

std::optional<Message> whyMixedPrecisionCannotHelp(const Case& of)
{
    if (!of.window || !of.window->hasEnoughOps() || !of.onAscend)
        return std::nullopt;
    const DeviceWindow& window = *of.window;
    const double share = shareOf(window.sum(window.select(NameTrait::MatrixOp)), window.opTime());
    if (share == 0 || share >= threshold("mixed-precision-inactive.share"))
        return std::nullopt;
    const std::optional<Parts>& parts = window.figures().typicalParts;
    return Message(parts && (*parts)[Part::AiCpu] * 2 > parts->total() ? "explain.mixed-ai-cpu"
                                                                       : "explain.mixed-small",
                   asShare(share, 0));
}

Outcome castOverhead(const Case& of)
{
    if (!of.window || !of.window->hasEnoughOps() || !of.onAscend)
        return Outcome::nothing(false);
    const DeviceWindow& window = *of.window;
    const OpTable& ops = window.ops();
    const std::vector<Row> casts = window.select(NameTrait::CastOp);
    const std::vector<Row> layouts = window.select(NameTrait::LayoutOp);
    std::vector<Row> both;
    std::ranges::merge(casts, layouts, std::back_inserter(both));
    const double share = shareOf(window.sum(both), window.opTime());
    if (share < threshold("cast-overhead.share") || both.size() == window.rows().size())
        return Outcome::nothing();

    Finding finding = window.costing(window.sum(both), Message("cast.title", asShare(share, 0)));
    for (const std::vector<Row>* rows : {&casts, &layouts}) {
        if (!rows->empty())
            finding.evidence.emplace_back("cast.type", window.device().text(ops.type[rows->front()]),
                                          window.describe(window.sum(*rows)),
                                          window.describeCalls(rows->size()));
    }
    const Row largest = std::ranges::max(both, {}, [&](Row row) { return ops.duration[row]; });
    if (largest > 0 && largest + 1 < ops.timedCount())
        finding.evidence.emplace_back("cast.neighbours", window.device().text(ops.type[largest - 1]),
                                      window.device().text(ops.type[largest + 1]));
    finding.ops = std::move(both);
    return finding;
}

Outcome dynamicShape(const Case& of)
{
    const DeviceWindow* window = of.timeline();
    if (std::optional<Finding> found = window ? recompilations(*window) : std::nullopt)
        return *found;
    if (of.log && !of.logFigures.samples.empty()) {
        const std::vector<std::uint64_t>& lines = of.log->graphRuns.rebuildLines;
        const auto late = std::ranges::upper_bound(lines, of.logFigures.samples.front().line);
        if (static_cast<double>(lines.end() - late) >= threshold("dynamic-shape.rebuilds"))
            return Finding{.title = Message("dynamic.rebuilds", lines.end() - late),
                           .evidence = {Message("dynamic.first-rebuild", *late)},
                           .severity = Severity::Medium,
                           .line = *late};
    }
    const bool hasShapes = window && window->figures().windowRanges.size() > 1 &&
                           (window->ops().inputs.recorded() || window->ops().frameworkShapes.recorded());
    std::vector<Row> changing = hasShapes ? opsOfChangingShape(*window) : std::vector<Row>();
    const double share = hasShapes ? shareOf(window->sum(changing), window->opTime()) : 0;
    if (share < threshold("dynamic-shape.share")) {
        const bool hasCalls = window && of.onAscend && window->ops().launch.recorded();
        return Outcome::nothing(hasShapes || hasCalls || (of.log && of.log->graphRuns.runs > 0));
    }
    const Row largest = std::ranges::max(changing, {}, [&](Row row) { return window->ops().duration[row]; });
    return Finding{.title = Message("dynamic.shapes", asShare(share, 0)),
                   .evidence = {Message("dynamic.example", window->device().text(window->ops().type[largest]),
                                        window->device().text(window->ops().shapes(largest)))},
                   .severity = Severity::Low,
                   .ops = std::move(changing)};
}

} // namespace npuscope
