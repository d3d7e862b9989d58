#include "base/statistics.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

std::vector<Row> matrixOpsIn(const DeviceWindow& window)
{
    if (window.device()->vendor == Vendor::Ascend)
        return window.select(NameTrait::MatrixOp);
    return window.select([&](Row row) { return isMatrixFamily(window.figures().families[row]); });
}

/// A GPU's kernel has the types of the call that launched it. Where those were not recorded, its name may tell.
std::vector<Row> inFloat32(const DeviceWindow& window, std::vector<Row> rows)
{
    const OpTable& ops = window.ops();
    const Capture& capture = *window.device().capture;
    auto isPlain = namesWith(NameTrait::PlainFloat32Kernel, capture.strings);
    const bool isAscend = window.device()->vendor == Vendor::Ascend;
    std::erase_if(rows, [&](Row row) {
        if (isAscend)
            return capture.tensors.firstType(ops.inputs[row]) != ElementType::Float32;
        // Under autocast the outermost call has float32 inputs, and the call with the formula does not.
        const Work* work = window.device()->workOf(row);
        if (work && work->precision != Precision::Unknown)
            return work->precision != Precision::Float32 && work->precision != Precision::ShortFloat32;
        return !isPlain(ops.type[row]);
    });
    return rows;
}

/// `steadyOps` are the matrix ops in float32 of all steady steps.
Finding describeFloat32(const OpEvidence& evidence, const std::vector<Row>& steadyOps)
{
    const DeviceWindow& typical = evidence.typical;
    const std::vector<Row> all = matrixOpsIn(typical);
    const std::vector<Row> wide = inFloat32(typical, all);
    Finding finding{.title = Message("mixed.title"),
                    .evidence = {Message("mixed.shares", typical.describeShareOfOpTime(typical.sum(all)),
                                         asShare(shareOf(typical.sum(wide), typical.sum(all)), 0))},
                    .costIsPerStep = typical.figures().perStep,
                    .severity = Severity::Low,
                    .ops = steadyOps,
                    .budgetLine = computeLineOf(typical, wide)};
    if (typical.length() > 0)
        finding.cost = typical.perStep(typical.sum(wide));
    finding.see("float32-matmuls");

    auto isPlain = namesWith(NameTrait::PlainFloat32Kernel, typical.device().capture->strings);
    std::vector<Row> plain = wide;
    std::erase_if(plain, [&](Row row) { return !isPlain(typical.ops().type[row]); });
    if (!evidence.onAscend && typical.figures().chipPeak.of(Precision::ShortFloat32) > 0 &&
        typical.sum(plain) * 2 > typical.sum(wide))
        finding.see("tf32-off");
    return finding;
}

Outcome mixedPrecisionInactive(const OpEvidence& evidence)
{
    const DeviceWindow& steady = evidence.window;
    const std::vector<Row> matrixOps = matrixOpsIn(steady);
    const std::vector<Row> wideOps = inFloat32(steady, matrixOps);
    const Nanos wideTime = steady.sum(wideOps);
    const bool hasTypes = steady.ops().inputs.recorded() || steady.ops().frameworkInputTypes.recorded();
    if (!steady.hasEnoughOps() || (!hasTypes && wideTime == 0))
        return Outcome::notChecked();
    const DeviceWindow& typical = evidence.typical;
    const Nanos matrixTime = typical.sum(matrixOpsIn(typical));
    const bool isSmallShare =
        shareOf(steady.sum(matrixOps), steady.opTime()) < threshold("mixed-precision-inactive.share");
    Outcome outcome = Outcome::fine();
    // Whoever has switched it on, and sees no gain, needs to hear this too.
    if (isSmallShare && matrixTime > 0 && typical.parts()[Part::AiCpu] * 2 > typical.parts().total())
        outcome.explanation = Message("explain.mixed-ai-cpu", typical.describeShareOfOpTime(matrixTime));
    if (shareOf(wideTime, steady.sum(matrixOps)) <= threshold("mixed-precision-inactive.float32_share") ||
        outcome.explanation)
        return outcome;
    if (isSmallShare) {
        outcome.explanation = Message("explain.mixed-small", typical.describeShareOfOpTime(matrixTime));
        return outcome;
    }
    return describeFloat32(evidence, wideOps);
}

} // namespace

extern const Rule mixedPrecisionInactiveRule{.id = "mixed-precision-inactive",
                                             .checkOps = mixedPrecisionInactive};

} // namespace npuscope
