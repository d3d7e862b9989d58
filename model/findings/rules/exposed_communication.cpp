#include "base/statistics.h"
#include "base/unicode.h"
#include "device/thresholds.h"
#include "findings/rule.h"
#include <map>

namespace npuscope {

namespace {

/// The collectives of one kind in a window.
struct KindOfExchange {
    CollectiveKind kind = CollectiveKind::Other;
    std::vector<Row> ops;
    Nanos time = 0;
    /// Of those whose transit was recorded.
    Nanos splitTime = 0;
    Nanos waiting = 0;
};

bool isPointToPoint(CollectiveKind kind)
{
    return kind == CollectiveKind::Send || kind == CollectiveKind::Receive ||
           kind == CollectiveKind::SendReceive;
}

/// The kind with most time. Sends and receives are one kind.
KindOfExchange largestKind(const DeviceWindow& window)
{
    std::map<CollectiveKind, KindOfExchange> kinds{{CollectiveKind::Other, {}}};
    for (const Collective& collective : window.device()->collectives) {
        if (!std::ranges::binary_search(window.rows(), collective.op))
            continue;
        const CollectiveKind kind =
            isPointToPoint(collective.kind) ? CollectiveKind::SendReceive : collective.kind;
        const Nanos duration = window.ops().duration[collective.op];
        KindOfExchange& exchange = kinds[kind];
        exchange.kind = kind;
        exchange.ops.push_back(collective.op);
        exchange.time += duration;
        exchange.splitTime += collective.transit ? duration : 0;
        exchange.waiting += std::max<Nanos>(0, duration - collective.transit.value_or(duration));
    }
    return std::ranges::max_element(kinds, {}, [](const auto& entry) { return entry.second.time; })->second;
}

/// What decides the remedy: whether the time is waiting or transfer, and of what.
void explainExchanges(Finding& finding, const DeviceWindow& window)
{
    const KindOfExchange largest = largestKind(window);
    if (largest.ops.empty())
        return;
    const Row longest = std::ranges::max(largest.ops, {}, [&](Row row) { return window.ops().duration[row]; });
    const std::string_view type = window.device().text(window.ops().type[longest]);
    finding.evidence.emplace_back("exposed.largest",
                                  isPointToPoint(largest.kind)
                                      ? Message("exposed.point-to-point")
                                      : asText(elided(type.substr(0, type.find_first_of("<(", 6)), 70)),
                                  window.describe(largest.time), window.describeCalls(largest.ops.size()));

    const bool isSplit = largest.splitTime * 10 >= largest.time * 9;
    const bool waits = isSplit && largest.waiting * 2 > largest.splitTime;
    finding.evidence.push_back(
        isSplit ? Message("exposed.waiting", asShare(shareOf(largest.waiting, largest.splitTime), 0))
                : Message("exposed.not-split"));
    if (isPointToPoint(largest.kind)) {
        finding.seen.insert("point-to-point");
        return;
    }
    if (waits || !isSplit)
        finding.seen.insert("may-wait");
    const bool reducesGradients =
        largest.kind == CollectiveKind::AllReduce && window.shows(NameTrait::Backward, SliceRole::Backward);
    const bool areMany =
        static_cast<double>(largest.ops.size()) >=
        threshold("exposed-communication.many_calls") * static_cast<double>(window.stepCount());
    if (reducesGradients && !waits)
        finding.seen.insert(areMany ? "many-gradient-calls" : "few-gradient-calls");
    else if (!waits)
        finding.seen.insert("other-transfers");
}

Outcome exposedCommunication(const OpEvidence& evidence)
{
    const DeviceWindow* steady = evidence.timeline();
    if (!steady || steady->figures().units[indexOf(Unit::Communication)].count == 0)
        return Outcome::notChecked();
    if (shareOf(steady->parts()[Part::Communication], steady->parts().total()) <=
        threshold("exposed-communication.share"))
        return Outcome::fine();
    return evidence.costing(
        [](const DeviceWindow& window) { return window.parts()[Part::Communication]; },
        [&](const DeviceWindow& window, Nanos cost) {
            Finding finding{.title =
                                Message("exposed.title", asShare(shareOf(cost, window.parts().total()), 0)),
                            .explainedBy = {"slow-rank"},
                            .topic = Topic::Ranks,
                            .budgetLine = BudgetLine::Communication};
            for (const Collective& collective : window.device()->collectives) {
                if (window.ops().isTimed(collective.op) &&
                    steady->time().within(window.ops().range(collective.op)) > 0)
                    finding.ops.push_back(collective.op);
            }
            explainExchanges(finding, window);
            return finding;
        });
}

} // namespace

extern const Rule exposedCommunicationRule{.id = "exposed-communication", .checkOps = exposedCommunication};

} // namespace npuscope
