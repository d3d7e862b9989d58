#include "base/statistics.h"
#include "base/unicode.h"
#include "findings/rule.h"
#include "ops/thresholds.h"
#include <map>
#include <ranges>

namespace npuscope {

namespace {

/// The collectives of one kind in a window.
struct CollectivesOfKind {
    CollectiveKind kind = CollectiveKind::Other;
    std::vector<Row> ops;
    Nanos time = 0;
    /// The time of the collectives whose transit was recorded, and the part of that which is waiting.
    Nanos splitTime = 0;
    Nanos waiting = 0;
};

/// The kind with most time. Sends and receives are one kind.
CollectivesOfKind largestKind(const DeviceWindow& window)
{
    std::map<CollectiveKind, CollectivesOfKind> kinds{{CollectiveKind::Other, {}}};
    for (const Collective& collective : window.device()->collectives) {
        if (!std::ranges::binary_search(window.rows(), collective.op))
            continue;
        const CollectiveKind kind =
            isPointToPoint(collective.kind) ? CollectiveKind::SendReceive : collective.kind;
        const Nanos duration = window.ops().duration[collective.op];
        CollectivesOfKind& sum = kinds[kind];
        sum.kind = kind;
        sum.ops.push_back(collective.op);
        sum.time += duration;
        if (collective.transit)
            sum.splitTime += duration;
        sum.waiting += std::max<Nanos>(0, duration - collective.transit.value_or(duration));
    }
    return std::ranges::max_element(kinds, {}, [](const auto& entry) { return entry.second.time; })->second;
}

bool mayBeDataParallel(const DeviceRef& device, Row op)
{
    const ProcessGroup* group = groupOf(*device.capture, *collectiveOf(*device.device, op));
    return !group || group->purpose == GroupPurpose::DataParallel ||
           std::ranges::none_of(device.capture->groups, [](const ProcessGroup& each) {
               return each.purpose == GroupPurpose::DataParallel;
           });
}

/// What decides the remedy: whether the time is waiting or transfer, and of what.
void explainCollectives(Finding& finding, const DeviceWindow& window)
{
    const CollectivesOfKind largest = largestKind(window);
    if (largest.ops.empty())
        return;
    const Row longest = std::ranges::max(largest.ops, {}, [&](Row row) { return window.ops().duration[row]; });
    const std::string_view type = window.device().text(window.ops().type[longest]);
    Message name("exposed.point-to-point");
    if (!isPointToPoint(largest.kind))
        name = asText(elided(type.substr(0, type.find_first_of("<(", 6)), 70));
    finding.evidence.emplace_back("exposed.largest", name, window.describe(largest.time),
                                  window.describeCalls(largest.ops.size()));

    const bool isSplit = largest.splitTime * 10 >= largest.time * 9;
    const bool waits = isSplit && largest.waiting * 2 > largest.splitTime;
    if (isSplit)
        finding.evidence.emplace_back("exposed.waiting",
                                      asShare(shareOf(largest.waiting, largest.splitTime), 0));
    else
        finding.evidence.emplace_back("exposed.not-split");
    if (isPointToPoint(largest.kind)) {
        finding.see("point-to-point");
        return;
    }
    if (nameHas(NameTrait::ExpertExchange, type))
        finding.see("experts");
    if (waits || !isSplit)
        finding.see("may-wait");
    const bool reducesGradients = largest.kind == CollectiveKind::AllReduce &&
                                  window.shows(NameTrait::Backward, SliceRole::Backward) &&
                                  mayBeDataParallel(window.device(), longest);
    const bool areMany =
        static_cast<double>(largest.ops.size()) >=
        threshold("exposed-communication.many_calls") * static_cast<double>(window.stepCount());
    if (reducesGradients && !waits)
        finding.see(areMany ? "many-gradient-calls" : "few-gradient-calls");
    else if (!waits)
        finding.see("other-transfers");
}

/// Whether a pipeline's bubble, which is a finding of its own, leaves mostly transfer, and enough of it.
bool leavesTransfer(const StepSplit& split)
{
    return shareOf(split.stageWait, split.total()) >= threshold("pipeline-bubble.share") &&
           shareOf(split.transfer, split.total()) > threshold("exposed-communication.share") &&
           split.transfer * 2 >= split.exposed - split.stageWait;
}

StepSplit splitOfWindow(const DeviceWindow& window)
{
    return {.computing = window.parts().computing(),
            .exposed = window.parts()[Part::Communication],
            .free = window.parts().free(),
            .transfer = window.budget()[BudgetLine::Transfer],
            .stageWait = window.budget()[BudgetLine::StageWait]};
}

Finding transferFinding(Nanos cost, Nanos whole)
{
    return {.title = Message("exposed.transfer-title", asShare(shareOf(cost, whole), 0)),
            .topic = Topic::Ranks,
            .budgetLine = BudgetLine::Transfer};
}

Finding exposedFinding(Nanos cost, Nanos whole)
{
    return {.title = Message("exposed.title", asShare(shareOf(cost, whole), 0)),
            .explainedBy = {"late-rank", "slow-rank", "pipeline-bubble", "slow-link"},
            .topic = Topic::Ranks};
}

Finding describeTransfers(const DeviceWindow& window, Nanos cost)
{
    Finding finding = transferFinding(cost, window.parts().total());
    std::map<std::string_view, std::pair<Tally, const ProcessGroup*>> byGroup;
    for (const Collective& collective : window.device()->collectives) {
        if (collective.transit <= 0 || !std::ranges::binary_search(window.rows(), collective.op))
            continue;
        finding.ops.push_back(collective.op);
        auto& [tally, group] = byGroup[window.device().text(collective.group)];
        tally.add(*collective.transit);
        group = groupOf(*window.device().capture, collective);
    }
    std::vector<std::pair<Tally, const ProcessGroup*>> groups;
    std::ranges::copy(std::views::values(byGroup), std::back_inserter(groups));
    std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.first.time; });
    for (const auto& [tally, group] : firstOf(groups)) {
        if (group && !group->role.empty() && window.perStep(tally.time) * 10 >= cost)
            finding.evidence.emplace_back("exposed.group", group->role, window.describe(tally.time),
                                          window.describeCalls(tally.count));
    }
    const bool isDataParallel = !groups.empty() && groups.front().second &&
                                groups.front().second->purpose == GroupPurpose::DataParallel;
    finding.see(isDataParallel ? "data-parallel-transfers" : "other-transfers");
    return finding;
}

