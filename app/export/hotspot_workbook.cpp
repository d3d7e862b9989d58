#include "export/hotspot_workbook.h"

#include "export/workbook.h"
#include "present/budget_text.h"
#include "present/catalogue.h"
#include "present/finding_text.h"
#include "present/op_tables.h"

namespace npuscope {

std::string hotspotWorkbook(const Table& hotspots, const DeviceFigures& figures, HotspotQuery query,
                            const Diagnosis& diagnosis)
{
    std::vector<WorkbookSheet> sheets{{"hotspots", hotspots}};
    const auto add = [&](std::string_view id, const Table& table) {
        if (!table.rows.empty())
            sheets.push_back({translate(id), inReadableUnits(withoutBlankColumns(table))});
    };
    // A filter goes by the names of the first sheet's rows.
    if (!query.text.empty()) {
        std::vector<Row> ops;
        for (const Hotspot& row : findHotspots(figures, query).rows)
            ops.insert(ops.end(), row.ops.begin(), row.ops.end());
        std::ranges::sort(ops);
        query.only = std::make_shared<const std::vector<Row>>(std::move(ops));
        query.text.clear();
    }
    const OpTable& ops = figures.device->ops;
    for (const auto& [by, id] :
         {std::pair(Grouping::Shape, "sheet.by-shape"), {Grouping::Module, "sheet.by-module"}}) {
        query.by = by;
        if (by != Grouping::Shape || ops.inputs.recorded() || ops.frameworkShapes.recorded())
            add(id, hotspotTable(findHotspots(figures, query)));
    }
    if (figures.budget)
        add("sheet.budget", budgetTable(budgetRows(*figures.budget, figures.device->vendor, diagnosis)));
    Table findings = findingsTable(diagnosis).select({"title", "cost_ns", "evidence", "advice", "id"});
    for (const Message& caveat :
         findings.rows.empty() ? std::span<const Message>() : std::span(diagnosis.caveats))
        findings.rows.push_back({translate(caveat), {}, {}, {}, {}});
    add("sheet.findings", findings);
    return sheetsAsWorkbook(sheets);
}

} // namespace npuscope
