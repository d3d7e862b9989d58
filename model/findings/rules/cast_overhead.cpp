#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome castOverhead(const OpEvidence& evidence)
{
    if (!evidence.window.hasEnoughOps() || !evidence.onAscend)
        return Outcome::notChecked();
    const DeviceWindow& window = evidence.window;
    const OpTable& ops = window.ops();
    const std::vector<Row> casts = window.select(NameTrait::CastOp);
    const std::vector<Row> layouts = window.select(NameTrait::LayoutOp);
    std::vector<Row> both;
    std::ranges::merge(casts, layouts, std::back_inserter(both));
    const double share = shareOf(window.sum(both), window.opTime());
    if (share < threshold("cast-overhead.share") || both.size() == window.rows().size())
        return Outcome::fine();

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

} // namespace

extern const Rule castOverheadRule{.id = "cast-overhead", .checkOps = castOverhead};

} // namespace npuscope
