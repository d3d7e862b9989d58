#include "findings/diagnose.h"

#include "base/parallel.h"
#include "base/statistics.h"
#include "device/op_group.h"
#include "findings/knowledge.h"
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
    return run.attachments.side.hostNodes ? Framework::TensorFlow : Framework::Unknown;
}

bool attachmentsAreOfAscend(const Run& run)
{
    const auto watchesAscend = [](const auto& monitor) {
        return std::ranges::any_of(monitor->devices, &MonitoredDevice::isAscend);
    };
    return (run.log && run.log->onAscend) || !run.attachments.side.empty() ||
           std::ranges::any_of(run.attachments.monitors, watchesAscend);
}

/// `rank` is null for a run with no device.
Evidence evidenceOf(const Run& run, const Cluster& cluster, const RankSummary* rank, const Outcome& ofOps)
{
    const bool showsFramework = rank && rank->device.framework != Framework::Unknown;
    return {run,
            cluster.ranks,
            rank,
            ofOps,
            run.log.get(),
            *run.logFigures,
            showsFramework ? rank->device.framework : frameworkOfAttachments(run),
            rank ? rank->device.vendor == Vendor::Ascend : attachmentsAreOfAscend(run),
            cluster};
}

Severity severityOfShare(double share)
{
    if (share >= threshold("severity.high"))
        return Severity::High;
    return share >= threshold("severity.medium") ? Severity::Medium : Severity::Low;
}

/// Adds what all rules have in common: the id, the usual advice, the severity of a cost, and the rank.
void complete(Finding& finding, std::string_view id, const Evidence& evidence)
{
    finding.id = id;
    if (!finding.adviceIsComplete)
        finding.advice =
            adviceFor(id, std::move(finding.advice), finding.seen, evidence.framework, evidence.onAscend);
    if (finding.cost && finding.costIsPerStep) {
        const std::optional<StepSeries> steps = evidence.steps();
        finding.severity = severityOfShare(shareOf(*finding.cost, steps ? *steps->times.typical : 0));
    } else if (finding.cost) {
        const RankSummary& rank = *evidence.rank;
        const Nanos whole = rank.span ? rank.span->length() : rank.split.value_or(StepSplit()).total();
        finding.severity = severityOfShare(shareOf(*finding.cost, whole));
    }
    if (evidence.ranks.size() < 2 || finding.namesItsRank || (finding.ops.empty() && !finding.range))
        return;
    const Message place = placeOf(evidence.rank->device);
    if (!finding.cost)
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
            if (std::ranges::find(possible, cause->id) == possible.end() || cause->severity < Severity::Medium)
                continue;
            symptom->explainedBy.push_back(cause->id);
            lastCause = std::max(lastCause, cause);
        }
        if (symptom->explainedBy.empty()) {
            if (!symptom->ifUnexplained.empty())
                symptom->evidence.push_back(symptom->ifUnexplained);
            continue;
        }
        symptom->advice = {Message("finding.explained-by", Message("name." + symptom->explainedBy.front()))};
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
    if (run.log && run.log->graphRuns.runs > 0) {
        const GraphRuns& runs = run.log->graphRuns;
        Message text = countedMessage("explain.graph-runs", static_cast<std::int64_t>(runs.runs));
        if (runs.medianLatency)
            text = joined(" ", {text, Message("explain.graph-latency", asDuration(*runs.medianLatency))});
        explanations.push_back(std::move(text));
    }
    for (const Outcome& outcome : ofFirstRank) {
        if (outcome.explanation)
            explanations.push_back(*outcome.explanation);
    }
    if (const SideFiles& side = run.attachments.side; fusionResultIsStale(side))
        explanations.emplace_back("explain.stale-fusion", side.fusion->path, side.switches->path);
    return explanations;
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
    RankChecks checks(allRules().size(), Outcome::notChecked());
    const auto checkRule = [&](std::size_t number) {
        progress.stopIfCancelled();
        if (const auto check = allRules()[number]->checkOps)
            checks[number] = check(evidence);
        std::optional<Finding>& finding = checks[number].finding;
        if (finding && finding->ops.size() > mostOps) {
            finding->ops = longestOps(device.ops, finding->ops, mostOps);
            std::ranges::sort(finding->ops);
        }
    };
    forEachInParallelIf(device.ops.size() >= 5000, checks.size(), checkRule);
    return checks;
}

Diagnosis diagnose(const Run& run, std::span<const RankPtr> ranks,
                   std::span<const std::shared_ptr<const RankChecks>> checks, const Progress& progress)
{
    assert(checks.size() == ranks.size());
    const RankChecks withoutOps(allRules().size(), Outcome::notChecked());
    Diagnosis diagnosis{.explanations = explain(run, ranks.empty() ? withoutOps : *checks.front()),
                        .cluster = std::make_shared<const Cluster>(analyseCluster(run, ranks))};
    const Cluster& cluster = *diagnosis.cluster;
    for (std::size_t number = 0; number < allRules().size(); ++number) {
        progress.stopIfCancelled();
        const Rule& rule = *allRules()[number];
        if (lacksCauses(run) && rule.needsCauses) {
            diagnosis.notChecked.push_back({std::string(rule.id), Message("needs.original")});
            continue;
        }
        const auto evidenceAt = [&](std::size_t rank) {
            if (ranks.empty())
                return evidenceOf(run, cluster, nullptr, withoutOps[number]);
            return evidenceOf(run, cluster, ranks[rank].get(), (*checks[rank])[number]);
        };
        const std::size_t turns = rule.isOfWholeRun || ranks.empty() ? 1 : ranks.size();
        std::optional<Finding> costliest;
        bool checked = false;
        for (std::size_t rank = 0; rank < turns; ++rank) {
            const Evidence evidence = evidenceAt(rank);
            Outcome outcome = rule.checkRun ? rule.checkRun(evidence) : evidence.ofOps;
            checked = checked || outcome.checked;
            if (!outcome.finding || (costliest && outcome.finding->cost <= costliest->cost))
                continue;
            costliest = std::move(outcome.finding);
            if (!rule.isOfWholeRun)
                costliest->device = rank;
        }
        if (costliest) {
            complete(*costliest, rule.id, evidenceAt(costliest->device));
            diagnosis.findings.push_back(std::move(*costliest));
        } else if (!checked) {
            diagnosis.notChecked.push_back({std::string(rule.id), Message("needs." + std::string(rule.id))});
        }
    }
    orderFindings(diagnosis.findings);
    linkSymptoms(diagnosis.findings);
    diagnosis.caveats = caveatsOn(run, ranks);
    return diagnosis;
}

} // namespace npuscope
