#include "base/statistics.h"
#include "findings/rule.h"
#include "layers/call_paths.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

Nanos scalarTimeOf(const OpTable& ops, std::span<const Row> rows)
{
    double time = 0;
    for (const Row row : rows) {
        const PipeRatios pipes = ops.pipes[row];
        time += std::min(*pipes[Pipe::Scalar] * pipes.coreShare().value_or(1), 1.0) *
                static_cast<double>(ops.duration[row]);
    }
    return std::llround(time);
}

Outcome scalarBound(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.typical;
    const OpTable& ops = window.ops();
    if (!ops.pipes.recorded())
        return Outcome::notChecked();
    // A collective on a core waits by polling, which counts as scalar work.
    std::vector<Row> rows = window.select([&, shortest = threshold("scalar-bound.op_ns")](Row row) {
        return static_cast<double>(ops.duration[row]) > shortest && window.figures().computesOnCore(row) &&
               ops.pipes[row].busiest() == Pipe::Scalar &&
               boundByCounters(ops.pipes[row], window.figures().families[row]) == Pipe::Scalar;
    });
    const double share = shareOf(window.sum(rows), window.coreOpTime());
    if (share < threshold("scalar-bound.share"))
        return Outcome::fine();

    Finding finding{.title = Message("scalar.title", asShare(share, 0)),
                    .costIsPerStep = window.figures().perStep,
                    .severity = Severity::Medium,
                    .budgetLine = computeLineOf(window, rows)};
    if (window.length() > 0)
        finding.cost = window.perStep(scalarTimeOf(ops, rows));
    const std::vector<OpsByLabel> types = groupByLabel(window, rows);
    for (const OpsByLabel& type : firstOf(types))
        finding.evidence.emplace_back(
            "scalar.type",
            withTimeAndCalls(withUsualPlace(asText(type.label), window.figures(), type.ops), window, type.time,
                             type.ops.size()),
            asShare(shareOf(scalarTimeOf(ops, type.ops), type.time), 0));
    if (ops.unit[types.front().ops.front()] == Unit::Mix)
        finding.evidence.emplace_back("scalar.mixed");
    // The user cannot lay out the rows of a fused attention or a matmul in another way.
    if (window.figures().types.size() <= mostTypesOfKernelTest)
        finding.see("kernel");
    else if (!isMatrixFamily(window.figures().families[types.front().ops.front()]))
        finding.see("model");
    finding.ops = std::move(rows);
    return finding;
}

} // namespace

extern const Rule scalarBoundRule{.id = "scalar-bound", .checkOps = scalarBound};

} // namespace npuscope
