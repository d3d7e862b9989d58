#include "export/series_writers.h"

#include "export/json_document.h"
#include "present/series_text.h"
#include "present/wording.h"

namespace npuscope {

std::string seriesAsJson(const Series& series, Translator translate)
{
    JsonValue json = newDocument();
    json.update({{"summary", translate(seriesHeadline(series))},
                 {"runs", JsonValue::array()},
                 {"matched_by", keyOf(series.matching)},
                 {"ops", JsonValue::array()}});
    for (const SeriesRun& run : series.runs) {
        JsonValue& entry = json["runs"].emplace_back(JsonValue{
            {"name", run.name}, {run.window.isStep() ? "typical_step_ns" : "span_ns", run.window.length}});
        setIfKnown(entry, "ratio", run.againstFirst ? run.againstFirst->ratio() : 1.0);
        if (run.againstFirst)
            entry.update({{"verdict", keyOf(run.againstFirst->verdict)},
                          {"reasons", messagesAsJson(run.againstFirst->reasons, translate)},
                          {"cautions", messagesAsJson(run.againstFirst->cautions, translate)}});
        if (!run.budget)
            continue;
        for (const BudgetLine line : allBudgetLines)
            entry["budget_ns"][std::string(keyOf(line))] = (*run.budget)[line];
    }
    for (const SeriesOp& op : series.ops) {
        JsonValue times = JsonValue::array();
        for (const std::optional<Nanos> time : op.times)
            times.push_back(time ? JsonValue(*time) : JsonValue());
        json["ops"].push_back({{"name", op.name}, {"time_ns", times}});
    }
    return documentText(json);
}

ReportOutline outlineOfSeries(const Series& series, std::size_t top)
{
    ReportOutline outline{seriesHeadline(series), seriesStory(series)};
    outline.sections.emplace_back(Message("series.runs-title"),
                                  seriesRunTable(series).select({"name", "window_ns", "ratio", "verdict"}));
    if (Table budget = seriesBudgetTable(series); !budget.rows.empty())
        outline.sections.emplace_back(Message("series.budget-title"), std::move(budget));
    const Table ops = seriesOpTable(series).firstRows(top);
    if (!ops.rows.empty())
        outline.sections.emplace_back(Message("series.ops-title", nameOfGrouping(keyOf(series.matching)),
                                              ops.rows.size(), series.ops.size()),
                                      ops);
    return outline;
}

} // namespace npuscope
