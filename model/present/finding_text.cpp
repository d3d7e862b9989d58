#include "present/finding_text.h"

#include "base/strings.h"
#include "findings/rule.h"
#include "present/plan_text.h"
#include "present/quantities.h"
#include <fmt/ranges.h>

namespace npuscope {

Table findingsTable(const Diagnosis& diagnosis)
{
    return tabulate<Finding>(
        diagnosis.findings,
        {{"id", Quantity::Text, &Finding::id},
         {"severity", Quantity::Text, [](const Finding& row) { return keyOf(row.severity); }},
         {"cost_ns", Quantity::Time, &Finding::cost},
         {"title", Quantity::Text, &Finding::title},
         {"evidence", Quantity::Text, [](const Finding& row) { return joined(" · ", row.evidence); }},
         {"advice", Quantity::Text, [](const Finding& row) { return joined(" · ", adviceOf(row)); }},
         {"explained_by", Quantity::Text,
          [](const Finding& row) { return fmt::format("{}", fmt::join(row.explainedBy, " ")); }},
         {"gain_ns", Quantity::Time, &Finding::gain}});
}

Message describeCost(const Finding& finding)
{
    if (!finding.cost)
        return Message("finding.no-cost");
    return Message(finding.costIsPerStep ? "finding.cost-a-step" : "finding.cost-in-capture",
                   formatDuration(*finding.cost));
}

std::vector<Message> adviceOf(const Finding& finding)
{
    std::vector<Message> advice;
    advice.reserve(finding.remedies.size());
    for (const Remedy& remedy : finding.remedies)
        advice.push_back(remedy.code.empty()
                             ? remedy.text
                             : joined(" ", {remedy.text, asText(replaced(remedy.code, "\n", " "))}));
    return advice;
}

Message describeNoFinding(const Diagnosis& diagnosis)
{
    if (!diagnosis.unexplained.empty())
        return Message("finding.none-explains");
    const bool checkedMost = diagnosis.notChecked.size() * 2 < allRules().size();
    return Message(checkedMost ? "finding.none" : "finding.none-possible");
}

FindingText explainFinding(const Finding& finding, const Diagnosis& diagnosis)
{
    FindingText text{finding.evidence};
    for (const Finding* symptom : symptomsOf(diagnosis, finding)) {
        std::vector<Message> evidence = symptom->evidence;
        std::erase_if(evidence,
                      [&](const Message& each) { return std::ranges::count(finding.evidence, each) > 0; });
        text.evidence.emplace_back("finding.symptom", symptom->title, joined(" ", evidence));
    }
    for (const Remedy& remedy : finding.remedies) {
        const auto entry = std::ranges::find(diagnosis.plan.entries, remedy.id, &PlanEntry::remedyId);
        if (entry != diagnosis.plan.entries.end()) {
            // The entry of the plan gives its reason itself.
            if (entry->findingId == finding.id)
                std::erase(text.evidence, remedy.because);
            continue;
        }
        std::vector<Message> sentences{Message("finding.try", remedy.text)};
        if (shareOf(remedy.gain.value_or(0), diagnosis.plan.step) >= leastClearGain)
            sentences.front() = Message("finding.try-with-gain", remedy.text, describeGain(*remedy.gain));
        if (remedy.sideEffect != SideEffect::None)
            sentences.push_back(remarksOnRemedy(remedy).back());
        text.remedies.emplace_back(&remedy, joined(" ", sentences));
    }
    return text;
}

} // namespace npuscope
