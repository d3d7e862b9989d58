#include "export/diagnosis_writers.h"

#include "base/unicode.h"
#include "export/json_document.h"
#include "findings/diagnose.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

std::string findingHeadline(const Finding& finding, std::size_t number)
{
    return fmt::format("{}. {}{}\n", number, printable(finding.title),
                       finding.cost ? " (" + word("finding.up-to", describeCost(finding)) + ")" : "");
}

} // namespace

JsonValue findingsAsJson(const Diagnosis& diagnosis)
{
    JsonValue findings = JsonValue::array();
    for (const Finding& finding : diagnosis.findings) {
        JsonValue& json =
            findings.emplace_back(JsonValue{{"id", finding.id}, {"severity", keyOf(finding.severity)}});
        setIfKnown(json, "cost_ns", finding.cost);
        json.update({{"title", finding.title}, {"evidence", finding.evidence}, {"advice", finding.advice}});
        setIfKnown(json, "line", finding.line);
    }
    return findings;
}

std::string diagnosisAsJson(const Diagnosis& diagnosis)
{
    JsonValue json = newDocument();
    json.update({{"findings", findingsAsJson(diagnosis)},
                 {"explanations", diagnosis.explanations},
                 {"not_checked", JsonValue::array()}});
    for (const NotChecked& rule : diagnosis.notChecked)
        json["not_checked"].push_back({{"id", rule.id}, {"needs", rule.needs}});
    return documentText(json);
}

std::string diagnosisAsText(const Diagnosis& diagnosis)
{
    std::string text = diagnosis.findings.empty() ? word("finding.none") + "\n\n" : "";
    std::size_t number = 0;
    for (const Finding& finding : diagnosis.findings) {
        text += findingHeadline(finding, ++number);
        for (const std::string& line : finding.evidence)
            text += "   " + printable(line) + '\n';
        for (const std::string& line : finding.advice)
            text += "   " + printable(word("finding.try", line)) + '\n';
        text += '\n';
    }
    for (const std::string& explanation : diagnosis.explanations)
        text += printable(explanation) + "\n\n";
    text += diagnosis.notChecked.empty() ? "" : word("finding.not-checked") + '\n';
    for (const NotChecked& rule : diagnosis.notChecked)
        text += fmt::format("  {:<26}{}\n", rule.id, rule.needs);
    return text;
}

std::string findingTitlesAsText(const Diagnosis& diagnosis)
{
    std::string text;
    std::size_t number = 0;
    for (const Finding& finding : diagnosis.findings)
        text += "  " + findingHeadline(finding, ++number);
    return text.empty() ? text : '\n' + word("finding.summary-title") + '\n' + text;
}

} // namespace npuscope
