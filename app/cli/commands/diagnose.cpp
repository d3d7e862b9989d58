#include "cli/command.h"
#include "cli/flags.h"
#include "export/diagnosis_writers.h"
#include "job/run.h"
#include "present/finding_text.h"

namespace npuscope {

namespace {

Exit executeDiagnose(const RunFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const RunPtr run = inputs.openAllRanks(flags.input);
    const Diagnosis diagnosis = inputs.diagnose(*run, chooseRanks(*run, flags.input));
    switch (format) {
    case Format::Json: deliver(diagnosisAsJson(diagnosis, console.translate), flags.output, console); break;
    case Format::Text: deliver(diagnosisAsText(diagnosis, console.translate), flags.output, console); break;
    default: deliverTable(findingsTable(diagnosis), format, "findings", flags.output, console);
    }
    return Exit::Done;
}

} // namespace

extern const Command diagnoseCommand =
    commandOf("diagnose", "JOB_DIR --with train.log", addRunFlags, executeDiagnose);

} // namespace npuscope
