#include "export/diagnosis_writers.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "cluster/cluster.h"
#include "export/json_document.h"
#include "export/table_writers.h"
#include "present/budget_text.h"
#include "present/finding_text.h"
#include "present/plan_text.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

std::optional<int> rankAt(const Diagnosis& diagnosis, std::size_t index)
{
    if (!diagnosis.cluster || index >= diagnosis.cluster->ranks.size())
        return std::nullopt;
    return rankNumberOf(*diagnosis.cluster->ranks[index]);
}

JsonValue remedyAsJson(const Remedy& remedy, Translator translate)
{
    JsonValue json{{"id", remedy.id}, {"text", translate(remedy.text)}, {"because", translate(remedy.because)}};
    if (!remedy.code.empty())
        json["code"] = remedy.code;
    setIfKnown(json, "gain_ns", remedy.gain);
    if (const std::vector<Message> remarks = remarksOnRemedy(remedy); !remarks.empty())
        json["remarks"] = messagesAsJson(remarks, translate);
    return json;
}

JsonValue findingAsJson(const Finding& finding, const Diagnosis& diagnosis, Translator translate)
{
    JsonValue json{{"id", finding.id}, {"severity", keyOf(finding.severity)}};
    setIfKnown(json, "cost_ns", finding.cost);
    json.update({{"title", translate(finding.title)},
                 {"evidence", messagesAsJson(finding.evidence, translate)},
                 {"advice", messagesAsJson(adviceOf(finding), translate)},
                 {"remedies", JsonValue::array()}});
    for (const Remedy& remedy : finding.remedies)
        json["remedies"].push_back(remedyAsJson(remedy, translate));
    setIfKnown(json, "gain_ns", finding.gain);
    if (finding.isOfRank())
        setIfKnown(json, "rank", rankAt(diagnosis, finding.device));
    setIfKnown(json, "line", finding.line);
    if (finding.budgetLine) {
        json["budget_line"] = keyOf(*finding.budgetLine);
        for (const BudgetLine line : allBudgetLines) {
            if (finding.explains(line))
                json["budget_lines"].push_back(keyOf(line));
        }
    }
    if (!finding.explainedBy.empty())
        json["explained_by"] = finding.explainedBy;
    return json;
}

std::string titleLine(const Finding& finding, std::string_view lead, Translator translate)
{
    std::string title = translate(finding.title);
    if (finding.cost && !contains(title, formatDuration(*finding.cost)))
        title = translate("text.with-aside", title, describeCost(finding));
    return std::string(lead) + printable(title) + '\n';
}

std::string codeAsText(const Remedy& remedy, std::string_view indent)
{
    std::string text;
    for (const std::string_view line : split(remedy.code, '\n')) {
        if (!line.empty())
            text += fmt::format("{}    {}\n", indent, printable(line));
    }
    return text;
}

/// The evidence of a finding, and those of its remedies that are not in the plan.
std::string detailsAsText(const Finding& finding, const Diagnosis& diagnosis, std::string_view indent,
                          Translator translate)
{
    const FindingText details = explainFinding(finding, diagnosis);
    std::string text = textLines(details.evidence, translate, indent);
    for (const auto& [remedy, order] : details.remedies)
        text += textLines({order}, translate, indent) + codeAsText(*remedy, indent);
    return text;
}

std::string findingsAsText(std::span<const Finding* const> findings, const Diagnosis& diagnosis,
                           Translator translate)
{
    std::string text;
    for (const Finding* finding : findings)
        text +=
            titleLine(*finding, "- ", translate) + detailsAsText(*finding, diagnosis, "  ", translate) + '\n';
    return text;
}

std::string entryLine(const PlanRow& row, std::string_view indent, Translator translate)
{
    return fmt::format("{}{}. {}\n", indent, row.number,
                       printable(translate("plan.entry", row.remedy->text, describeGain(row.gain))));
}

std::string planAsText(const Diagnosis& diagnosis, Translator translate)
{
    constexpr std::string_view indent = "   ";
    const Message headline = planHeadline(diagnosis);
    if (headline.empty())
        return {};
    std::string text = textLines({headline}, translate);
    if (const Message larger = largerThanPlan(diagnosis); !larger.empty())
        text += textLines({larger}, translate);
    text += '\n';
    const std::vector<PlanRow> rows = planRows(diagnosis);
    for (const PlanRow& row : rows) {
        text += entryLine(row, "", translate) + codeAsText(*row.remedy, indent);
        text += textLines({Message("plan.because", row.remedy->because), remarksOnEntry(row, diagnosis.plan)},
                          translate, indent);
        // A finding with several entries is described at its first.
        if (std::ranges::find(rows, row.finding, &PlanRow::finding)->number == row.number) {
            if (row.remedy->because != Message("finding.sentence", row.finding->title))
                text += titleLine(*row.finding, indent, translate);
            text += detailsAsText(*row.finding, diagnosis, indent, translate);
        }
        text += '\n';
    }
    return rows.empty() ? text : text + textLines(describeMethods(diagnosis.plan), translate) + '\n';
}

} // namespace

