#include "cli/command.h"
#include "cli/flags.h"
#include "export/diagnosis_writers.h"
#include "job/run.h"
#include "present/finding_text.h"

namespace npuscope {

namespace {

struct DiagnoseFlags : RunFlags {
    bool isVerbose = false;
};

Exit executeDiagnose(const DiagnoseFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const RunPtr run = inputs.openAllRanks(flags.input);
    const std::vector<RankPtr> ranks = chooseRanks(*run, flags.input);
    const Diagnosis diagnosis = inputs.diagnose(*run, ranks);
    switch (format) {
    case Format::Json: deliver(diagnosisAsJson(diagnosis, console.translate), flags.output, console); break;
    case Format::Text:
        deliver(diagnosisAsText(diagnosis, flags.isVerbose, console.translate), flags.output, console);
        break;
    default:
        deliverTable(findingsTable(diagnosis), format, "findings", captionOfRanks(*run, ranks), flags.output,
                     console);
    }
    return Exit::Done;
}

void addDiagnoseFlags(CLI::App& parser, DiagnoseFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_flag("--verbose", flags.isVerbose, "help.verbose");
}

} // namespace

extern const Command diagnoseCommand =
    commandOf("diagnose", "JOB_DIR --with train.log", addDiagnoseFlags, executeDiagnose);

} // namespace npuscope
