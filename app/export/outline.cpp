#include "export/outline.h"

#include "base/masking.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "export/table_writers.h"
#include "present/budget_text.h"
#include "present/kernel_names.h"
#include "present/plan_text.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"

namespace npuscope {

namespace {

std::string listAsMarkdown(const OutlineList& list, Translator translate)
{
    std::string text = "\n### " + markdownText(translate(list.title)) + "\n\n";
    for (int number = 1; const OutlineList::Item& item : list.items) {
        text += (list.isNumbered ? std::to_string(number++) + ". " : "- ") +
                markdownText(translate(item.text)) + '\n';
        if (item.code.empty())
            continue;
        // No name in the code can end an indented block, as it could end a fenced one.
        text += '\n';
        for (const std::string_view line : split(item.code, '\n'))
            text += "       " + printable(masked(line)) + '\n';
        text += '\n';
    }
    for (const Message& remark : list.remarks)
        text += (text.ends_with("\n\n") ? "" : "\n") + markdownText(translate(remark)) + '\n';
    return text;
}

OutlineList listOfPlan(const SummaryAnswer& summary)
{
    OutlineList list{summary.planTitle(), true};
    for (const PlanRow& row : planRows(*summary.diagnosis)) {
        std::vector<Message> sentences{
            Message("plan.entry", row.remedy->text, describeGain(row.gain)),
            Message("plan.because", summary.withRankOf(*row.finding, row.remedy->because))};
        std::ranges::copy(remarksOnRemedy(*row.remedy), std::back_inserter(sentences));
        list.items.push_back({joined(" ", sentences), row.remedy->code});
    }
    list.remarks = describeMethods(summary.diagnosis->plan);
    if (const Message larger = largerThanPlan(*summary.diagnosis); !larger.empty())
        list.remarks.push_back(larger);
    return list;
}

} // namespace

std::string outlineAsText(const ReportOutline& outline, Translator translate)
{
    std::string text = textLines({outline.verdict}, translate) + textLines(outline.remarks, translate, "  ");
    for (const auto& [title, table] : outline.sections)
        text += '\n' + translate(title) + '\n' + tableAsText(table, translate, "  ");
    return text;
}

std::string outlineAsMarkdown(const ReportOutline& outline, Translator translate)
{
    std::string text = "## " + markdownText(translate(outline.verdict)) + "\n\n";
    for (const Message& remark : outline.remarks)
        text += "- " + markdownText(translate(remark)) + '\n';
    for (const OutlineList& list : outline.lists)
        text += listAsMarkdown(list, translate);
    for (const auto& [title, table] : outline.sections)
        text += "\n### " + markdownText(translate(title)) + "\n\n" +
                tableAsMarkdown(withShortNames(translated(table, translate)), translate);
    return text;
}

ReportOutline outlineOfRun(const SummaryAnswer& summary, std::size_t top)
{
    const Run& run = *summary.subject.run;
    ReportOutline outline{asText(run.name), {summary.source}};
    if (run.synthetic())
        outline.remarks.emplace_back("demo.label");
    if (const std::optional<KernelAnswer>& kernel = summary.kernel) {
        outline.verdict = joined(": ", {outline.verdict, kernel->headline});
        outline.remarks.push_back(kernel->launch);
        std::ranges::copy(kernel->advice, std::back_inserter(outline.remarks));
        outline.sections = kernel->sections();
    } else if (const std::optional<BudgetSummary>& budget = summary.budget) {
        outline.verdict = joined(": ", {outline.verdict, budget->headline});
        outline.sections.emplace_back(budget->title,
                                      budgetTable(budget->rows).select({"name", "time_ns", "share"}));
    } else if (summary.typicalStep) {
        outline.verdict = joined(
            ": ", {outline.verdict, joined(" ", {Message("cli.typical"), asDuration(*summary.typicalStep)})});
    }
    OutlineList findings{Message("report.findings")};
    for (const Finding* finding : rootFindings(*summary.diagnosis)) {
        if (finding->isUrgent())
            outline.remarks.push_back(finding->title);
        else
            findings.items.push_back({summary.titleOf(*finding)});
    }
    if (!summary.diagnosis->plan.entries.empty())
        outline.lists.push_back(listOfPlan(summary));
    if (!findings.items.empty())
        outline.lists.push_back(std::move(findings));
    for (const Message& caveat : summary.diagnosis->caveats)
        outline.remarks.push_back(caveat);
    const HotspotAnswer hotspots = askHotspots(summary.subject, {});
    const Table table = hotspots.briefTable(
        top, {"name", "unit", "count", "time_ns", "share", "per_step_ns", "peak_share", "bound"});
    if (table.rows.empty())
        return outline;
    outline.sections.emplace_back(Message("report.hotspots", table.rows.size(), hotspots.table.rows.size()),
                                  table);
    if (!hotspots.caveat.empty())
        outline.remarks.push_back(hotspots.caveat);
    return outline;
}

} // namespace npuscope