void addDiagnosis(JsonValue& json, const Diagnosis& diagnosis, Translator translate)
{
    json.update(
        {{"findings", JsonValue::array()}, {"plan", JsonValue::array()}, {"unexplained", JsonValue::array()}});
    for (const Finding& finding : diagnosis.findings)
        json["findings"].push_back(findingAsJson(finding, diagnosis, translate));
    for (const PlanRow& row : planRows(diagnosis)) {
        JsonValue& entry =
            json["plan"].emplace_back(JsonValue{{"finding", row.findingId}, {"remedy", row.remedyId}});
        setIfKnown(entry, "rank", rankAt(diagnosis, row.finding->device));
        entry.update({{"gain_ns", row.gain}, {"step_after_ns", row.stepAfter}, {"method", keyOf(row.method)}});
    }
    for (const UnexplainedLine& line : diagnosis.unexplained) {
        JsonValue& entry = json["unexplained"].emplace_back(JsonValue{
            {"budget_line", keyOf(line.line)}, {"time_ns", line.time}, {"needs", translate(line.needs)}});
        setIfKnown(entry, "rank", rankAt(diagnosis, line.rank));
    }
    if (diagnosis.limit)
        json["limit"] = keyOf(*diagnosis.limit);
}

std::string diagnosisAsJson(const Diagnosis& diagnosis, Translator translate)
{
    JsonValue json = newDocument();
    addDiagnosis(json, diagnosis, translate);
    json.update({{"explanations", messagesAsJson(diagnosis.explanations, translate)},
                 {"caveats", messagesAsJson(diagnosis.caveats, translate)},
                 {"not_checked", JsonValue::array()}});
    for (const NotChecked& rule : diagnosis.notChecked)
        json["not_checked"].push_back({{"id", rule.id}, {"needs", translate(rule.needs)}});
    return documentText(json);
}

std::string diagnosisAsText(const Diagnosis& diagnosis, bool isVerbose, Translator translate)
{
    const FindingGroups groups = groupFindings(diagnosis);
    std::string text = findingsAsText(groups.urgent, diagnosis, translate);
    if (diagnosis.findings.empty())
        text += translate(describeNoFinding(diagnosis)) + "\n\n";
    else
        text += planAsText(diagnosis, translate);
    if (!groups.others.empty() && !diagnosis.plan.entries.empty())
        text += translate("plan.others") + "\n\n";
    text += findingsAsText(groups.others, diagnosis, translate);
    if (!groups.withoutClearGain.empty()) {
        text += translate("plan.no-clear-gain") + '\n';
        for (const Finding* finding : groups.withoutClearGain)
            text += isVerbose ? findingsAsText({&finding, 1}, diagnosis, translate)
                              : titleLine(*finding, "- ", translate);
        text += isVerbose ? "" : "\n";
    }
    for (const std::vector<Message>* paragraphs : {&diagnosis.caveats, &diagnosis.explanations}) {
        for (const Message& paragraph : *paragraphs)
            text += printable(translate(paragraph)) + "\n\n";
    }
    text += textLines(whatToRecord(diagnosis), translate);
    if (diagnosis.notChecked.empty())
        return text;
    if (!isVerbose)
        return text + translate(countedMessage("finding.not-checked-count", std::ssize(diagnosis.notChecked))) +
               '\n';
    text += '\n' + translate("finding.not-checked") + '\n';
    for (const NotChecked& rule : diagnosis.notChecked)
        text += fmt::format("  {:<26}{}\n", rule.id, translate(rule.needs));
    return text;
}

std::string diagnosisInBrief(const Diagnosis& diagnosis, Translator translate)
{
    if (diagnosis.findings.empty())
        return {};
    std::string text = '\n' + translate("finding.summary-title") + '\n';
    for (const Finding* finding : rootFindings(diagnosis))
        text += titleLine(*finding, "  - ", translate);
    text += textLines(diagnosis.caveats, translate, "  ");
    if (!diagnosis.plan.entries.empty())
        text += '\n' + textLines({planHeadline(diagnosis)}, translate);
    for (const PlanRow& row : planRows(diagnosis))
        text += entryLine(row, "  ", translate);
    return text;
}

std::string whatIfAsJson(const WhatIfAnswer& answer, Translator translate)
{
    JsonValue json = newDocument();
    json.update({{"steps", answer.steps}, {"step_ns", answer.step}});
    setIfKnown(json, "step_after_ns", answer.stepAfter);
    setIfKnown(json, "gain_ns", answer.gain());
    setIfKnown(json, "step_after_alone_ns", answer.stepAfterAlone);
    json["method"] = keyOf(answer.method);
    if (!answer.reason.empty())
        json["reason"] = translate(answer.reason);
    for (std::size_t part = 0; part < answer.path.size(); ++part)
        json["path_ns"][std::string(keyOf(allPathParts[part]))] = answer.path[part];
    return documentText(json);
}

std::string whatIfAsText(const WhatIfAnswer& answer, Translator translate)
{
    std::string text = textLines({answer.headline}, translate) + textLines(answer.remarks, translate);
    if (!answer.path.empty())
        text += '\n' + tableAsText(pathTable(answer), translate);
    return text;
}

} // namespace npuscope
