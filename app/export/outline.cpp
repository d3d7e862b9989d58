#include "export/outline.h"

#include "base/unicode.h"
#include "export/table_writers.h"
#include "present/budget_text.h"
#include "present/kernel_names.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"
#include "questions/step_question.h"

namespace npuscope {

std::string outlineAsText(const ReportOutline& outline, Translator translate)
{
    std::string text = printable(translate(outline.verdict)) + '\n';
    for (const Message& remark : outline.remarks)
        text += "  " + printable(translate(remark)) + '\n';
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

ReportOutline outlineOfRun(const Subject& subject, const Diagnosis& diagnosis, std::size_t top)
{
    const Run& run = *subject.run;
    const FiguresPtr& figures = subject.figures;
    ReportOutline outline{asText(run.name), {describeSource(run)}};
    if (run.synthetic())
        outline.remarks.push_back(Message("demo.label"));
    if (figures && figures->budget) {
        outline.verdict = joined(": ", {outline.verdict, budgetHeadline(*figures, figures->device->vendor)});
        outline.sections.emplace_back(budgetTitle(*figures->budget),
                                      budgetTable(budgetRows(*figures->budget, figures->device->vendor, {}))
                                          .select({"name", "time_ns", "share"}));
    } else if (const std::optional<Nanos> typical = askStepTimes(subject).typical) {
        outline.verdict =
            joined(": ", {outline.verdict, joined(" ", {Message("cli.typical"), asDuration(*typical)})});
    }
    for (const Finding* finding : findingsOutside({}, diagnosis))
        outline.remarks.push_back(finding->title);
    for (const Message& caveat : diagnosis.caveats)
        outline.remarks.push_back(caveat);
    const HotspotAnswer hotspots = askHotspots(subject, {});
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
