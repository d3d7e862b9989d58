#include "findings/diagnose.h"

#include "base/parallel.h"
#include "base/statistics.h"
#include "device/op_group.h"
#include "findings/plan.h"
#include "findings/remedies.h"
#include "findings/waited_rank.h"
#include "logs/crash.h"
#include "ops/thresholds.h"

#include <cassert>
#include <tuple>

namespace npuscope {

namespace {

Framework frameworkOfAttachments(const Run& run)
{
    if (run.log && run.log->framework != Framework::Unknown)
        return run.log->framework;
    const auto isOfTorchNpu = [](const LogMessage& message) {
        return message.kind == MessageKind::HostFallback || message.kind == MessageKind::AiCpuFallback;
    };
    if (run.log && std::ranges::any_of(run.log->messages, isOfTorchNpu))
        return Framework::PyTorch;
    if (!run.attachments.snapshots.empty())
        return Framework::PyTorch;
    return run.attachments.side.hostNodes ? Framework::TensorFlow : Framework::Unknown;
}

bool attachmentsAreOfAscend(const Run& run)
{
    const auto watchesAscend = [](const auto& monitor) {
        return std::ranges::any_of(monitor->devices, &MonitoredDevice::isAscend);
    };
    return (run.log && run.log->onAscend) || !run.attachments.side.empty() ||
           std::ranges::any_of(run.attachments.snapshots,
                               [](const auto& snapshot) { return snapshot->isAscend; }) ||
           std::ranges::any_of(run.attachments.monitors, watchesAscend);
}

/// `rank` is null for a run with no device.
Evidence evidenceOf(const Run& run, const Cluster& cluster, const RankSummary* rank, const Outcome& ofOps)
{
    Framework framework = rank ? rank->device.framework : Framework::Unknown;
    // A rank that left only step tables is of the same job as the first.
    if (rank && framework == Framework::Unknown)
        framework = cluster.ranks.front()->device.framework;
    return {run,
            cluster.ranks,
            rank,
            ofOps,
            run.log.get(),
            *run.logFigures,
            framework != Framework::Unknown ? framework : frameworkOfAttachments(run),
            rank ? rank->device.vendor == Vendor::Ascend : attachmentsAreOfAscend(run),
            cluster};
}

Severity severityOfShare(double share)
{
    if (share >= threshold("severity.high"))
        return Severity::High;
    return share >= threshold("severity.medium") ? Severity::Medium : Severity::Low;
}

/// Adds what all rules have in common: the id, the remedies, the severity of a cost, and the rank.
void complete(Finding& finding, std::string_view id, const Evidence& evidence, const RunFacts& facts,
              bool isCostliest)
{
    finding.id = id;
    finding.remedies = remediesFor(finding, facts, evidence.framework, evidence.onAscend);
    if (finding.cost && finding.costIsPerStep) {
        const std::optional<StepSeries> steps = evidence.steps();
        finding.severity = severityOfShare(shareOf(*finding.cost, steps ? *steps->times.typical : 0));
    } else if (finding.cost) {
        const RankSummary& rank = *evidence.rank;
        const Nanos whole = rank.span ? rank.span->length() : stepOfRank(rank);
        finding.severity = severityOfShare(shareOf(*finding.cost, whole));
    }
    if (evidence.ranks.size() < 2 || finding.namesItsRank || (finding.ops.empty() && !finding.range))
        return;
    const Message place = placeOf(evidence.rank->device);
    if (!finding.cost || !isCostliest)
        finding.evidence.emplace_back("finding.seen-on", place);
    else if (std::ranges::any_of(evidence.ranks,
                                 [](const RankPtr& rank) { return rank->has(Capability::StepTable); }))
        finding.evidence.emplace_back("finding.on-device-with-ops", place);
    else
        finding.evidence.emplace_back("finding.on-device", place);
}

/// Keeps of each symptom's possible causes those that fired and matter, and moves it behind them. `findings`
/// are in order.
void linkSymptoms(std::vector<Finding>& findings)
{
    std::vector<std::string> symptoms;
    for (const Finding& finding : findings) {
        if (!finding.explainedBy.empty())
            symptoms.push_back(finding.id);
    }
    for (const std::string& id : symptoms) {
        const auto symptom = std::ranges::find(findings, id, &Finding::id);
        const std::vector<std::string> possible = std::exchange(symptom->explainedBy, {});
        auto lastCause = symptom;
        for (auto cause = findings.begin(); cause != findings.end(); ++cause) {
            if (std::ranges::find(possible, cause->id) == possible.end() ||
                cause->severity < Severity::Medium || cause == symptom)
                continue;
            symptom->explainedBy.push_back(cause->id);
            lastCause = std::max(lastCause, cause);
        }
        if (symptom->explainedBy.empty()) {
            if (!symptom->ifUnexplained.empty())
                symptom->evidence.push_back(symptom->ifUnexplained);
            continue;
        }
        const Finding& cause = *std::ranges::find(findings, symptom->explainedBy.front(), &Finding::id);
        // A wait for another rank can still be estimated if its cause cannot.
        if (symptom->topic != Topic::Ranks || cause.topic == Topic::Ranks || cause.hasEffect())
            symptom->remedies = {{"deal-with-cause",
                                  Message("finding.explained-by", Message("name." + cause.id)),
                                  Message("finding.sentence", cause.title)}};
        std::rotate(symptom, symptom + 1, lastCause + 1);
    }
}

bool lacksCauses(const Run& run)
{
    return std::ranges::any_of(run.captures, [](const auto& capture) { return capture->lacksCauses; });
}

std::vector<Message> caveatsOn(const Run& run, std::span<const RankPtr> ranks)
{
    std::vector<Message> caveats;
    if (run.isPreview())
        caveats.emplace_back("caveat.preview");
    if (!run.complete())
        caveats.emplace_back("caveat.incomplete");
    if (lacksCauses(run))
        caveats.emplace_back("caveat.converted");
    if (run.digestedCaptures > 0)
        caveats.push_back(describeDigests(run));
    const std::int64_t known = run.knownRankCount();
    if (!ranks.empty() && std::ssize(ranks) < known) {
        const bool isExact = run.statesWorldSize() || run.missingRanks().empty();
        caveats.push_back(countedMessage(isExact ? "caveat.some-ranks" : "caveat.some-ranks-at-least",
                                         std::ssize(ranks), asCount(known)));
    }
    if (!ranks.empty() && ranks.front()->steps.count < ranks.front()->device.steps.size())
        caveats.emplace_back("caveat.one-kind", nameOfKind(ranks.front()->steps.kind));
    return caveats;
}

void orderFindings(std::vector<Finding>& findings)
{
    const auto isId = [](const Finding& finding, std::string_view id) { return finding.id == id; };
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
        return std::tuple(!isId(finding, "runtime-error"), !isId(finding, "below-target"),
                          -finding.cost.value_or(-1));
    });
}

