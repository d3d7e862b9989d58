#include "export/hotspot_workbook.h"

#include "export/sheet_captions.h"
#include "export/workbook.h"
#include "present/budget_text.h"
#include "present/finding_text.h"
#include "present/plan_text.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"
#include "questions/memory_questions.h"
#include "questions/summary_question.h"

#include <map>

namespace npuscope {
namespace {

/// Gives the shapes a column of their own, after the names that they were a part of.
void splitOffShapes(Table& table, std::size_t nameColumn, const DeviceRef& device, const Hotspots* hotspots)
{
    std::map<std::string, Row> opOfName;
    if (hotspots) {
        for (const Hotspot& hotspot : hotspots->rows)
            opOfName.emplace(hotspot.name, hotspot.ops.front());
    }
    const auto after = static_cast<std::ptrdiff_t>(nameColumn) + 1;
    table.columns.insert(table.columns.begin() + after, {"shapes", columnTitle("shapes")});
    for (std::vector<Cell>& row : table.rows) {
        Cell shapes;
        if (const auto* name = std::get_if<std::string>(&row[nameColumn]); name && opOfName.contains(*name)) {
            const Row op = opOfName.at(*name);
            shapes = textOrUnknown(device.text(device->ops.shapes(op)));
            row[nameColumn] = cellOf(device.text(device->ops.type[op]));
        }
        row.insert(row.begin() + after, std::move(shapes));
    }
}

/// The names of hotspots are made for scripts: some hold shapes, and those of units and families are keys.
/// `hotspots` are behind the table's rows. They are null if those are MindSpore's averages.
Table withReadableNames(Table table, const Subject& subject, Grouping by, const Hotspots* hotspots)
{
    if (!subject.figures || std::ranges::count(table.columns, "name", &TableColumn::key) == 0)
        return table;
    const std::size_t nameColumn = table.columnIndex("name");
    if (by == Grouping::Shape)
        splitOffShapes(table, nameColumn, subject.figures->device, hotspots);
    for (std::vector<Cell>& row : table.rows) {
        const auto* name = std::get_if<std::string>(&row[nameColumn]);
        if (!name)
            continue;
        if (by == Grouping::Family && hasWording("cause." + *name))
            row[nameColumn] = cellOf(Message("cause." + *name));
        else if (const std::optional<Unit> unit = unitFromKey(*name); unit && by == Grouping::Unit)
            row[nameColumn] = cellOf(titleOf(*unit));
    }
    return table;
}

/// Matches the columns by key, since ranks that recorded different things have different columns.
void appendRowsByKey(Table& whole, const Table& part)
{
    std::vector<std::size_t> places;
    places.reserve(part.columns.size());
    for (const TableColumn& column : part.columns) {
        if (std::ranges::count(whole.columns, column.key, &TableColumn::key) == 0)
            whole.columns.push_back(column);
        places.push_back(whole.columnIndex(column.key));
    }
    for (std::vector<Cell>& row : whole.rows)
        row.resize(whole.columns.size());
    for (const std::vector<Cell>& row : part.rows) {
        std::vector<Cell>& added = whole.rows.emplace_back(whole.columns.size());
        for (std::size_t column = 0; column < row.size(); ++column)
            added[places[column]] = row[column];
    }
}

Table tableOfNote(const Message& note)
{
    return {{{"note", Message("column.sheet-note")}}, {{cellOf(note)}}};
}

/// Gathers the sheets of a workbook, one rank at a time, so that only one capture need be in memory.
class HotspotSheets {
public:
    /// `ranks` are those of `run` that the workbook is about. `query` is for `subject`.
    HotspotSheets(const Run& run, std::span<const RankPtr> ranks, const Subject& subject,
                  const HotspotQuery& query, const WorkbookScope& scope)
        : m_hasRankColumn(ranks.size() > 1), m_mostRows(scope.mostRows)
    {
        const Message whose = captionOfRanks(run, ranks);
        const Message ofOps = withChoiceOfOps(whose, subject, query);
        const auto about = [&](std::string_view id) { return joined(" · ", {whose, Message(id)}); };
        m_sheets = {{"hotspots", {}, ofOps},
                    {"notes", {}, whose},
                    {"by-shape", {}, ofOps},
                    {"by-module", {}, ofOps},
                    {"by-layer", {}, joined(" · ", {ofOps, Message("layers.inferred")})},
                    {"budget", {}, about("caption.unfiltered-step")},
                    {"findings", {}, about("caption.unfiltered")},
                    {"plan", {}, about("caption.unfiltered")},
                    {"memory", {}, about("caption.unfiltered")}};
        if (m_mostRows)
            m_sheets.front().caption = joined(" · ", {ofOps, Message("caption.top", *m_mostRows)});
    }

