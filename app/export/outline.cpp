#include "export/outline.h"

#include "export/table_writers.h"
#include "present/budget_text.h"
#include "present/kernel_names.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"

namespace npuscope {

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
    if (const std::optional<BudgetSummary>& budget = summary.budget) {
        outline.verdict = joined(": ", {outline.verdict, budget->headline});
        outline.sections.emplace_back(budget->title,
                                      budgetTable(budget->rows).select({"name", "time_ns", "share"}));
    } else if (summary.typicalStep) {
        outline.verdict = joined(
            ": ", {outline.verdict, joined(" ", {Message("cli.typical"), asDuration(*summary.typicalStep)})});
    }
    for (const Finding* finding : summary.findings)
        outline.remarks.push_back(finding->title);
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
