#include "cli/commands.h"

#include "analysis/log_figures.h"
#include "analysis/step_table.h"
#include "analysis/wording.h"
#include "export/diagnosis_writers.h"
#include "export/json_writers.h"
#include "export/summary_text.h"
#include "export/table_writers.h"
#include "findings/diagnose.h"
#include "text/unicode.h"

namespace npuscope {
namespace {

std::string hotspotsAsText(const Table& shown, const Hotspots& all, std::size_t rowCount)
{
    if (rowCount == 0)
        return word("cli.no-rows") + '\n';
    std::string text = tableAsText(withoutBlankColumns(shown.select(
        {"name", "unit", "count", "time_ns", "share", "per_step_ns", "mean_ns", "median_ns", "max_ns"})));
    text += '\n';
    if (shown.rows.size() < rowCount)
        text += word("cli.hotspots-cut", shown.rows.size(), rowCount) + ' ';
    return text + wordCounted("cli.hotspots-total", all.total.count, formatDuration(all.total.time)) + '\n';
}

} // namespace

std::string csvFor(const Table& table, const OutputOptions& output)
{
    return output.file.empty() ? tableAsCsv(table) : tableAsCsvFile(table);
}

std::size_t coveredStep(const Device& device, std::int64_t number, const std::string& path)
{
    if (device.steps.empty())
        throw UsageError(printable(word("usage.no-steps", path)));
    const std::optional<std::size_t> index = findStep(device.steps, number);
    if (!index)
        throw UsageError(printable(
            word("usage.no-step", path, number, device.steps.front().number, device.steps.back().number)));
    if (!device.steps[*index].covered)
        throw UsageError(printable(word("usage.step-not-covered", path, number)));
    return *index;
}

void runSummary(const InputOptions& input, const OutputOptions& output, const Console& console)
{
    const Format format = chooseFormat(output, {Format::Text, Format::Json});
    const Run run = readInput(input, output.file, console);
    const std::vector<FiguresPtr> devices = analyseDevices(chooseDevices(run, input));
    deliver(format == Format::Json ? summaryAsJson(run, devices) : summaryAsText(run, devices), output,
            console);
}

void runDiagnose(const InputOptions& input, const OutputOptions& output, const Console& console)
{
    const Format format = chooseFormat(output, {Format::Text, Format::Json});
    const Run run = readInput(input, output.file, console);
    const Diagnosis diagnosis = diagnose(run, analyseDevices(chooseDevices(run, input)), analyseMainLog(run));
    deliver(format == Format::Json ? diagnosisAsJson(diagnosis) : diagnosisAsText(diagnosis), output, console);
}

void runHotspots(const InputOptions& input, const HotspotOptions& options, const OutputOptions& output,
                 const Console& console)
{
    const Format format = chooseFormat(output, {Format::Text, Format::Json, Format::Csv});
    const Run run = readInput(input, output.file, console);
    const std::vector<DeviceRef> devices = chooseDevices(run, input);
    Hotspots hotspots;
    if (!devices.empty()) {
        HotspotQuery query{
            .by = *std::ranges::find(allGroupings, options.by, [](Grouping by) { return keyOf(by); }),
            .unit = unitFromKey(options.unit)};
        if (options.step)
            query.range =
                devices.front()->steps[coveredStep(*devices.front().device, *options.step, input.path)].range();
        hotspots = findHotspots(DeviceFigures(devices.front()), query);
    }
    const std::size_t rowCount = hotspots.rows.size();
    if (options.top)
        hotspots.rows.resize(std::min<std::size_t>(rowCount, *options.top));
    const Table table = hotspotTable(hotspots);
    deliver(format == Format::Json  ? hotspotsAsJson(table)
            : format == Format::Csv ? csvFor(table, output)
                                    : hotspotsAsText(table, hotspots, rowCount),
            output, console);
}

Exit runSteps(const InputOptions& input, const OutputOptions& output, const Console& console)
{
    const Format format = chooseFormat(output, {Format::Text, Format::Json, Format::Csv});
    const Run run = readInput(input, output.file, console);
    const std::vector<DeviceRef> devices = chooseDevices(run, input);
    const std::vector<Step>& recorded =
        devices.empty() ? run.captures.front()->hostSteps : devices.front()->steps;
    const auto log = recorded.empty() ? mainLog(run) : nullptr;
    const LogFigures logged = log ? analyseLog(*log, run.options) : LogFigures();
    const std::vector<Step>& steps = log ? logged.steps : recorded;
    const StepTimes times = log ? logged.times : analyseSteps(steps);
    const std::optional<Nanos> target = run.options.target;
    if (target && !times.typical)
        throw UsageError(printable(word("usage.target-needs-steps", input.path)));

    const Table table = log || devices.empty() ? stepTable(steps, times, {}, Vendor::Gpu)
                                               : stepTable(DeviceFigures(devices.front()));
    if (format != Format::Text) {
        deliver(format == Format::Json ? stepsAsJson(table, times.typical, run.options, logged.assumptions)
                                       : csvFor(table, output),
                output, console);
    } else {
        std::string text = word("cli.no-steps-table") + '\n';
        if (times.typical) {
            text =
                tableAsText(withoutBlankColumns(log ? table.select({"number", "time_ns", "warmup"}) : table)) +
                '\n' +
                word("cli.typical-line", formatDuration(*times.typical),
                     log ? describeLogSteps(steps.size(), times.warmup.size(), logged.dialect)
                         : describeSteps(times, steps.size())) +
                '\n';
            if (target || run.options.batchSize)
                text += describePace(*times.typical, run.options) + '\n';
        }
        for (const Message& assumption : logged.assumptions)
            text += printable(word("cli.note", word(assumption))) + '\n';
        deliver(text, output, console);
    }
    if (!target || *times.typical <= *target)
        return Exit::Done;
    if (format != Format::Text || !output.file.empty())
        console.err << "npuscope: " << describePace(*times.typical, run.options) << '\n';
    return Exit::GateFailed;
}

} // namespace npuscope
