#include "cli/command.h"
#include "cli/op_choice.h"
#include "export/table_writers.h"
#include "present/catalogue.h"
#include "present/op_tables.h"

namespace npuscope {

namespace {

/// The ops behind the rows that `hotspots` would give.
Exit executeCalls(const OpChoiceFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const FiguresPtr figures = inputs.figuresOf(*inputs.open(flags.input), flags.input);
    if (!figures)
        throw InputError("error.no-ops", flags.input.path);
    if (figures->device->ops.holdsTotals())
        throw InputError("error.only-totals", flags.input.path);
    std::vector<Row> ops;
    const Hotspots hotspots = findHotspots(*figures, queryOf(flags, figures));
    if (!hotspots.isRecorded)
        refuseMissingPlaces(*figures, flags.input.path);
    for (const Hotspot& hotspot : hotspots.rows)
        ops.insert(ops.end(), hotspot.ops.begin(), hotspot.ops.end());
    std::ranges::sort(ops);
    const Table table = listCalls(*figures, ops, flags.top.value_or(ops.size())).table;

    if (format != Format::Text)
        deliver(tableFor(table, format, "calls", flags.output), flags.output, console);
    else
        deliver(ops.empty() ? translate("cli.no-rows") + '\n' : tableAsText(withoutBlankColumns(table)),
                flags.output, console);
    return Exit::Done;
}

CommandAction declareCalls(CLI::App& parser, const WindowCommands&)
{
    const auto flags = std::make_shared<OpChoiceFlags>();
    addOpChoiceFlags(parser, *flags);
    return actionOf(executeCalls, flags);
}

} // namespace

extern const Command callsCommand{.name = "calls",
                                  .description = "Each op of a device, longest first",
                                  .example = "JOB_DIR --filter TopK --top 20",
                                  .declare = declareCalls};

} // namespace npuscope
