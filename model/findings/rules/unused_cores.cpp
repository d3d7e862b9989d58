#include "base/statistics.h"
#include "base/unicode.h"
#include "findings/rule.h"
#include "layers/call_paths.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

/// The number of the chip's cores of the kind that the op runs on. It is zero if unknown, and for a mixed op,
/// whose blocks are of two kinds.
int coresFor(const Device& device, Row row)
{
    if (device.ops.unit[row] == Unit::AiCore)
        return device.chip.matrixCores;
    return device.ops.unit[row] == Unit::AiVector ? device.chip.vectorCores : 0;
}

Nanos timeOfUnusedCores(const Device& device, std::span<const Row> rows)
{
    double time = 0;
    for (const Row row : rows)
        time += static_cast<double>(device.ops.duration[row]) *
                (1 - shareOf(device.workOf(row)->blocks, coresFor(device, row)));
    return std::llround(time);
}

/// The times of the cores in one launch. It covers only the kind of core that ends last.
struct CoreSpread {
    const CoreRun* slowest;
    Nanos fastest;
    Nanos mean;
    std::int64_t cores;

    Nanos lost() const { return slowest->time - mean; }
};

CoreSpread spreadOfCores(std::span<const CoreRun> runs)
{
    const CoreRun& slowest = *std::ranges::max_element(runs, {}, &CoreRun::time);
    CoreSpread spread{&slowest, slowest.time, 0, 0};
    double sum = 0;
    for (const CoreRun& run : runs) {
        if (run.unit != slowest.unit)
            continue;
        spread.fastest = std::min(spread.fastest, run.time);
        sum += static_cast<double>(run.time);
        ++spread.cores;
    }
    spread.mean = std::llround(sum / static_cast<double>(spread.cores));
    return spread;
}

Outcome unevenCores(const DeviceWindow& window)
{
    const DeviceRef& device = window.device();
    std::optional<CoreSpread> worst;
    Finding finding{
        .advice = {Message("cores.even-out")}, .adviceIsComplete = true, .severity = Severity::Medium};
    for (const Row row : window.rows()) {
        const std::span<const CoreRun> runs = coreRunsOf(*device.device, row);
        if (runs.empty())
            continue;
        const CoreSpread spread = spreadOfCores(runs);
        if (static_cast<double>(spread.lost()) < threshold("unused-cores.uneven_ns") ||
            shareOf(spread.lost(), device->ops.duration[row]) < threshold("unused-cores.uneven_share"))
            continue;
        finding.ops.push_back(row);
        if (!worst || spread.lost() > worst->lost())
            worst = spread;
    }
    if (!worst)
        return Outcome::fine();
    const CoreRun& slowest = *worst->slowest;
    const std::string name = elided(device.text(device->ops.name[slowest.op]), 60);
    finding.title = Message("cores.uneven-title", name, asDuration(slowest.time), asDuration(worst->mean));
    finding.evidence.emplace_back("cores.uneven", name, worst->cores, device.text(slowest.core), slowest.block,
                                  asDuration(slowest.time), asDuration(worst->fastest));
    return finding;
}

Outcome unusedCores(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.typical;
    const Device& device = *window.device().device;
    if (!device.coreRuns.empty())
        return unevenCores(window);
    if (!window.hasTimeline() || device.chip.matrixCores <= 0 ||
        std::ranges::none_of(device.works, [](const Work& work) { return work.blocks > 0; }))
        return Outcome::notChecked();
    std::vector<Row> rows = window.select([&, shortest = threshold("unused-cores.op_ns")](Row row) {
        const Work* work = device.workOf(row);
        return work && work->blocks > 0 && work->blocks < coresFor(device, row) &&
               static_cast<double>(device.ops.duration[row]) > shortest && !window.isCollective(row);
    });
    const Nanos unused = timeOfUnusedCores(device, rows);
    if (shareOf(unused, window.length()) < threshold("unused-cores.share"))
        return Outcome::fine();

    Finding finding{.title = Message("cores.title", window.describe(window.sum(rows))),
                    .cost = window.perStep(unused),
                    .costIsPerStep = window.figures().perStep,
                    .budgetLine = computeLineOf(window, rows)};
    std::vector<OpsByLabel> types = groupByLabel(window, rows);
    std::ranges::stable_sort(types, std::greater(),
                             [&](const OpsByLabel& type) { return timeOfUnusedCores(device, type.ops); });
    for (const OpsByLabel& type : firstOf(types)) {
        const Row worst =
            std::ranges::max(type.ops, {}, [&](Row row) { return timeOfUnusedCores(device, {&row, 1}); });
        finding.evidence.emplace_back(
            "cores.type",
            withTimeAndCalls(withUsualPlace(asText(type.label), window.figures(), type.ops), window, type.time,
                             type.ops.size()),
            elided(window.device().text(device.ops.shapes(worst)), 60), device.workOf(worst)->blocks,
            coresFor(device, worst));
    }
    finding.ops = std::move(rows);
    return finding;
}

} // namespace

extern const Rule unusedCoresRule{.id = "unused-cores", .checkOps = unusedCores};

} // namespace npuscope
