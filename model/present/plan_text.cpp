#include "present/plan_text.h"

#include "base/statistics.h"
#include "cluster/cluster.h"
#include "present/quantities.h"

#include <cassert>

namespace npuscope {

namespace {

Message describeEffect(const Effect& effect)
{
    std::vector<Message> parts;
    for (const auto& [id, factor] : {std::pair("effect.ops", effect.ops),
                                     {"effect.their-calls", effect.theirCalls},
                                     {"effect.calls", effect.calls},
                                     {"effect.host", effect.host},
                                     {"effect.loader", effect.loader},
                                     {"effect.waits", effect.waits},
                                     {"effect.balance", effect.balance}}) {
        if (factor)
            parts.emplace_back(id, asShare(*factor, 0));
    }
    if (effect.dropsSyncs)
        parts.emplace_back("effect.syncs");
    // These are clauses, which Chinese does not join with the word that ends a list of nouns.
    Message all;
    for (const Message& part : parts)
        all = all.empty() ? part : Message("effect.and", all, part);
    return Message("effect.assumes", all);
}

} // namespace

Message asEstimate(Nanos time)
{
    Nanos unit = 1;
    while (time / unit >= 100)
        unit *= 10;
    // The third digit is now zero. It goes if it stands after the point.
    std::string text = formatDuration((time + unit / 2) / unit * unit);
    const std::size_t end = text.find_first_not_of("0123456789.");
    if (const std::size_t point = text.find('.'); point < end && text[end - 1] == '0')
        text.erase(point + 2 == end ? point : end - 1, point + 2 == end ? 2 : 1);
    return asText(text);
}

Message describeLength(Nanos length, bool perStep, bool hasStarts)
{
    if (perStep)
        return Message("headline.step", asDuration(length));
    return Message(hasStarts ? "headline.capture" : "headline.sum", asDuration(length));
}

Message describeMethod(Method method)
{
    assert(method != Method::None);
    return Message("method." + std::string(keyOf(method)));
}

std::vector<Message> describeMethods(const Plan& plan)
{
    std::vector<Message> methods;
    for (const PlanEntry& entry : plan.entries) {
        if (const Message method = describeMethod(entry.method); std::ranges::count(methods, method) == 0)
            methods.push_back(method);
    }
    return methods;
}

std::vector<PlanRow> planRows(const Diagnosis& diagnosis)
{
    std::vector<PlanRow> rows;
    for (const PlanEntry& entry : diagnosis.plan.entries) {
        const Finding& finding = *std::ranges::find(diagnosis.findings, entry.findingId, &Finding::id);
        rows.push_back({entry, std::ssize(rows) + 1, &finding,
                        &*std::ranges::find(finding.remedies, entry.remedyId, &Remedy::id)});
    }
    return rows;
}

Table planTable(const Diagnosis& diagnosis)
{
    return tabulate<PlanRow>(
        planRows(diagnosis),
        {{"order", Quantity::Count, &PlanRow::number},
         {"remedy_text", Quantity::Text, [](const PlanRow& row) { return row.remedy->text; }},
         {"gain_ns", Quantity::Time, &PlanRow::gain},
         {"step_after_ns", Quantity::Time, &PlanRow::stepAfter},
         {"because", Quantity::Text, [](const PlanRow& row) { return row.remedy->because; }},
         {"code", Quantity::Text, [](const PlanRow& row) { return row.remedy->code; }},
         {"assumption", Quantity::Text,
          [](const PlanRow& row) { return joined(" ", remarksOnRemedy(*row.remedy)); }},
         {"method", Quantity::Text, [](const PlanRow& row) { return keyOf(row.method); }},
         {"finding", Quantity::Text, &PlanRow::findingId}});
}

Message planHeadline(const Diagnosis& diagnosis)
{
    const Plan& plan = diagnosis.plan;
    if (!plan.entries.empty())
        return Message(plan.perStep ? "plan.headline" : "plan.headline-of-capture", asDuration(plan.step),
                       asEstimate(plan.entries.back().stepAfter));
    if (!plan.refusal.empty() && std::ranges::any_of(diagnosis.findings, &Finding::hasEffect))
        return Message("plan.refused", plan.refusal);
    if (std::ranges::any_of(diagnosis.findings,
                            [](const Finding& finding) { return finding.gain.has_value(); }))
        return Message("plan.none");
    return {};
}

Message largerThanPlan(const Diagnosis& diagnosis)
{
    const Plan& plan = diagnosis.plan;
    if (plan.entries.empty())
        return {};
    const Nanos gain = plan.step - plan.entries.back().stepAfter;
    for (const Finding* finding : groupFindings(diagnosis).others) {
        const Nanos time = std::max(finding->cost, finding->meanTime).value_or(0);
        if ((!finding->gain || finding->meanTime) && finding->costIsPerStep == plan.perStep &&
            time > 2 * gain && shareOf(time, plan.step) >= 2 * largeShare)
            return Message("plan.larger", finding->title);
    }
    return {};
}

Message describeGain(Nanos gain)
{
    return Message("plan.saves", asEstimate(gain));
}

std::vector<Message> remarksOnRemedy(const Remedy& remedy)
{
    std::vector<Message> remarks;
    if (remedy.effect && remedy.gain)
        remarks.push_back(describeEffect(*remedy.effect));
    if (remedy.sideEffect != SideEffect::None)
        remarks.emplace_back(remedy.sideEffect == SideEffect::Batch ? "effect.batch" : "effect.numerics");
    return remarks;
}

Message remarksOnEntry(const PlanRow& row, const Plan& plan)
{
    std::vector<Message> remarks = remarksOnRemedy(*row.remedy);
    remarks.emplace_back(plan.perStep ? "plan.step-after" : "plan.capture-after", asEstimate(row.stepAfter));
    return joined(" ", remarks);
}

FindingGroups groupFindings(const Diagnosis& diagnosis)
{
    FindingGroups groups;
    for (const Finding& finding : diagnosis.findings) {
        if (!finding.explainedBy.empty() ||
            std::ranges::count(diagnosis.plan.entries, finding.id, &PlanEntry::findingId) > 0)
            continue;
        if (finding.isUrgent())
            groups.urgent.push_back(&finding);
        else if (finding.gainsLittle)
            groups.withoutClearGain.push_back(&finding);
        else
            groups.others.push_back(&finding);
    }
    std::ranges::stable_sort(groups.others, std::greater(),
                             [](const Finding* finding) { return std::max(finding->cost, finding->meanTime); });
    return groups;
}

std::vector<Message> whatToRecord(const Diagnosis& diagnosis)
{
    constexpr std::size_t most = 2;
    std::vector<Message> lines;
    for (const UnexplainedLine& unexplained : diagnosis.unexplained) {
        const std::vector<RankPtr>& ranks = diagnosis.cluster->ranks;
        Message what("headline." + std::string(keyOf(unexplained.line)));
        if (ranks.size() > 1)
            what = Message("text.with-aside", what, placeOf(ranks[unexplained.rank]->device));
        lines.emplace_back("record.line", what, asDuration(unexplained.time), unexplained.needs);
    }
    if (!lines.empty()) {
        lines.resize(std::min(most, lines.size()));
        return lines;
    }
    // A kernel test is no program, so it has no steps or host calls to record.
    if (diagnosis.cluster && std::ranges::any_of(diagnosis.cluster->ranks, [](const RankPtr& rank) {
            return rank->has(Capability::KernelTest);
        }))
        return lines;
    // A job that crashes has to run before it can be profiled.
    if (std::ranges::count(diagnosis.findings, "runtime-error", &Finding::id) > 0)
        return lines;
    // Each of these rules stands for one kind of input. The most telling input comes first.
    for (const std::string_view id :
         {"launch-bound", "host-bound", "mixed-precision-inactive", "runtime-error"}) {
        const auto rule = std::ranges::find(diagnosis.notChecked, id, &NotChecked::id);
        if (rule != diagnosis.notChecked.end() && rule->needs == Message("needs." + rule->id)) {
            lines.emplace_back("record." + rule->id);
            break;
        }
    }
    return lines;
}

} // namespace npuscope
