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

CommandAction declareSummary(CLI::App& parser, const WindowCommands&)
{
    const auto flags = std::make_shared<RunFlags>();
    addInputFlags(parser, flags->input);
    addOutputFlags(parser, flags->output, "help.summary-format");
    return actionOf(executeSummary, flags);
}

} // namespace

extern const Command summaryCommand{.name = "summary",
                                    .description = "help.summary",
                                    .example = "JOB_DIR --format json",
                                    .declare = declareSummary};

} // namespace npuscope
