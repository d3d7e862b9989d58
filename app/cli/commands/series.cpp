#include "cli/command.h"
#include "cli/flags.h"
#include "cli/run_comparison.h"
#include "export/series_writers.h"
#include "export/workbook.h"
#include "present/series_text.h"

namespace npuscope {

namespace {

struct SeriesFlags {
    std::vector<std::string> paths;
    std::vector<std::string> names;
    InputOptions input;
    OutputOptions output;
    std::string table = "runs";
};

/// A lone folder stands for the runs in it, such as the cycles of a profiler.
std::vector<RunSource> runsInFolder(const SeriesFlags& flags, Inputs& inputs)
{
    const std::string& folder = flags.paths.front();
    std::vector<RunSource> runs = inputs.findAll(folder, flags.input.options);
    if (runs.size() < 2)
        throw UsageError(Message("usage.series-of-one", folder));
    for (RunSource& run : runs) {
        // Only a search of the whole folder finds a cycle. Any other run is found again alone, with its logs.
        // A server has done that already.
        if (run.isCycle || run.isReadOnServer())
            run.name = nameOf(run.path);
        else if (std::vector<RunSource> alone =
                     inputs.findAll(run.path.string(), flags.input.options, run.mounts);
                 alone.size() == 1)
            run = std::move(alone.front());
    }
    return runs;
}

Series readSeries(const SeriesFlags& flags, Inputs& inputs)
{
    std::vector<RunSource> found;
    if (flags.paths.size() == 1)
        found = runsInFolder(flags, inputs);
    const std::size_t count = std::max(found.size(), flags.paths.size());
    if (!flags.names.empty() && flags.names.size() != count)
        throw UsageError(Message("usage.series-names", flags.names.size(), count));
    std::vector<SeriesRun> runs;
    for (std::size_t index = 0; index < count; ++index) {
        InputOptions input = flags.input;
        input.path = found.empty() ? flags.paths[index] : found[index].path.string();
        RunSource source = found.empty() ? inputs.find(input) : std::move(found[index]);
        // That search would go through the common folder once for each run.
        source.seeksSideFiles = false;
        const RunPtr run = inputs.open(std::move(source), input);
        const FiguresPtr figures = comparableFigures(
            inputs, *run, input, runs.empty() ? std::nullopt : runs.front().window.figures->device->rank);
        const std::optional<SeriesRun> entry = seriesRunOf(*inputs.workspace()->run(run->id), figures);
        if (!entry)
            throw InputError("error.nothing-to-compare", input.path);
        runs.push_back(*entry);
        if (!flags.names.empty())
            runs.back().name = flags.names[index];
    }
    return compareSeries(std::move(runs));
}

std::vector<WorkbookSheet> sheetsOfSeries(const Series& series, std::size_t mostOps)
{
    std::vector<Message> runs;
    runs.reserve(series.runs.size());
    for (const SeriesRun& run : series.runs)
        runs.push_back(nameWithPlace(asText(run.name), run.window.figures));
    const Message caption("caption.runs", listOf(runs));
    return {{"runs", seriesRunTable(series), caption},
            {"budget", seriesBudgetTable(series), caption},
            {"ops", seriesOpTable(series).firstRows(mostOps), caption}};
}

std::string seriesIn(Format format, const Series& series, const SeriesFlags& flags, Translator translate)
{
    switch (format) {
    case Format::Text:
        return outlineAsText(outlineOfSeries(series, flags.output.top.value_or(rowsOfOutline)), translate);
    case Format::Markdown:
        return outlineAsMarkdown(outlineOfSeries(series, flags.output.top.value_or(rowsOfOutline)), translate);
    case Format::Json: return seriesAsJson(series, translate);
    case Format::Xlsx: return sheetsAsWorkbook(sheetsOfSeries(series, flags.output.mostRows()), translate);
    case Format::Csv: break;
    }
    const std::vector<WorkbookSheet> sheets = sheetsOfSeries(series, flags.output.mostRows());
    const Table& table = std::ranges::find(sheets, flags.table, &WorkbookSheet::name)->table;
    // The tables of runs and of budgets stay whole.
    return tableFor(table, format, flags.table, {}, {flags.output.format, flags.output.file}, translate);
}

Exit executeSeries(const SeriesFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const Series series = readSeries(flags, inputs);
    deliver(seriesIn(format, series, flags, console.translate), flags.output, console);
    return Exit::Done;
}

void addSeriesFlags(CLI::App& parser, SeriesFlags& flags)
{
    parser.add_option("paths", flags.paths, "help.series-paths")->required()->expected(1, 1000);
    parser.add_option("--name", flags.names, "help.series-name")->allow_extra_args(false);
    parser.add_option("--rank", flags.input.rank, "help.rank")->check(notNegative());
    addLogFlags(parser, {&flags.input.options});
    parser.add_option("--table", flags.table, "help.series-table")
        ->check(CLI::IsMember({"runs", "budget", "ops"}))
        ->capture_default_str();
    addOutputFlags(parser, flags.output);
}

} // namespace

extern const Command seriesCommand =
    commandOf("series", "GPU_TRACE FIRST_TRY FIXED", addSeriesFlags, executeSeries);

} // namespace npuscope
