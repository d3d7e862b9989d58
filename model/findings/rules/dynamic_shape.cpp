#include "base/number_map.h"
#include "base/statistics.h"
#include "base/unicode.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

#include <tsl/robin_set.h>

namespace npuscope {

namespace {

/// The ops whose type runs in most steady steps, but with their shape in half of those or fewer.
std::vector<Row> opsOfChangingShape(const DeviceWindow& window)
{
    struct Seen {
        std::size_t lastStep = 0;
        std::size_t steps = 0;

        /// Counts the step, and returns whether it was not counted before.
        bool add(std::size_t step)
        {
            const bool isNew = std::exchange(lastStep, step + 1) != step + 1;
            steps += isNew ? 1 : 0;
            return isNew;
        }
    };
    const OpTable& ops = window.ops();
    const std::vector<TimeRange>& steps = window.figures().windowRanges;
    const auto keyOfShape = [&](Row row) { return indexOf(ops.type[row]) << 32 | indexOf(ops.shapes(row)); };
    tsl::robin_map<StringId, Seen> types;
    tsl::robin_map<std::uint64_t, Seen, MixedHash> shapes;
    std::size_t lastStep = 0;
    const auto stepOf = [&](Row row) -> std::optional<std::size_t> {
        lastStep = lowerBoundNear(steps, lastStep, ops.start[row], [](TimeRange step) { return step.end - 1; });
        if (ops.shapes(row) == StringId::None || window.isCollective(row) || lastStep == steps.size() ||
            !steps[lastStep].contains(ops.start[row]))
            return std::nullopt;
        return lastStep;
    };
    for (const Row row : window.rows()) {
        if (const auto step = stepOf(row); step && shapes[keyOfShape(row)].add(*step))
            types[ops.type[row]].add(*step);
    }
    tsl::robin_set<std::uint64_t, MixedHash> changing;
    for (const auto& [key, shape] : shapes) {
        const std::size_t stepsOfType = types[static_cast<StringId>(key >> 32)].steps;
        if (stepsOfType >= std::max<std::size_t>(2, steps.size() / 2 + 1) && shape.steps * 2 <= stepsOfType)
            changing.insert(key);
    }
    if (changing.empty())
        return {};
    return window.select([&](Row row) { return changing.contains(keyOfShape(row)) && stepOf(row); });
}

std::optional<Finding> recompilations(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.window;
    const std::vector<TimeRange> calls = window.hostSpans(SliceRole::Compile);
    if (static_cast<double>(calls.size()) < threshold("dynamic-shape.compile_calls"))
        return std::nullopt;
    const TimeRange longest = std::ranges::max(
        calls, {}, [&](TimeRange call) { return window.time().within(call) > 0 ? call.length() : 0; });
    if (window.time().within(longest) == 0 ||
        static_cast<double>(longest.length()) <= threshold("dynamic-shape.compile_ns"))
        return std::nullopt;
    return evidence.costing([&](const DeviceWindow& some) { return some.perStep(some.idleInside(calls)); },
                            [&](const DeviceWindow&, Nanos) {
                                return Finding{.title = Message("dynamic.compiles", asCount(std::ssize(calls)),
                                                                asDuration(longest.length())),
                                               .seen = {{"compiling", {}}},
                                               .range = longest,
                                               .budgetLine = BudgetLine::IdleHost};
                            });
}

/// Text generation without a KV cache: the first matmul of each step has one more row for each sequence.
std::optional<Finding> growingSequence(const DeviceWindow& window)
{
    constexpr std::size_t fewestSteps = 3;
    constexpr std::int64_t shortestSequence = 16;
    // A matmul with this many rows takes about as long as one with a single row, since both only read the
    // weights.
    constexpr std::int64_t rowsOfSmallMatmul = 256;
    const OpTable& ops = window.ops();
    const std::vector<TimeRange>& steps = window.figures().windowRanges;
    std::vector<std::int64_t> rowCounts;
    Row example = 0;
    for (const TimeRange step : steps) {
        for (Row row = ops.firstFrom(step.start), end = ops.firstFrom(step.end); row < end; ++row) {
            if (window.figures().families[row] != Family::MatMul)
                continue;
            const std::vector<Tensor> inputs = window.device().capture->tensors.tensorsOf({ops.shapes(row)});
            // A matmul with a weight has it as its second input. The other sizes of the first are its rows.
            if (inputs.size() < 2 || inputs[0].sizes.size() < 2 || inputs[1].sizes.size() != 2)
                continue;
            const std::vector<std::int64_t>& sizes = inputs[0].sizes;
            rowCounts.push_back(sizes[sizes.size() - 2]);
            example = row;
            break;
        }
    }
    if (rowCounts.size() < std::max(fewestSteps, steps.size()) || rowCounts.front() < 1 ||
        rowCounts[1] <= rowCounts.front())
        return std::nullopt;
    const std::int64_t growth = rowCounts[1] - rowCounts.front();
    const auto growsOtherwise = [&](std::int64_t before, std::int64_t after) {
        return after != before + growth;
    };
    // A sweep over sizes grows by a large part of its first size.
    if (rowCounts.front() % growth != 0 || rowCounts.front() / growth < shortestSequence ||
        std::ranges::adjacent_find(rowCounts, growsOtherwise) != rowCounts.end() ||
        window.shows(NameTrait::Backward, SliceRole::Backward))
        return std::nullopt;
    const Message rows("dynamic.growing-rows",
                       DeviceWindow::shownName(window.device().text(window.figures().labelOf(example))),
                       asCount(rowCounts.front()), asCount(rowCounts.back()), rowCounts.size());
    std::vector<Row> changing = opsOfChangingShape(window);
    return Finding{.title = Message("dynamic.growing"),
                   .evidence = {rows},
                   .seen = {{"growing-sequence",
                             {.because = rows,
                              .factor = std::clamp(shareOf(rowsOfSmallMatmul, rowCounts.back()), 0.25, 1.0)}}},
                   .cost = window.perStep(window.sum(changing)),
                   .ops = std::move(changing)};
}

Outcome dynamicShapeInOps(const OpEvidence& evidence)
{
    if (!evidence.timeline())
        return Outcome::notChecked();
    const DeviceWindow& window = evidence.window;
    const OpTable& ops = window.ops();
    if (std::optional<Finding> found = recompilations(evidence))
        return *found;
    // A serving engine's batch changes by design.
    if (window.figures().windowRanges.size() < 2 || window.figures().steps.kind != StepKind::Plain ||
        !(ops.inputs.recorded() || ops.frameworkShapes.recorded()))
        return Outcome::fineIf(evidence.onAscend && ops.launch.recorded());
    if (std::optional<Finding> found = growingSequence(window))
        return *found;
    std::vector<Row> changing = opsOfChangingShape(window);
    const double share = shareOf(window.sum(changing), window.opTime());
    if (share < threshold("dynamic-shape.share"))
        return Outcome::fine();
    const Row largest = std::ranges::max(changing, {}, [&](Row row) { return ops.duration[row]; });
    return Finding{.title = Message("dynamic.shapes", window.describeShareOfOpTime(window.sum(changing))),
                   .evidence = {Message("dynamic.example", elided(window.device().text(ops.type[largest]), 70),
                                        window.device().text(ops.shapes(largest)))},
                   .severity = Severity::Low,
                   .ops = std::move(changing)};
}

/// Measured compilations come first, then rebuilds in the log, then shapes that merely change.
Outcome dynamicShape(const Evidence& evidence)
{
    const std::optional<Finding>& measured = evidence.ofOps.finding;
    if (!evidence.log || (measured && measured->cost))
        return evidence.ofOps;
    if (!evidence.logFigures.samples.empty()) {
        const std::vector<std::uint64_t>& lines = evidence.log->graphRuns.rebuildLines;
        const auto late = std::ranges::upper_bound(lines, evidence.logFigures.samples.front().line);
        if (static_cast<double>(lines.end() - late) >= threshold("dynamic-shape.rebuilds"))
            return Finding{.title = Message("dynamic.rebuilds", lines.end() - late),
                           .evidence = {Message("dynamic.first-rebuild", *late)},
                           .seen = {{"compiling", {}}},
                           .severity = Severity::Medium,
                           .line = *late};
    }
    return {evidence.ofOps.checked || evidence.log->graphRuns.runs > 0, measured};
}

} // namespace

extern const Rule dynamicShapeRule{
    .id = "dynamic-shape", .checkOps = dynamicShapeInOps, .checkRun = dynamicShape, .startsEarly = true};

} // namespace npuscope
