#include "export/outline.h"

#include "base/unicode.h"
#include "export/table_writers.h"
#include "present/budget_text.h"
#include "present/catalogue.h"
#include "present/kernel_names.h"
#include "present/op_tables.h"
#include "present/quantities.h"
#include "present/wording.h"

namespace npuscope {

std::string outlineAsText(const ReportOutline& outline)
{
    std::string text = printable(outline.verdict) + '\n';
    for (const std::string& remark : outline.remarks)
        text += "  " + printable(remark) + '\n';
    for (const auto& [title, table] : outline.sections)
        text += '\n' + title + '\n' + tableAsText(table, "  ");
    return text;
}

std::string outlineAsMarkdown(const ReportOutline& outline)
{
    std::string text = "## " + markdownText(outline.verdict) + "\n\n";
    for (const std::string& remark : outline.remarks)
        text += "- " + markdownText(remark) + '\n';
    for (const auto& [title, table] : outline.sections)
        text += "\n### " + markdownText(title) + "\n\n" + tableAsMarkdown(withShortNames(table));
    return text;
}

ReportOutline outlineOfRun(const Run& run, const FiguresPtr& figures, const Diagnosis& diagnosis,
                           std::size_t top)
{
    ReportOutline outline{run.name, {describeSource(run)}};
    if (run.synthetic())
        outline.remarks.push_back(translate("demo.label"));
    if (figures && figures->budget) {
        outline.verdict += ": " + budgetHeadline(*figures, figures->device->vendor);
        outline.sections.emplace_back(budgetTitle(*figures->budget),
                                      budgetTable(budgetRows(*figures->budget, figures->device->vendor, {}))
                                          .select({"name", "time_ns", "share"}));
    } else if (figures && figures->steps.typical) {
        outline.verdict += ": " + translate("cli.typical") + " " + formatDuration(*figures->steps.typical);
    }
    for (const Finding* finding : findingsOutside({}, diagnosis))
        outline.remarks.push_back(translate(finding->title));
    for (const Message& caveat : diagnosis.caveats)
        outline.remarks.push_back(translate(caveat));
    Hotspots hotspots = figures ? findHotspots(*figures, {}) : Hotspots();
    const std::size_t types = hotspots.rows.size();
    hotspots.rows.resize(std::min(types, top));
    if (types > 0)
        outline.sections.emplace_back(translate("report.hotspots", hotspots.rows.size(), types),
                                      hotspotTable(hotspots, {"name", "unit", "count", "time_ns", "share",
                                                              "per_step_ns", "peak_share", "bound"}));
    return outline;
}

} // namespace npuscope