std::vector<Message> explain(const Run& run, const RankChecks& ofFirstRank)
{
    std::vector<Message> explanations;
    if (run.log && run.log->launches.back().ending == Ending::Interrupted && run.log->failure)
        explanations.emplace_back("failure.interrupted", explainCrash(*run.log->failure).cause.line);
    if (run.log && run.log->survived)
        explanations.push_back(describeSurvived(*run.log->survived));
    if (run.log && run.log->graphRuns.runs > 0) {
        const GraphRuns& runs = run.log->graphRuns;
        Message text = countedMessage("explain.graph-runs", static_cast<std::int64_t>(runs.runs));
        if (runs.medianLatency)
            text = joined(" ", {text, Message("explain.graph-latency", asDuration(*runs.medianLatency))});
        explanations.push_back(std::move(text));
    }
    for (const Outcome& outcome : ofFirstRank.outcomes) {
        if (outcome.explanation)
            explanations.push_back(*outcome.explanation);
    }
    if (const SideFiles& side = run.attachments.side; fusionResultIsStale(side))
        explanations.emplace_back("explain.stale-fusion", side.fusion->path, side.switches->path);
    return explanations;
}

/// Keeps a finding's longest ops, and none of its signs' ops and calls if there are more. Returns whether any
/// were dropped.
bool cutOps(Finding& finding, const OpTable& ops, std::size_t most)
{
    bool isCut = finding.ops.size() > most;
    if (isCut) {
        finding.ops = longestOps(ops, finding.ops, most);
        std::ranges::sort(finding.ops);
    }
    for (auto& [name, sign] : finding.seen) {
        if (sign.ops.size() + sign.calls.size() > most) {
            sign.ops = std::vector<Row>();
            sign.calls = std::vector<SliceRef>();
            isCut = true;
        }
    }
    return isCut;
}

std::size_t numberOfRule(std::string_view id)
{
    return std::ranges::find(allRules(), id, &Rule::id) - allRules().begin();
}

