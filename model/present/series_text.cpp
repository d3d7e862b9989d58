#include "present/series_text.h"

#include "base/unicode.h"
#include "present/comparison_text.h"
#include "present/quantities.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

/// "6.6× slower, most of it in Data movement on AI CPU (+410 ms)"
Message describeChangeFromPrevious(const Comparison& comparison)
{
    if (comparison.doubt == Doubt::Incomplete)
        return Message("series.change-incomplete");
    Message change("series.change-" +
                       std::string(comparison.doubt == Doubt::Noise ? "noisy" : keyOf(comparison.verdict)),
                   describeAmount(comparison));
    if ((comparison.verdict != Verdict::Slower && comparison.verdict != Verdict::Faster) ||
        comparison.causes.front().key == "unsplit")
        return change;
    const Cause largest = std::ranges::max(comparison.causes, {}, [&](const Cause& cause) {
        return comparison.delta() > 0 ? cause.delta() : -cause.delta();
    });
    return Message("series.change-with-cause", change, titleOf(largest), formatChange(largest.delta()));
}

Table tableWithRunColumns(const Series& series, const Message& firstTitle)
{
    Table table{{{"name", firstTitle}}};
    for (const SeriesRun& run : series.runs)
        table.columns.push_back({fmt::format("run_{}_ns", table.columns.size()),
                                 asText(elided(printable(run.name), 28)), Quantity::Time,
                                 asText(printable(run.name))});
    return table;
}

} // namespace

Message seriesHeadline(const Series& series)
{
    return verdictSentence(*series.runs.back().againstFirst, asText(elided(series.runs.front().name, 26)),
                           asText(elided(series.runs.back().name, 26)));
}

std::vector<Message> seriesStory(const Series& series)
{
    std::vector<Message> sentences;
    for (std::size_t index = 1; index < series.runs.size(); ++index)
        sentences.push_back(Message("series.step", series.runs[index - 1].name, series.runs[index].name,
                                    describeChangeFromPrevious(*series.runs[index].againstPrevious)));
    return sentences;
}

Table seriesRunTable(const Series& series)
{
    const bool areSteps =
        std::ranges::all_of(series.runs, [](const SeriesRun& run) { return run.window.isStep(); });
    return tabulate<SeriesRun>(
        series.runs,
        {
            {"name", Quantity::Text, &SeriesRun::name, Message("column.run")},
            {"window_ns", Quantity::Time, [](const SeriesRun& run) { return run.window.length; },
             Message(areSteps ? "cli.typical" : "column.step-or-capture")},
            {"ratio", Quantity::Ratio,
             [](const SeriesRun& run) {
                 return run.againstFirst ? cellOf(run.againstFirst->ratio()) : Cell(1.0);
             }},
            {"verdict", Quantity::Text,
             [](const SeriesRun& run) {
                 const std::string_view key = run.againstFirst ? keyOf(run.againstFirst->verdict) : "base";
                 return cellOf(Message("series.verdict-" + std::string(key)));
             }},
            {"change", Quantity::Text,
             [](const SeriesRun& run) {
                 return run.againstPrevious ? cellOf(describeChangeFromPrevious(*run.againstPrevious)) : Cell();
             },
             Message("column.from-previous")},
        });
}

Table seriesBudgetTable(const Series& series)
{
    Table table = tableWithRunColumns(series, Message("column.budget-line"));
    for (const BudgetLine line : allBudgetLines) {
        if (std::ranges::none_of(series.runs,
                                 [&](const SeriesRun& run) { return run.budget && (*run.budget)[line] != 0; }))
            continue;
        const bool isSplit = std::ranges::any_of(series.runs, [](const SeriesRun& run) {
            return run.budget && (*run.budget)[BudgetLine::AtPeak] > 0;
        });
        Message title("budget." + std::string(keyOf(line)));
        if (line == BudgetLine::OtherCompute)
            title = Message(isSplit ? "budget.other_kernels" : "budget.compute");
        std::vector<Cell>& row = table.rows.emplace_back(1, cellOf(title));
        for (const SeriesRun& run : series.runs)
            row.push_back(run.budget ? Cell((*run.budget)[line]) : Cell());
    }
    return table;
}

Table seriesOpTable(const Series& series)
{
    Table table = tableWithRunColumns(series, columnTitle("name"));
    for (const SeriesOp& op : series.ops) {
        std::vector<Cell>& row = table.rows.emplace_back(1, cellOf(titleOfKey(op.name, series.matching)));
        for (const std::optional<Nanos> time : op.times)
            row.push_back(cellOf(time));
    }
    return table;
}

} // namespace npuscope
