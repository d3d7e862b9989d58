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
    if (format == Format::Json) {
        deliver(summaryAsJson(*run, ranks, diagnosis, console.translate), flags.output, console);
        return Exit::Done;
    }
    SummaryAnswer summary = askSummary({run}, diagnosis, SummaryDetail::AllRanks);
    if (summary.devices.size() > flags.output.mostRows())
        summary.devices.erase(summary.devices.begin() + static_cast<std::ptrdiff_t>(*flags.output.top),
                              summary.devices.end());
    deliver(summaryAsText(summary, console.translate), flags.output, console);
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
