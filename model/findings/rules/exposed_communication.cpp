#include "base/statistics.h"
#include "device/thresholds.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome exposedCommunication(const OpEvidence& evidence)
{
    const DeviceWindow* window = evidence.timeline();
    if (!window || window->figures().units[indexOf(Unit::Communication)].count == 0)
        return Outcome::notChecked();
    std::vector<Row> collectives = allRows(window->ops().timedCount());
    std::erase_if(collectives, [&](Row row) {
        return window->ops().unit[row] != Unit::Communication ||
               window->time().within(window->ops().range(row)) == 0;
    });
    const Nanos exposed = window->exposed(collectives);
    const double share = shareOf(exposed, window->length());
    if (share <= threshold("exposed-communication.share"))
        return Outcome::fine();
    Finding finding = window->costing(exposed, Message("exposed.title", asShare(share, 0)));
    finding.evidence = {Message("exposed.calls", window->describeCalls(collectives.size()),
                                window->describe(window->sum(collectives)))};
    finding.ops = std::move(collectives);
    finding.topic = Topic::Ranks;
    return finding;
}

} // namespace

extern const Rule exposedCommunicationRule{.id = "exposed-communication", .checkOps = exposedCommunication};

} // namespace npuscope