const Finding* findingOfRule(const RankChecks& checks, std::string_view id)
{
    const std::optional<Finding>& finding = checks.outcomes[numberOfRule(id)].finding;
    return finding ? &*finding : nullptr;
}

using ChecksAt = std::function<const RankChecks&(std::size_t rank)>;

/// Adds the finding of one rule to the diagnosis, or says that it was not checked.
void applyRule(Diagnosis& diagnosis, const Run& run, std::size_t number, const ChecksAt& checksAt)
{
    const Rule& rule = *allRules()[number];
    if (lacksCauses(run) && rule.needsCauses) {
        diagnosis.notChecked.push_back({std::string(rule.id), Message("needs.original")});
        return;
    }
    const std::vector<RankPtr>& ranks = diagnosis.cluster->ranks;
    const auto evidenceAt = [&](std::size_t rank) {
        return evidenceOf(run, *diagnosis.cluster, ranks.empty() ? nullptr : ranks[rank].get(),
                          checksAt(rank).outcomes[number]);
    };
    const std::size_t turns = rule.isOfWholeRun || ranks.empty() ? 1 : ranks.size();
    std::optional<Finding> kept;
    std::optional<Nanos> mostCost;
    bool checked = false;
    for (std::size_t rank = 0; rank < turns; ++rank) {
        const Evidence evidence = evidenceAt(rank);
        Outcome outcome = rule.checkRun ? rule.checkRun(evidence) : evidence.ofOps;
        checked = checked || outcome.checked;
        if (!outcome.finding)
            continue;
        mostCost = std::max(mostCost, outcome.finding->cost);
        if (kept && rank != diagnosis.limitingRank &&
            (kept->device == diagnosis.limitingRank || outcome.finding->cost <= kept->cost))
            continue;
        kept = std::move(outcome.finding);
        if (!rule.isOfWholeRun)
            kept->device = rank;
    }
    if (kept) {
        complete(*kept, rule.id, evidenceAt(kept->device), checksAt(kept->device).facts,
                 kept->cost == mostCost);
        diagnosis.findings.push_back(std::move(*kept));
    } else if (!checked) {
        diagnosis.notChecked.push_back({std::string(rule.id), Message("needs." + std::string(rule.id))});
    }
}

Message whatWouldExplain(BudgetLine line, const RankSummary& rank, const RunFacts& facts)
{
    if (static_cast<double>(rank.total.count) < threshold("all.least_ops"))
        return Message("unexplained.steps");
    if (partOf(line) == Part::Communication)
        return Message("unexplained.ranks");
    // Whether there are stacks is known only where launches were recorded.
    return Message(facts.hasStacks.has_value() ? "unexplained.idle" : "unexplained.host");
}

/// Lists the large lines that no finding explains, of the rank that limits the job and of the first rank.
void listUnexplained(Diagnosis& diagnosis, const ChecksAt& checksAt)
{
    for (const std::size_t index : {diagnosis.limitingRank, std::size_t{0}}) {
        const RankSummary& rank = *diagnosis.cluster->ranks[index];
        const Budget budget = rank.budget.value_or(Budget());
        for (const BudgetLine line : allBudgetLines) {
            const auto explainsLine = [line](const Finding& finding) { return finding.explains(line); };
            if (line != BudgetLine::AtPeak && shareOf(budget[line], budget.total()) >= largeShare &&
                std::ranges::none_of(diagnosis.findings, explainsLine) &&
                std::ranges::count(diagnosis.unexplained, line, &UnexplainedLine::line) == 0)
                diagnosis.unexplained.push_back(
                    {index, line, budget[line], whatWouldExplain(line, rank, checksAt(index).facts)});
        }
    }
    std::ranges::stable_sort(diagnosis.unexplained, std::greater(), &UnexplainedLine::time);
}

} // namespace

RankContext contextOf(const Run& run)
{
    const Outcome none = Outcome::notChecked();
    const SideFiles& side = run.attachments.side;
    return {frameworkOfAttachments(run),
            opsNamedIn(evidenceOf(run, {}, nullptr, none).messages(MessageKind::HostFallback)),
            {.switches = side.switches, .fusion = side.fusion}};
}

Message describeDigests(const Run& run)
{
    return Message("remote.digests", run.captures.size() - run.digestedCaptures, run.captures.size());
}

