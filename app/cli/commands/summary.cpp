#include "cli/command.h"
#include "cli/flags.h"
#include "export/json_writers.h"
#include "export/summary_text.h"

namespace npuscope {

namespace {

Exit executeSummary(const RunFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output, {Format::Text, Format::Json});
    Inputs inputs(console, flags.output.file);
    const RunPtr run = inputs.openAllRanks(flags.input);
    const std::vector<RankPtr> ranks = chooseRanks(*run, flags.input);
    const Diagnosis diagnosis = inputs.diagnose(*run, ranks);
    deliver(format == Format::Json
                ? summaryAsJson(*run, ranks, diagnosis, console.translate)
                : summaryAsText(askSummary({run}, diagnosis, SummaryDetail::AllRanks), console.translate),
            flags.output, console);
    return Exit::Done;
}

void addSummaryFlags(CLI::App& parser, RunFlags& flags)
{
    addInputFlags(parser, flags.input);
    addOutputFlags(parser, flags.output, "help.summary-format");
}

} // namespace

extern const Command summaryCommand =
    commandOf("summary", "JOB_DIR --format json", addSummaryFlags, executeSummary);

} // namespace npuscope