/// For ops that exchange data on the cores, and for ops with no starts, only their own time can be given.
Outcome exchangingOps(const OpEvidence& evidence)
{
    const DeviceWindow& window = evidence.typical;
    const std::vector<Row> rows = window.select([&](Row row) { return window.isCollective(row); });
    const bool hasStarts = window.length() > 0;
    const Nanos exposed = hasStarts ? window.parts()[Part::Communication] : window.sum(rows);
    const Nanos whole = hasStarts ? window.parts().total() : window.sum(window.rows());
    if (shareOf(exposed, whole) <= threshold("exposed-communication.share") || rows.empty())
        return Outcome::fineIf(!rows.empty());
    Finding finding{
        .title = Message(hasStarts ? "exposed.title" : "exposed.in-ops", asShare(shareOf(exposed, whole), 0)),
        .cost = exposed,
        .costIsPerStep = window.figures().perStep,
        .ops = rows,
        .budgetLine = BudgetLine::Communication};
    const std::vector<OpsByLabel> types = groupByLabel(window, rows);
    for (const OpsByLabel& type : firstOf(types))
        finding.evidence.emplace_back("finding.sentence",
                                      withTimeAndCalls(asText(DeviceWindow::shownName(type.label)), window,
                                                       type.time, window.ops().callsOf(type.ops)));
    if (nameHas(NameTrait::ExpertExchange, types.front().label)) {
        finding.evidence.emplace_back("exposed.experts");
        finding.see("experts");
    } else {
        finding.see("may-wait");
    }
    if (!hasStarts)
        finding.evidence.emplace_back("exposed.no-timeline");
    return finding;
}