RankChecks checkRank(const FiguresPtr& figures, const RankContext& context, std::size_t mostOps,
                     const Progress& progress)
{
    const DeviceWindow window(figures, figures->windowRanges);
    std::optional<DeviceWindow> typical;
    if (figures->typicalRanges != figures->windowRanges)
        typical.emplace(figures, figures->typicalRanges);
    const Device& device = *figures->device.device;
    const OpEvidence evidence{window, typical ? *typical : window, context,
                              device.framework != Framework::Unknown ? device.framework : context.framework,
                              device.vendor == Vendor::Ascend};
    const std::span<const Rule* const> rules = allRules();
    RankChecks checks{std::vector(rules.size(), Outcome::notChecked()), establishFacts(*figures)};
    std::vector<Row> order = allRows(rules.size());
    std::ranges::stable_partition(order, [&](Row number) { return rules[number]->startsEarly; });
    forEachInParallelIf(device.ops.size() >= 5000, order.size(), [&](std::size_t turn) {
        progress.stopIfCancelled();
        if (const Row number = order[turn]; rules[number]->checkOps)
            checks.outcomes[number] = rules[number]->checkOps(evidence);
    });
    for (std::size_t number = 0; number < rules.size(); ++number) {
        if (rules[number]->explainRest)
            checks.outcomes[number] = rules[number]->explainRest(evidence, checks.outcomes);
    }
    for (Outcome& outcome : checks.outcomes) {
        if (outcome.finding && cutOps(*outcome.finding, device.ops, mostOps))
            checks.isCut = true;
    }
    return checks;
}

Diagnosis diagnose(const Run& run, std::span<const RankPtr> ranks,
                   std::span<const std::shared_ptr<const RankChecks>> checks,
                   const std::function<FiguresPtr(const RankSummary&)>& figuresOf, const Progress& progress)
{
    assert(checks.size() == ranks.size());
    const RankChecks withoutOps{std::vector(allRules().size(), Outcome::notChecked())};
    const auto checksAt = [&](std::size_t rank) -> const RankChecks& {
        return ranks.empty() ? withoutOps : *checks[rank];
    };
    Diagnosis diagnosis{.explanations = explain(run, checksAt(0)),
                        .cluster = std::make_shared<const Cluster>(analyseCluster(run, ranks))};
    const std::optional<WaitedRank> waited = findWaitedRank(*diagnosis.cluster);
    if (waited)
        diagnosis.limitingRank = waited->rank;
    else if (diagnosis.cluster->late)
        diagnosis.limitingRank = diagnosis.cluster->late->waiter;
    for (std::size_t number = 0; number < allRules().size(); ++number) {
        progress.stopIfCancelled();
        applyRule(diagnosis, run, number, checksAt);
        if (checksAt(0).outcomes[number].explanation)
            diagnosis.explainedRules.emplace_back(allRules()[number]->id);
    }
    const auto findingOn = [&](std::string_view id, std::size_t rank) {
        return findingOfRule(checksAt(rank), id);
    };
    const auto isCheckedOn = [&](std::string_view id, std::size_t rank) {
        return checksAt(rank).outcomes[numberOfRule(id)].checked;
    };
    const bool hasCause = waited && linkWaitToCause(diagnosis.findings, *waited, findingOn, isCheckedOn);
    orderFindings(diagnosis.findings);
    linkSymptoms(diagnosis.findings);
    diagnosis.caveats = caveatsOn(run, ranks);
    if (ranks.empty())
        return diagnosis;

    // A wait with no known cause is estimated on the rank that waits.
    const std::optional<LateRank>& late = diagnosis.cluster->late;
    const bool waitsForLateRank = late && !hasCause && !(waited && waited->findingId == "stage-imbalance");
    PlanSubject subject{waitsForLateRank ? late->waiter : diagnosis.limitingRank};
    if (ranks[subject.rank]->has(Capability::ComputeOps))
        subject.figures = figuresOf(*ranks[subject.rank]);
    std::optional<RankChecks> again;
    if (checksAt(subject.rank).isCut && subject.figures)
        again = checkRank(subject.figures, contextOf(run), std::numeric_limits<std::size_t>::max(), progress);
    subject.wholeFinding = [&](std::string_view id) {
        return findingOfRule(again ? *again : checksAt(subject.rank), id);
    };
    subject.firedOn = [&](std::string_view id, std::size_t rank) { return findingOn(id, rank) != nullptr; };
    makePlan(diagnosis, subject, progress);
    listUnexplained(diagnosis, checksAt);
    return diagnosis;
}

} // namespace npuscope
