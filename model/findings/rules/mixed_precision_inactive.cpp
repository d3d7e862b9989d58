#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

std::optional<Message> whyMixedPrecisionCannotHelp(const OpEvidence& evidence)
{
    if (!evidence.window.hasEnoughOps() || !evidence.onAscend)
        return std::nullopt;
    const DeviceWindow& window = evidence.window;
    const double share = shareOf(window.sum(window.select(NameTrait::MatrixOp)), window.opTime());
    if (share == 0 || share >= threshold("mixed-precision-inactive.share"))
        return std::nullopt;
    const std::optional<Parts>& parts = window.figures().typicalParts;
    return Message(parts && (*parts)[Part::AiCpu] * 2 > parts->total() ? "explain.mixed-ai-cpu"
                                                                       : "explain.mixed-small",
                   asShare(share, 0));
}

Outcome wideMatrixOps(const OpEvidence& evidence)
{
    if (!evidence.window.hasEnoughOps() || !evidence.window.ops().inputs.recorded())
        return Outcome::notChecked();
    const DeviceWindow& window = evidence.window;
    std::vector<Row> rows = window.select(NameTrait::MatrixOp);
    const Nanos all = window.sum(rows);
    std::erase_if(rows, [&](Row row) {
        return window.device().capture->tensors.firstType(window.ops().inputs[row]) != ElementType::Float32;
    });
    const Nanos wide = window.sum(rows);
    if (shareOf(all, window.opTime()) < threshold("mixed-precision-inactive.share") ||
        shareOf(wide, all) <= threshold("mixed-precision-inactive.float32_share"))
        return Outcome::fine();
    return Finding{.title = Message("mixed.title", window.describe(wide)),
                   .evidence = {Message("mixed.shares", asShare(shareOf(all, window.opTime()), 0),
                                        asShare(shareOf(wide, all), 0))},
                   .severity = Severity::Low,
                   .ops = std::move(rows)};
}

Outcome mixedPrecisionInactive(const OpEvidence& evidence)
{
    Outcome outcome = wideMatrixOps(evidence);
    outcome.explanation = whyMixedPrecisionCannotHelp(evidence);
    return outcome;
}

} // namespace

extern const Rule mixedPrecisionInactiveRule{.id = "mixed-precision-inactive",
                                             .checkOps = mixedPrecisionInactive};

} // namespace npuscope
