#include "cli/command.h"
#include "cli/flags.h"
#include "export/table_writers.h"
#include "questions/hotspot_questions.h"

namespace npuscope {

namespace {

/// The ops behind the rows that `hotspots` would give.
Exit executeCalls(const OpChoiceFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const Subject subject = inputs.openSubject(flags.input);
    const HotspotQuery query = queryOf(flags, subject);
    Table table = askCalls(subject, query, flags.output.rowsToAsk());
    if (format != Format::Text) {
        deliverTable(table, format, "calls", withChoiceOfOps(captionOf(subject), subject, query), flags.output,
                     console);
    } else if (table.rows.empty()) {
        deliver(console.translate("cli.no-rows") + '\n', flags.output, console);
    } else {
        table.rows.resize(std::min(table.rows.size(), flags.output.mostRows()));
        deliver(tableAsText(withoutBlankColumns(table), console.translate), flags.output, console);
    }
    return Exit::Done;
}

} // namespace

extern const Command callsCommand =
    commandOf("calls", "JOB_DIR --filter TopK --top 20", addOpChoiceFlags, executeCalls);

} // namespace npuscope
