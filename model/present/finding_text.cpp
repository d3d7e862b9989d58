#include "present/finding_text.h"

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
         {"advice", Quantity::Text, [](const Finding& row) { return joined(" · ", row.advice); }},
         {"explained_by", Quantity::Text,
          [](const Finding& row) { return fmt::format("{}", fmt::join(row.explainedBy, " ")); }}});
}

Message describeCost(const Finding& finding)
{
    if (!finding.cost)
        return Message("finding.no-cost");
    return Message(finding.costIsPerStep ? "finding.cost-a-step" : "finding.cost-in-capture",
                   formatDuration(*finding.cost));
}

FindingText explainFinding(const Finding& finding, const Diagnosis& diagnosis)
{
    FindingText text{finding.evidence};
    for (const Finding* symptom : symptomsOf(diagnosis, finding))
        text.evidence.emplace_back("finding.symptom", symptom->title, joined(" ", symptom->evidence));
    for (const Message& line : finding.advice)
        text.advice.emplace_back("finding.try", line);
    return text;
}

} // namespace npuscope
