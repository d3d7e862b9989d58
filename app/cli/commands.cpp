#include "cli/commands.h"

#include "base/unicode.h"
#include "export/attachment_text.h"
#include "export/conversion.h"
#include "export/diagnosis_writers.h"
#include "export/json_writers.h"
#include "export/summary_text.h"
#include "export/table_writers.h"
#include "findings/diagnose.h"
#include "logs/log_figures.h"
#include "present/catalogue.h"
#include "present/finding_text.h"
#include "present/op_tables.h"
#include "present/quantities.h"
#include "present/step_table.h"
#include "present/wording.h"

namespace npuscope {
namespace {

std::string hotspotsAsText(const Table& shown, const Hotspots& all, std::size_t rowCount)
{
    if (rowCount == 0)
        return translate("cli.no-rows") + '\n';
    std::string text = tableAsText(withoutBlankColumns(shown.select(
        {"name", "unit", "count", "time_ns", "share", "per_step_ns", "mean_ns", "median_ns", "max_ns"})));
    text += '\n';
    if (shown.rows.size() < rowCount)
        text += translate("cli.hotspots-cut", shown.rows.size(), rowCount) + ' ';
    return text + translateCounted("cli.hotspots-total", all.total.count, formatDuration(all.total.time)) +
           '\n';
}

HotspotQuery queryOf(const HotspotOptions& options, std::span<const DeviceRef> devices, const std::string& path)
{
    HotspotQuery query{.by =
                           *std::ranges::find(allGroupings, options.by, [](Grouping by) { return keyOf(by); }),
                       .unit = unitFromKey(options.unit),
                       .text = options.filter};
    if (options.step && !devices.empty())
        query.range = devices.front()->steps[coveredStep(*devices.front().device, *options.step, path)].range();
    return query;
}

} // namespace

std::size_t coveredStep(const Device& device, std::int64_t number, const std::string& path)
{
    if (device.steps.empty())
        throw UsageError(printable(translate("usage.no-steps", path)));
    const std::optional<std::size_t> index = findStep(device.steps, number);
    if (!index)
        throw UsageError(printable(
            translate("usage.no-step", path, number, device.steps.front().number, device.steps.back().number)));
    if (!device.steps[*index].covered)
        throw UsageError(printable(translate("usage.step-not-covered", path, number)));
    return *index;
}

void runSummary(const InputOptions& input, const OutputOptions& output, const Console& console)
{
    const Format format = chooseFormat(output, {Format::Text, Format::Json});
    const Run run = readInput(input, output.file, console, OtherRanks::Outlined).run;
    const std::vector<FiguresPtr> devices = analyseDevices(chooseDevices(run, input));
    deliver(format == Format::Json ? summaryAsJson(run, devices) : summaryAsText(run, devices), output,
            console);
}

void runDiagnose(const InputOptions& input, const OutputOptions& output, const Console& console)
{
    const Format format = chooseFormat(output);
    const Run run = readInput(input, output.file, console, OtherRanks::Outlined).run;
    const Diagnosis diagnosis = diagnose(run, analyseDevices(chooseDevices(run, input)), analyseMainLog(run));
    deliver(format == Format::Json   ? diagnosisAsJson(diagnosis)
            : format == Format::Text ? diagnosisAsText(diagnosis)
                                     : tableFor(findingsTable(diagnosis), format, "findings", output),
            output, console);
}

void runHotspots(const InputOptions& input, const HotspotOptions& options, const OutputOptions& output,
                 const Console& console)
{
    const Format format = chooseFormat(output);
    const Run run = readInput(input, output.file, console, OtherRanks::Unread).run;
    const std::vector<DeviceRef> devices = chooseDevices(run, input);
    const HotspotQuery query = queryOf(options, devices, input.path);
    Table table = averagesTable(groupAverages(*run.captures.front(), input.device, query.by));
    const bool ofAverages =
        !table.rows.empty() && !query.range && query.unit.value_or(Unit::AiCore) == Unit::AiCore;
    const Hotspots hotspots =
        devices.empty() || ofAverages ? Hotspots() : findHotspots(DeviceFigures(devices.front()), query);
    if (!ofAverages)
        table = hotspotTable(hotspots);
    const std::size_t rowCount = table.rows.size();
    table.rows.resize(std::min<std::size_t>(rowCount, options.top.value_or(rowCount)));
    deliver(format != Format::Text ? tableFor(table, format, "hotspots", output)
            : ofAverages           ? tableAsText(table) + '\n' + translate("cli.averages") + '\n'
                                   : hotspotsAsText(table, hotspots, rowCount),
            output, console);
}

void runCalls(const InputOptions& input, const HotspotOptions& options, const OutputOptions& output,
              const Console& console)
{
    const Format format = chooseFormat(output);
    const Run run = readInput(input, output.file, console, OtherRanks::Unread).run;
    const std::vector<DeviceRef> devices = chooseDevices(run, input);
    if (devices.empty())
        throw InputError("error.no-ops", input.path);
    const DeviceFigures figures(devices.front());
    std::vector<Row> ops;
    for (const Hotspot& hotspot : findHotspots(figures, queryOf(options, devices, input.path)).rows)
        ops.insert(ops.end(), hotspot.ops.begin(), hotspot.ops.end());
    std::ranges::sort(ops);
    const Table table = listCalls(figures, ops, options.top.value_or(ops.size())).table;
    deliver(format != Format::Text ? tableFor(table, format, "calls", output)
            : ops.empty()          ? translate("cli.no-rows") + '\n'
                                   : tableAsText(withoutBlankColumns(table)),
            output, console);
}

void runConvert(const InputOptions& input, const OutputOptions& output, const Console& console)
{
    const RunWriter writer = writerFor(output.file);
    if (!writer)
        throw UsageError(printable(translate("usage.convert", output.file)));
    const auto [run, source] = readInput(input, output.file, console, OtherRanks::Outlined);
    chooseDevices(run, input);
    if (writer != writeSavedRun && run.devices().empty() && run.captures.front()->tracks.empty())
        throw UsageError(printable(translate("usage.nothing-to-convert", input.path)));
    Progress progress;
    writeRun(writer, output.file, run, source, progress);
}

Exit runSteps(const InputOptions& input, const OutputOptions& output, const Console& console)
{
    const Format format = chooseFormat(output);
    const Run run = readInput(input, output.file, console, OtherRanks::Unread).run;
    const std::vector<DeviceRef> devices = chooseDevices(run, input);
    const std::vector<Step>& recorded =
        devices.empty() ? run.captures.front()->hostSteps : devices.front()->steps;
    const auto log = recorded.empty() ? mainLog(run) : nullptr;
    const LogFigures logged = log ? analyseLog(*log, run.options) : LogFigures();
    const std::vector<Step>& steps = log ? logged.steps : recorded;
    const StepTimes times = log ? logged.times : analyseSteps(steps);
    const std::optional<Nanos> target = run.options.target;
    if (target && !times.typical)
        throw UsageError(printable(translate("usage.target-needs-steps", input.path)));

    const Table table = log || devices.empty() ? stepTable(steps, times, {}, Vendor::Gpu)
                                               : stepTable(DeviceFigures(devices.front()));
    if (format != Format::Text) {
        deliver(format == Format::Json ? stepsAsJson(table, times.typical, run.options, logged.assumptions)
                                       : tableFor(table, format, "steps", output),
                output, console);
    } else {
        std::string text = translate("cli.no-steps-table") + '\n';
        if (times.typical) {
            text =
                tableAsText(withoutBlankColumns(log ? table.select({"number", "time_ns", "warmup"}) : table)) +
                '\n' +
                translate("cli.typical-line", formatDuration(*times.typical),
                          log ? describeLogSteps(logged.sampleCount, times.warmup.size(), logged.dialect)
                              : describeSteps(times, steps.size())) +
                '\n';
            if (target || run.options.batchSize)
                text += describePace(*times.typical, run.options) + '\n';
        }
        for (const Message& assumption : logged.assumptions)
            text += printable(translate("cli.note", translate(assumption))) + '\n';
        deliver(text, output, console);
    }
    if (!target || *times.typical <= *target)
        return Exit::Done;
    if (format != Format::Text || !output.file.empty())
        console.err << "npuscope: " << describePace(*times.typical, run.options) << '\n';
    return Exit::GateFailed;
}

} // namespace npuscope