Outcome exposedCommunication(const OpEvidence& evidence)
{
    const DeviceFigures& figures = evidence.window.figures();
    if (!figures.has(Capability::ComputeOps) || figures.has(Capability::StepTable))
        return Outcome::notChecked();
    if (!evidence.timeline() ||
        figures.units[indexOf(Unit::Communication)].time * 2 < figures.collectiveOps.time)
        return figures.types.size() > 1 ? exchangingOps(evidence) : Outcome::notChecked();
    const DeviceWindow* steady = evidence.timeline();
    if (figures.collectiveOps.count == 0)
        return Outcome::notChecked();
    if (shareOf(steady->parts()[Part::Communication], steady->parts().total()) <=
        threshold("exposed-communication.share"))
        return Outcome::fine();
    if (leavesTransfer(splitOfWindow(*steady)))
        return evidence.costing(
            [](const DeviceWindow& window) { return window.budget()[BudgetLine::Transfer]; },
            describeTransfers);
    return evidence.costing([](const DeviceWindow& window) { return window.parts()[Part::Communication]; },
                            [&](const DeviceWindow& window, Nanos cost) {
                                Finding finding = exposedFinding(cost, window.parts().total());
                                finding.budgetLine = largestLineOf(window.budget(), Part::Communication);
                                for (const Collective& collective : window.device()->collectives) {
                                    if (window.ops().isTimed(collective.op) &&
                                        steady->time().within(window.ops().range(collective.op)) > 0)
                                        finding.ops.push_back(collective.op);
                                }
                                for (const BudgetLine line : allBudgetLines) {
                                    if (partOf(line) == Part::Communication && line != finding.budgetLine &&
                                        window.budget()[line] > 0)
                                        finding.moreLines.push_back(line);
                                }
                                explainCollectives(finding, window);
                                return finding;
                            });
}

/// The group in which the rank at `index` moves data for longest; null if it has no transits.
const ProcessGroup* groupWithMostTransfer(const Cluster& cluster, std::size_t index)
{
    std::map<std::size_t, Nanos> byGroup;
    for (const CollectiveRecord& record : cluster.ranks[index]->collectives) {
        if (record.transit > 0)
            byGroup[cluster.groups.ofRank[index][record.group]] += *record.transit;
    }
    const auto most = std::ranges::max_element(byGroup, {}, [](const auto& entry) { return entry.second; });
    return most == byGroup.end() ? nullptr : &cluster.groups.all[most->first].description;
}

/// Applies the rule to a rank that left only the vendor's tables.
Outcome exposedInTables(const Cluster& cluster, std::size_t index)
{
    const StepSplit& split = *cluster.ranks[index]->split;
    if (shareOf(split.exposed, split.total()) <= threshold("exposed-communication.share"))
        return Outcome::fine();
    const bool isAboutTransfer = leavesTransfer(split);
    const Nanos cost = isAboutTransfer ? split.transfer : split.exposed;
    Finding finding =
        isAboutTransfer ? transferFinding(cost, split.total()) : exposedFinding(cost, split.total());
    finding.cost = cost;
    const ProcessGroup* group = groupWithMostTransfer(cluster, index);
    if (split.transfer * 2 < cost || !group) {
        finding.see("may-wait");
        return finding;
    }
    if (!group->role.empty())
        finding.evidence.emplace_back("exposed.largest-group", group->role);
    finding.see(group->purpose == GroupPurpose::DataParallel ? "data-parallel-transfers" : "other-transfers");
    return finding;
}

/// The finding is about the rank with the most exposed communication. Costs cannot choose it, because beside a
/// bubble a rank's cost is only its transfer.
Outcome onMostExposedRank(const Evidence& evidence)
{
    const std::optional<std::size_t> most = evidence.cluster.mostExposed;
    if (!most)
        return evidence.ofOps;
    const RankSummary& rank = *evidence.ranks[*most];
    if (evidence.rank != &rank)
        return Outcome::fineIf(evidence.ofOps.checked);
    Outcome outcome =
        rank.has(Capability::StepTable) ? exposedInTables(evidence.cluster, *most) : evidence.ofOps;
    if (outcome.finding && evidence.ranks.size() > 1) {
        outcome.finding->evidence.emplace_back("exposed.most", placeOf(rank.device),
                                               asShare(shareOf(rank.split->exposed, rank.split->total()), 0));
        outcome.finding->namesItsRank = true;
    }
    return outcome;
}

} // namespace

extern const Rule exposedCommunicationRule{
    .id = "exposed-communication", .checkOps = exposedCommunication, .checkRun = onMostExposedRank};

} // namespace npuscope