    void addNote(const Subject& subject, const Message& note)
    {
        if (!note.empty())
            addOfRank("notes", subject, tableOfNote(note));
    }

    void addHotspots(const Table& table, const Subject& subject, Grouping by, const Hotspots* hotspots)
    {
        Table shown = table.firstRows(m_mostRows.value_or(table.rows.size()));
        addOfRank("hotspots", subject, withReadableNames(std::move(shown), subject, by, hotspots));
    }

    /// `chosen` are the hotspots that `query` finds.
    void addGroupings(const Subject& subject, HotspotQuery query, const Hotspots& chosen)
    {
        // A filter goes by the names of the first sheet's rows.
        if (!query.text.empty()) {
            query.only = std::make_shared<const std::vector<Row>>(opsOf(chosen));
            query.text.clear();
        }
        const OpTable& ops = subject.figures->device->ops;
        for (const auto& [by, name] : {std::pair(Grouping::Shape, "by-shape"),
                                       {Grouping::Module, "by-module"},
                                       {Grouping::Layer, "by-layer"}}) {
            if (by == Grouping::Shape && !ops.inputs.recorded() && !ops.frameworkShapes.recorded())
                continue;
            query.by = by;
            HotspotAnswer answer = askHotspots(subject, query);
            addOfRank(name, subject,
                      withReadableNames(std::move(answer.table), subject, by, answer.hotspots.get()));
        }
    }

    void addBudgetAndMemory(const SummaryAnswer& summary)
    {
        const Subject& subject = summary.subject;
        if (summary.budget)
            addOfRank("budget", subject, budgetTable(summary.budget->rows));
        if (memorySourcesOf(subject).empty())
            return;
        if (const MemoryAnswer memory = askMemory(subject, {}); !memory.owners.rows.empty())
            addOfRank("memory", subject, memory.table);
    }

    void addFindingsAndPlan(const Diagnosis& diagnosis)
    {
        Table findings = findingsTable(diagnosis).select({"title", "cost_ns", "evidence", "advice", "id"});
        for (std::size_t row = 0; row < findings.rows.size(); ++row) {
            if (const Finding& finding = diagnosis.findings[row]; m_hasRankColumn && finding.isOfRank()) {
                const Message place = placeOf(diagnosis.cluster->ranks[finding.device]->device);
                findings.rows[row].front() = cellOf(Message("overview.on-rank", place, finding.title));
            }
        }
        if (!findings.rows.empty()) {
            for (const Message& caveat : diagnosis.caveats)
                findings.rows.push_back({cellOf(caveat), {}, {}, {}, {}});
        }
        tableNamed("findings") = std::move(findings);
        tableNamed("plan") = planTable(diagnosis);
    }

    /// Leaves out empty sheets but the first, and blank columns.
    std::vector<WorkbookSheet> finish() &&
    {
        std::erase_if(m_sheets, [](const WorkbookSheet& sheet) {
            return sheet.table.rows.empty() && sheet.name != "hotspots";
        });
        for (WorkbookSheet& sheet : m_sheets) {
            if (!sheet.table.rows.empty())
                sheet.table = withoutBlankColumns(sheet.table);
        }
        return std::move(m_sheets);
    }

private:
    Table& tableNamed(std::string_view name)
    {
        return std::ranges::find(m_sheets, name, &WorkbookSheet::name)->table;
    }

