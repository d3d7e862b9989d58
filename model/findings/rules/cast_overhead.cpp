#include "base/statistics.h"
#include "findings/rule.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

constexpr std::array conversions{NameTrait::CastOp, NameTrait::LayoutOp};

std::vector<Row> conversionsIn(const DeviceWindow& window)
{
    std::vector<Row> both;
    std::ranges::merge(window.select(conversions[0]), window.select(conversions[1]), std::back_inserter(both));
    return both;
}

/// The sum of what the hotspots show for the two types.
Nanos conversionTime(const DeviceWindow& window)
{
    return window.perStep(window.sum(window.select(conversions[0]))) +
           window.perStep(window.sum(window.select(conversions[1])));
}

Finding describeConversions(const DeviceWindow& window, const std::vector<Row>& steady)
{
    const OpTable& ops = window.ops();
    const Nanos total = window.sum(conversionsIn(window));
    Finding finding{.title = Message("cast.title", window.describeShareOfOpTime(total)),
                    .ops = steady,
                    .budgetLine = BudgetLine::OtherCompute};
    for (const NameTrait trait : conversions) {
        const std::vector<Row>& rows = window.select(trait);
        if (rows.empty())
            continue;
        finding.evidence.emplace_back("cast.type", window.device().text(ops.type[rows.front()]),
                                      window.describe(window.sum(rows)),
                                      window.describeCalls(ops.callsOf(rows)));
        if (window.sum(rows) * 4 >= total)
            finding.see(trait == NameTrait::CastOp ? "casts" : "layouts").ops = rows;
    }
    const Row largest = std::ranges::max(steady, {}, [&](Row row) { return ops.duration[row]; });
    if (largest > 0 && largest + 1 < ops.timedCount())
        finding.evidence.emplace_back("cast.neighbours", window.device().text(ops.type[largest - 1]),
                                      window.device().text(ops.type[largest + 1]));
    return finding;
}

Outcome castOverhead(const OpEvidence& evidence)
{
    if (!evidence.window.hasEnoughOps() || !evidence.onAscend)
        return Outcome::notChecked();
    const std::vector<Row> steady = conversionsIn(evidence.window);
    if (shareOf(evidence.window.sum(steady), evidence.window.opTime()) < threshold("cast-overhead.share") ||
        steady.size() == evidence.window.rows().size())
        return Outcome::fine();
    return evidence.costing(
        conversionTime, [&](const DeviceWindow& window, Nanos) { return describeConversions(window, steady); });
}

} // namespace

extern const Rule castOverheadRule{.id = "cast-overhead", .checkOps = castOverhead, .needsCauses = false};

} // namespace npuscope
