#include "export/diagnosis_writers.h"

#include "base/unicode.h"
#include "export/json_document.h"
#include "present/budget_text.h"
#include "present/finding_text.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {

JsonValue findingsAsJson(const Diagnosis& diagnosis, Translator translate)
{
    JsonValue findings = JsonValue::array();
    for (const Finding& finding : diagnosis.findings) {
        JsonValue& json =
            findings.emplace_back(JsonValue{{"id", finding.id}, {"severity", keyOf(finding.severity)}});
        setIfKnown(json, "cost_ns", finding.cost);
        json.update({{"title", translate(finding.title)},
                     {"evidence", messagesAsJson(finding.evidence, translate)},
                     {"advice", messagesAsJson(finding.advice, translate)}});
        setIfKnown(json, "line", finding.line);
        if (finding.budgetLine)
            json["budget_line"] = keyOf(*finding.budgetLine);
        if (!finding.explainedBy.empty())
            json["explained_by"] = finding.explainedBy;
    }
    return findings;
}

std::string diagnosisAsJson(const Diagnosis& diagnosis, Translator translate)
{
    JsonValue json = newDocument();
    json.update({{"findings", findingsAsJson(diagnosis, translate)},
                 {"explanations", messagesAsJson(diagnosis.explanations, translate)},
                 {"caveats", messagesAsJson(diagnosis.caveats, translate)},
                 {"not_checked", JsonValue::array()}});
    for (const NotChecked& rule : diagnosis.notChecked)
        json["not_checked"].push_back({{"id", rule.id}, {"needs", translate(rule.needs)}});
    return documentText(json);
}

std::string diagnosisAsText(const Diagnosis& diagnosis, Translator translate)
{
    std::string text = diagnosis.findings.empty() ? translate("finding.none") + "\n\n" : "";
    std::size_t number = 0;
    for (const Finding* finding : findingsOutside({}, diagnosis)) {
        const FindingText details = explainFinding(*finding, diagnosis);
        text += findingHeadline(*finding, ++number, translate);
        text +=
            textLines(details.evidence, translate, "   ") + textLines(details.advice, translate, "   ") + '\n';
    }
    for (const Message& caveat : diagnosis.caveats)
        text += printable(translate(caveat)) + "\n\n";
    for (const Message& explanation : diagnosis.explanations)
        text += printable(translate(explanation)) + "\n\n";
    if (!diagnosis.notChecked.empty())
        text += translate("finding.not-checked") + '\n';
    for (const NotChecked& rule : diagnosis.notChecked)
        text += fmt::format("  {:<26}{}\n", rule.id, translate(rule.needs));
    return text;
}

std::string findingHeadline(const Finding& finding, std::size_t number, Translator translate)
{
    std::string title = printable(translate(finding.title));
    if (finding.cost)
        title = translate("text.with-aside", title, Message("finding.up-to", describeCost(finding)));
    return fmt::format("{}. {}\n", number, title);
}

} // namespace npuscope
