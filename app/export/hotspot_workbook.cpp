#include "export/hotspot_workbook.h"

#include "export/workbook.h"
#include "present/budget_text.h"
#include "present/finding_text.h"
#include "present/plan_text.h"
#include "questions/hotspot_questions.h"
#include "questions/memory_questions.h"
#include "questions/summary_question.h"

#include <cassert>

namespace npuscope {

std::string hotspotWorkbook(const Table& hotspots, Workspace& workspace, const Subject& subject,
                            HotspotQuery query, Progress& progress, Translator translate)
{
    std::vector<WorkbookSheet> sheets{{"hotspots", hotspots}};
    // The other sheets would be about other ops than MindSpore's averages.
    if (!subject.figures || subject.figures->device->averages())
        return sheetsAsWorkbook(sheets, translate);
    const DeviceFigures& figures = *subject.figures;
    const std::optional<std::size_t> rank = indexOfDevice(subject.run->ranks, *figures.device.device);
    assert(rank);
    const SummaryAnswer summary = askSummary(
        subject, workspace.diagnose(*subject.run, std::span(subject.run->ranks).subspan(*rank, 1), progress));
    const Diagnosis& diagnosis = *summary.diagnosis;
    const auto add = [&](std::string_view id, const Table& table) {
        if (!table.rows.empty())
            sheets.push_back({translate(id), inReadableUnits(withoutBlankColumns(table), translate)});
    };
    // A filter goes by the names of the first sheet's rows.
    if (!query.text.empty()) {
        query.only = std::make_shared<const std::vector<Row>>(opsOf(findHotspots(figures, query)));
        query.text.clear();
    }
    const OpTable& ops = figures.device->ops;
    for (const auto& [by, id] : {std::pair(Grouping::Shape, "sheet.by-shape"),
                                 {Grouping::Module, "sheet.by-module"},
                                 {Grouping::Layer, "sheet.by-layer"}}) {
        query.by = by;
        if (by != Grouping::Shape || ops.inputs.recorded() || ops.frameworkShapes.recorded())
            add(id, askHotspots(subject, query).table);
    }
    if (summary.budget)
        add("sheet.budget", budgetTable(summary.budget->rows));
    Table findings = findingsTable(diagnosis).select({"title", "cost_ns", "evidence", "advice", "id"});
    if (!findings.rows.empty()) {
        for (const Message& caveat : diagnosis.caveats)
            findings.rows.push_back({cellOf(caveat), {}, {}, {}, {}});
    }
    add("sheet.findings", findings);
    add("sheet.plan", planTable(diagnosis));
    if (!memorySourcesOf(subject).empty()) {
        const MemoryAnswer memory = askMemory(subject, {});
        if (!memory.owners.rows.empty())
            add("sheet.memory", memory.table);
    }
    return sheetsAsWorkbook(sheets, translate);
}

} // namespace npuscope
