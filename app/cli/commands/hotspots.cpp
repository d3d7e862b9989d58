#include "cli/command.h"
#include "cli/op_choice.h"
#include "export/table_writers.h"
#include "job/run.h"
#include "present/catalogue.h"
#include "present/op_tables.h"
#include "present/quantities.h"

namespace npuscope {

namespace {

std::string hotspotsAsText(Hotspots all, std::size_t shownRows)
{
    const std::size_t rowCount = all.rows.size();
    if (rowCount == 0)
        return translate("cli.no-rows") + '\n';
    all.rows.resize(shownRows);
    std::string text = tableAsText(hotspotTable(
        all, {"name", "unit", "count", "time_ns", "share", "per_step_ns", "mean_ns", "median_ns", "max_ns"}));
    text += '\n';
    if (shownRows < rowCount)
        text += translate("cli.hotspots-cut", shownRows, rowCount) + ' ';
    return text + translateCounted("cli.hotspots-total", all.total.count, formatDuration(all.total.time)) +
           '\n';
}

Exit executeHotspots(const OpChoiceFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const RunPtr run = inputs.open(flags.input);
    const FiguresPtr figures = inputs.figuresOf(*run, flags.input);
    const HotspotQuery query = queryOf(flags, figures);
    Progress progress;
    const CapturePtr capture =
        figures ? figures->device.capture : inputs.workspace()->capture(*run, *run->captures.front(), progress);

    Table table = averagesTable(groupAverages(*capture, flags.input.device, query.by));
    const bool ofAverages =
        !table.rows.empty() && !query.range && query.unit.value_or(Unit::AiCore) == Unit::AiCore;
    const Hotspots hotspots = figures && !ofAverages ? findHotspots(*figures, query) : Hotspots();
    if (!ofAverages)
        table = hotspotTable(hotspots);
    const std::size_t rowCount = table.rows.size();
    table.rows.resize(std::min<std::size_t>(rowCount, flags.top.value_or(rowCount)));

    if (format != Format::Text)
        deliver(tableFor(table, format, "hotspots", flags.output), flags.output, console);
    else if (ofAverages)
        deliver(tableAsText(table) + '\n' + translate("cli.averages") + '\n', flags.output, console);
    else
        deliver(hotspotsAsText(hotspots, table.rows.size()), flags.output, console);
    return Exit::Done;
}

CommandAction declareHotspots(CLI::App& parser, const WindowCommands&)
{
    const auto flags = std::make_shared<OpChoiceFlags>();
    addOpChoiceFlags(parser, *flags);
    return actionOf(executeHotspots, flags);
}

} // namespace

extern const Command hotspotsCommand{.name = "hotspots",
                                     .description = "The ops of a device by summed time, largest first",
                                     .example = "JOB_DIR --unit ai_cpu -o ai_cpu.xlsx",
                                     .declare = declareHotspots};

} // namespace npuscope
