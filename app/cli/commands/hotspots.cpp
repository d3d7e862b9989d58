#include "cli/command.h"
#include "cli/flags.h"
#include "export/hotspot_workbook.h"
#include "export/table_writers.h"
#include "present/quantities.h"
#include "questions/host_questions.h"
#include "questions/hotspot_questions.h"

namespace npuscope {

namespace {

struct HotspotFlags : OpChoiceFlags {
    bool ofHost = false;
    bool ofIdleTime = false;
    bool ofCores = false;
    bool ofAllRanks = false;
};

/// Rates take the place of two of the figures on spread.
std::vector<std::string_view> columnsForTerminal(const Hotspots& hotspots, std::size_t shownRows)
{
    if (hotspots.by == Grouping::Chain)
        return {"name", "repeats", "count", "time_ns", "share", "per_step_ns", "span_ns"};
    if (std::ranges::any_of(std::span(hotspots.rows).first(shownRows), [](const Hotspot& row) {
            return row.efficiency.flops || row.efficiency.bytes || row.efficiency.bound();
        }))
        return {"name",        "unit",       "count",      "time_ns",          "share",
                "per_step_ns", "median_ns",  "peak_share", "flops_per_second", "bytes_per_second",
                "bound",       "headroom_ns"};
    return {"name", "unit", "count", "time_ns", "share", "per_step_ns", "mean_ns", "median_ns", "max_ns"};
}

std::size_t shownRowsOf(const Table& table, const HotspotFlags& flags)
{
    return std::min(table.rows.size(), flags.output.mostRows());
}

/// In text, the catalogue's entry `cli.<name>-total` follows the table.
std::string listingOf(Table table, const std::string& name, const Message& caption, const HotspotFlags& flags,
                      Translator translate)
{
    if (const Format format = chooseFormat(flags.output); format != Format::Text)
        return tableFor(table, format, name, caption, flags.output, translate);
    table.rows.resize(shownRowsOf(table, flags));
    return tableAsText(withoutBlankColumns(table), translate) + '\n' + translate("cli." + name + "-total") +
           '\n';
}

std::string listingOfHostCalls(const Subject& subject, const HotspotFlags& flags, Translator translate)
{
    HostRequest request{.text = flags.filter, .translate = translate};
    if (flags.step) {
        // A capture of the host alone has steps, though no ops cover them.
        DeviceFacts marked{.steps = subject.steps()};
        for (Step& step : marked.steps)
            step.covered = step.start.has_value();
        request.range = marked.steps[coveredStep(marked, *flags.step, flags.input.path)].range();
    }
    HostAnswer answer = askHostCalls(subject, request);
    if (!answer.hasAnyRow && chooseFormat(flags.output) == Format::Text)
        return translate("cli.no-host") + '\n';
    const Message caption =
        withChoiceOfOps(captionOf(subject), subject, {.range = request.range, .text = request.text});
    return listingOf(std::move(answer.table), "host", caption, flags, translate);
}

std::string hotspotsAsText(const HotspotAnswer& answer, std::size_t shownRows, Translator translate)
{
    const std::size_t rowCount = answer.table.rows.size();
    if (rowCount == 0)
        return translate("cli.no-rows") + '\n';
    if (!answer.hotspots)
        return tableAsText(answer.briefTable(shownRows, {}), translate);
    std::string text =
        tableAsText(answer.briefTable(shownRows, columnsForTerminal(*answer.hotspots, shownRows)), translate);
    text += '\n';
    const Tally total = answer.hotspots->total;
    Message footer = countedMessage("cli.hotspots-total", total.count, formatDuration(total.time));
    if (shownRows < rowCount)
        footer = joined(" ", {Message("cli.hotspots-cut", shownRows, rowCount), footer});
    return text + translate(footer) + '\n';
}

std::string listingOfOps(const Subject& subject, const HotspotQuery& query, const HotspotFlags& flags,
                         Inputs& inputs, const Console& console)
{
    const HotspotAnswer answer = askHotspots(subject, query);
    // A workbook of all ranks says in its notes what each rank lacks.
    if (answer.lack && !flags.ofAllRanks)
        throw LackError(*subject.run, *answer.lack);
    const Format format = chooseFormat(flags.output);
    const std::string caveat = console.translate(answer.caveat);
    if (format == Format::Text) {
        const std::string text = hotspotsAsText(answer, shownRowsOf(answer.table, flags), console.translate);
        return caveat.empty() ? text : text + '\n' + caveat + '\n';
    }
    if (!caveat.empty())
        console.warn(answer.caveat);
    if (format != Format::Xlsx)
        return tableFor(answer.table, format, "hotspots", {}, flags.output, console.translate);
    Progress progress;
    return hotspotWorkbook(answer.table, *inputs.workspace(), subject, query, progress, console.translate,
                           {.hasAllRanks = flags.ofAllRanks, .mostRows = flags.output.top});
}

Exit executeHotspots(const HotspotFlags& flags, const Console& console)
{
    // A wrong format is refused before anything is read.
    if (chooseFormat(flags.output) != Format::Xlsx && flags.ofAllRanks)
        throw UsageError(Message("usage.all-ranks"));
    Inputs inputs(console, flags.output.file);
    const RunPtr run = flags.ofAllRanks ? inputs.openAllRanks(flags.input) : inputs.open(flags.input);
    const Subject subject = inputs.subjectOf(*run, flags.input);
    const HotspotQuery query = queryOf(flags, subject);
    const Message caption = withChoiceOfOps(captionOf(subject), subject, query);
    std::string result;
    if (flags.ofCores)
        result = listingOf(askCores(subject, query), "cores", caption, flags, console.translate);
    else if (flags.ofHost)
        result = listingOfHostCalls(subject, flags, console.translate);
    else if (flags.ofIdleTime)
        result = listingOf(askIdleTime(subject, {query.range, query.text, console.translate}).table, "idle",
                           caption, flags, console.translate);
    else
        result = listingOfOps(subject, query, flags, inputs, console);
    deliver(result, flags.output, console);
    return Exit::Done;
}

void addHotspotsFlags(CLI::App& parser, HotspotFlags& flags)
{
    addOpChoiceFlags(parser, flags);
    CLI::Option* host = parser.add_flag("--host", flags.ofHost, "help.host");
    CLI::Option* idle = parser.add_flag("--idle", flags.ofIdleTime, "help.idle")->excludes(host);
    parser.add_flag("--cores", flags.ofCores, "help.cores")->excludes(host, idle);
    parser.add_flag("--all-ranks", flags.ofAllRanks, "help.all-ranks")
        ->excludes("--rank", "--device", "--host", "--idle", "--cores");
    for (CLI::Option* other : {host, idle})
        other->excludes("--by", "--unit");
}

} // namespace

extern const Command hotspotsCommand =
    commandOf("hotspots", "JOB_DIR --unit ai_cpu -o ai_cpu.xlsx", addHotspotsFlags, executeHotspots);

} // namespace npuscope
