#include "base/statistics.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "findings/rule.h"
#include "layers/call_paths.h"
#include "ops/thresholds.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

void describeSlowMatrixOp(Finding& finding, const DeviceWindow& window, const AlikeCalls& calls)
{
    const Work& work = *calls.work;
    const DeviceRef& device = window.device();
    // Masks, statistics and absent inputs follow the three that matter.
    std::vector<std::string_view> inputs = split(device.text(work.shapes), ';');
    inputs.resize(std::min<std::size_t>(inputs.size(), 3));
    std::erase(inputs, "");
    const std::string shapes = fmt::format("{}", fmt::join(inputs, ";"));
    const Message what = withUsualPlace(Message("finding.op-on", device.text(work.name), elided(shapes, 60)),
                                        window.figures(), calls.ops);
    std::vector<Message> sentences{
        withRates(withTimeAndCalls(what, window, calls.efficiency.time, calls.ops.size()), window, calls.ops)};
    const auto note = [&](bool applies, const std::string& sign) {
        if (applies) {
            sentences.emplace_back("low." + sign);
            finding.see(sign);
        }
    };
    note(work.isUnaligned, "unaligned");
    note(work.precision == Precision::Float32 && device->vendor == Vendor::Ascend, "float32");
    note(work.usefulFlops > 0 && work.usefulFlops < work.flops / 2, "padded");
    if (work.hasUnknownMask)
        sentences.emplace_back("low.mask");
    // Merging helps only matmuls that are too small to fill the chip.
    constexpr Nanos longestSmallMatmul = 200'000;
    if (window.figures().families[calls.ops.front()] == Family::MatMul &&
        calls.efficiency.time < longestSmallMatmul * std::ssize(calls.ops))
        finding.see("product");
    finding.evidence.push_back(joined(" ", sentences));
}

std::vector<Row> opsWithWork(const DeviceWindow& window, bool (*test)(const Work&))
{
    return window.select([&](Row row) {
        const Work* work = window.device()->workOf(row);
        return work && work->flops > 0 && test(*work);
    });
}

Outcome lowEfficiency(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.typical;
    if (!window.hasTimeline() || window.budget()[BudgetLine::AtPeak] == 0)
        return Outcome::notChecked();
    std::vector<AlikeCalls> slow = groupByWork(window.figures(), window.rows());
    std::erase_if(slow, [&](const AlikeCalls& calls) {
        return calls.efficiency.headroom.value_or(0) == 0 ||
               !canReachTarget(*calls.work, window.figures().chipPeak);
    });
    std::ranges::stable_sort(slow, std::greater(),
                             [](const AlikeCalls& calls) { return *calls.efficiency.headroom; });
    Finding finding{.costIsPerStep = window.figures().perStep,
                    .topic = Topic::Roofline,
                    .budgetLine = BudgetLine::BelowPeak};
    Nanos headroom = 0;
    for (const AlikeCalls& calls : slow)
        headroom += *calls.efficiency.headroom;
    if (shareOf(headroom, window.length()) < threshold("low-efficiency.share"))
        return Outcome::fine();

    for (const AlikeCalls& calls : slow)
        finding.ops.insert(finding.ops.end(), calls.ops.begin(), calls.ops.end());
    std::ranges::sort(finding.ops);
    finding.cost = window.perStep(headroom);
    finding.title = Message("low.title", window.describe(window.sum(finding.ops)),
                            asShare(measureEfficiency(window.figures(), finding.ops).peakShare.value_or(0), 0));
    for (const AlikeCalls& calls : firstOf(slow))
        describeSlowMatrixOp(finding, window, calls);
    if (finding.seen.contains("float32"))
        finding.see("float32").ops =
            opsWithWork(window, [](const Work& work) { return work.precision == Precision::Float32; });
    if (finding.seen.contains("unaligned")) {
        // Aligning is taken to win back half of the distance to the target.
        Sign& sign = finding.see("unaligned");
        sign.ops = opsWithWork(window, [](const Work& work) { return work.isUnaligned; });
        const Efficiency unaligned = measureEfficiency(window.figures(), sign.ops);
        sign.factor = 1 - shareOf(unaligned.headroom.value_or(0), unaligned.time) / 2;
    }
    finding.evidence.emplace_back("low.target", asShare(threshold("low-efficiency.target"), 0));
    if (window.figures().chipPeak.source == PeakSource::Assumed)
        finding.evidence.emplace_back("low.assumed");
    return finding;
}

} // namespace

extern const Rule lowEfficiencyRule{.id = "low-efficiency", .checkOps = lowEfficiency};

} // namespace npuscope
