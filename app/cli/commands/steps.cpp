#include "base/unicode.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "export/json_writers.h"
#include "export/table_writers.h"
#include "present/log_facts.h"
#include "present/quantities.h"
#include "present/step_table.h"
#include "present/wording.h"
#include "questions/step_question.h"

namespace npuscope {

namespace {

std::string stepsAsText(const StepAnswer& steps, const RunOptions& options, std::size_t mostRows,
                        Translator translate)
{
    const Table table = steps.table.firstRows(mostRows);
    const StepTimes& times = steps.times;
    const LogFigures* log = steps.log.get();
    if (!times.typical)
        return printable(translate(log ? describeMissingSteps(*log) : Message("cli.no-steps-table"))) + '\n';
    std::string text = tableAsText(
        withoutBlankColumns(log ? table.select({"number", "time_ns", "warmup"}) : table), translate);
    if (!steps.kinds.empty())
        text += '\n' + tableAsText(withoutBlankColumns(kindTable(steps.kinds)), translate);
    text += '\n' +
            translate("cli.typical-line", formatDuration(*times.typical),
                      log ? describeLogSteps(*log) : describeSteps(times)) +
            '\n';
    if (std::ranges::count(table.columns, "host_time_ns", &TableColumn::key) > 0)
        text += translate("cli.host-ahead") + '\n';
    if (!steps.againstStepTable.empty())
        text += translate(steps.againstStepTable) + '\n';
    if (options.target || options.batchSize)
        text += translate(describePace(*times.typical, options)) + '\n';
    return text;
}

/// Fails the gate if there is a target and the typical step misses it.
Exit executeSteps(const RunFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const RunPtr run = inputs.open(flags.input);
    const Subject subject = inputs.subjectOf(*run, flags.input);
    const StepAnswer steps = askSteps(subject);
    const std::optional<Nanos> typical = steps.times.typical;
    const std::optional<Nanos> target = run->options.target;
    if (target && !typical)
        throw UsageError(Message("usage.target-needs-steps", flags.input.path));
    const std::vector<Message> assumptions = steps.log ? steps.log->assumptions : std::vector<Message>();

    if (format == Format::Text) {
        std::string text = stepsAsText(steps, run->options, flags.output.mostRows(), console.translate);
        for (const Message& assumption : assumptions)
            text += printable(console.translate("cli.note", assumption)) + '\n';
        deliver(text, flags.output, console);
    } else if (format == Format::Json) {
        deliver(stepsAsJson(steps, run->options, console.translate), flags.output, console);
    } else {
        deliverTable(steps.table, format, "steps", captionOf(subject), flags.output, console);
    }

    if (!target || *typical <= *target)
        return Exit::Done;
    if (format != Format::Text || !flags.output.isStandard())
        console.warn(describePace(*typical, run->options));
    return Exit::GateFailed;
}

} // namespace

extern const Command stepsCommand = commandOf("steps", "JOB_DIR --rank 1", addRunFlags, executeSteps);

} // namespace npuscope