    void addOfRank(std::string_view name, const Subject& subject, Table table)
    {
        if (m_hasRankColumn) {
            const DeviceRef& device = subject.figures->device;
            table.columns.insert(table.columns.begin(),
                                 {{"rank", columnTitle("rank"), Quantity::Number},
                                  {"device_id", Message("column.sheet-device"), Quantity::Number}});
            for (std::vector<Cell>& row : table.rows)
                row.insert(row.begin(), {cellOf(device->rank), cellOf(device->id)});
        }
        appendRowsByKey(tableNamed(name), table);
    }

    bool m_hasRankColumn;
    std::optional<std::size_t> m_mostRows;
    std::vector<WorkbookSheet> m_sheets;
};

/// Beside MindSpore's averages, the further sheets would be about other ops than the first.
bool hasFurtherSheets(const Subject& subject)
{
    return subject.figures && !subject.figures->device->averages();
}

std::vector<WorkbookSheet> sheetsOfOneRank(const Table& hotspots, Workspace& workspace, const Subject& subject,
                                           const HotspotQuery& query, const WorkbookScope& scope,
                                           Progress& progress)
{
    const Run& run = *subject.run;
    std::span<const RankPtr> ranks;
    if (subject.figures) {
        if (const std::optional<std::size_t> index = indexOfDevice(run.ranks, *subject.figures->device.device))
            ranks = std::span(run.ranks).subspan(*index, 1);
    }
    HotspotSheets sheets(run, ranks, subject, query, scope);
    const HotspotAnswer answer = askHotspots(subject, query);
    sheets.addHotspots(hotspots, subject, query.by, answer.hotspots.get());
    sheets.addNote(subject, answer.caveat);
    if (hasFurtherSheets(subject)) {
        const SummaryAnswer summary = askSummary(subject, workspace.diagnose(run, ranks, progress));
        sheets.addGroupings(subject, query, *answer.hotspots);
        sheets.addBudgetAndMemory(summary);
        sheets.addFindingsAndPlan(*summary.diagnosis);
    }
    return std::move(sheets).finish();
}

std::vector<WorkbookSheet> sheetsOfAllRanks(Workspace& workspace, const Subject& shown, HotspotQuery query,
                                            const WorkbookScope& scope, Progress& progress)
{
    const RunPtr run = workspace.readAllRanks(shown.run->id, progress);
    query.only = nullptr;
    HotspotSheets sheets(*run, run->ranks, shown, query, scope);
    const std::optional<std::int64_t> step =
        query.range ? stepNumberOfRange(shown, *query.range) : std::nullopt;
    for (const RankPtr& rank : run->ranks) {
        const FiguresPtr figures = workspace.figures(*run, *rank, progress);
        const Subject subject{run, figures->device.capture, figures};
        if (step) {
            const std::optional<std::size_t> index = findStep(subject.steps(), *step);
            if (!index || !subject.steps()[*index].covered) {
                sheets.addNote(subject, Message("sheet.step-not-recorded", *step));
                continue;
            }
            query.range = subject.steps()[*index].range();
        }
        const HotspotAnswer answer = askHotspots(subject, query);
        sheets.addHotspots(answer.table, subject, query.by, answer.hotspots.get());
        sheets.addNote(subject, answer.lack ? answer.lack->what : answer.caveat);
        if (hasFurtherSheets(subject)) {
            sheets.addGroupings(subject, query, *answer.hotspots);
            sheets.addBudgetAndMemory(askSummary(subject, workspace.diagnose(*run, {&rank, 1}, progress)));
        }
    }
    sheets.addFindingsAndPlan(workspace.diagnose(*run, run->ranks, progress));
    return std::move(sheets).finish();
}

} // namespace

std::string hotspotWorkbook(const Table& hotspots, Workspace& workspace, const Subject& subject,
                            const HotspotQuery& query, Progress& progress, Translator translate,
                            const WorkbookScope& scope)
{
    if (scope.hasAllRanks && subject.figures && !subject.figures->device->isLog)
        return sheetsAsWorkbook(sheetsOfAllRanks(workspace, subject, query, scope, progress), translate);
    return sheetsAsWorkbook(sheetsOfOneRank(hotspots, workspace, subject, query, scope, progress), translate);
}

} // namespace npuscope
