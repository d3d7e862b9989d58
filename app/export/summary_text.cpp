#include "export/summary_text.h"

#include "analysis/log_figures.h"
#include "analysis/monitor_figures.h"
#include "analysis/statistics.h"
#include "analysis/wording.h"
#include "export/diagnosis_writers.h"
#include "export/table_writers.h"
#include "findings/diagnose.h"
#include "text/unicode.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

std::string summaryLine(std::string_view labelId, const std::string& value)
{
    constexpr std::size_t labelWidth = 18;
    const std::string label = word(labelId);
    return "  " + label + std::string(labelWidth - std::min(displayWidth(label), labelWidth - 1), ' ') + value +
           '\n';
}

std::string partsAsText(const Parts& parts, Vendor vendor)
{
    std::string text;
    for (const Part part : allParts) {
        if (parts[part] > 0)
            text +=
                fmt::format("{}{} {} ({})", text.empty() ? "" : ", ", titleOf(part, vendor),
                            formatDuration(parts[part]), formatShare(shareOf(parts[part], parts.total()), 0));
    }
    return text;
}

std::string talliesAsText(const std::string& firstKey,
                          const std::vector<std::pair<std::string, Tally>>& tallies, Nanos whole)
{
    using Entry = std::pair<std::string, Tally>;
    return '\n' + tableAsText(
                      tabulate<Entry>(
                          tallies,
                          {
                              {firstKey, Quantity::Text, [](const Entry& entry) { return entry.first; }},
                              {"count", Quantity::Count, [](const Entry& entry) { return entry.second.count; }},
                              {"time_ns", Quantity::Time, [](const Entry& entry) { return entry.second.time; }},
                              {"share", Quantity::Share,
                               [&](const Entry& entry) { return shareOf(entry.second.time, whole); }},
                          }),
                      "  ");
}

std::string deviceAsText(const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    std::string text = fmt::format("\n{}, {}\n", printable(productName(device)), placeName(device));
    if (figures.steps.typical)
        text += summaryLine("cli.typical", fmt::format("{} ({})", formatDuration(*figures.steps.typical),
                                                       describeSteps(figures.steps, device.steps.size())));
    else
        text += summaryLine("cli.steps", word("cli.no-steps"));
    if (figures.typicalParts && figures.typicalParts->total() > 0)
        text += summaryLine(figures.perStep ? "cli.step-goes" : "cli.time-goes",
                            partsAsText(*figures.typicalParts, device.vendor));
    text += summaryLine(
        "cli.ops", word("cli.ops-value", formatCount(figures.total.count), formatDuration(figures.total.time)));
    if (figures.span)
        text += summaryLine("cli.busy", word("cli.busy-value", formatDuration(figures.activity.busy().total()),
                                             formatDuration(figures.span->length())));
    if (figures.peaks)
        text += summaryLine("cli.peaks", describePeaks(*figures.peaks));
    if (const auto peak = device.memory.peakBytes)
        text += summaryLine("cli.memory", device.memory.peakIsOfProcess()
                                              ? word("cli.memory-of-process", formatBytes(*peak))
                                              : formatBytes(*peak));
    if (figures.total.count == 0)
        return text;

    std::vector<std::pair<std::string, Tally>> units;
    for (const Unit unit : allUnits) {
        if (figures.units[indexOf(unit)].count > 0)
            units.emplace_back(titleOf(unit), figures.units[indexOf(unit)]);
    }
    std::ranges::stable_sort(units, std::greater(), [](const auto& entry) { return entry.second.time; });
    std::vector<std::pair<std::string, Tally>> types;
    for (const auto& [type, tally] :
         std::span(figures.types).first(std::min<std::size_t>(5, figures.types.size())))
        types.emplace_back(type, tally);
    return text + talliesAsText("unit", units, figures.total.time) +
           talliesAsText("type", types, figures.total.time);
}

std::string attachmentTitle(std::string_view id, const std::string& path)
{
    return '\n' + printable(word(id, path.substr(path.find_last_of('/') + 1))) + '\n';
}

std::string logAsText(const TrainingLog& log, const RunOptions& options)
{
    const LogSummary summary = summariseLog(log, options);
    std::string text = attachmentTitle("summary.log", log.path);
    if (summary.medianStep) {
        text += summaryLine(
            "cli.typical",
            fmt::format("{} ({})", formatDuration(*summary.medianStep),
                        describeLogSteps(summary.stepSamples, summary.warmupSamples, summary.dialect)));
        text += summaryLine("summary.first-last", fmt::format("{}, {}", formatDuration(*summary.firstStep),
                                                              formatDuration(*summary.lastStep)));
        if (options.target || options.batchSize)
            text += summaryLine("summary.pace", describePace(*summary.medianStep, options));
    } else {
        text += summaryLine("cli.steps", word("summary.no-step-times"));
    }
    if (summary.dialects.size() > 1)
        text += summaryLine("summary.dialects", fmt::format("{}", fmt::join(summary.dialects, ", ")));
    if (summary.firstLoss)
        text += summaryLine("summary.loss",
                            wordCounted("summary.loss-value", static_cast<std::int64_t>(summary.lossSamples),
                                        fmt::format("{:g}", *summary.firstLoss),
                                        fmt::format("{:g}", *summary.lastLoss)));
    if (const GraphRuns& graphs = log.graphRuns; graphs.runs > 0) {
        const std::string count = formatCount(static_cast<std::int64_t>(graphs.runs));
        text += summaryLine("summary.graph-runs",
                            graphs.medianLatency
                                ? word("summary.graph-runs-value", count, formatDuration(*graphs.medianLatency))
                                : count);
    }
    if (log.failure)
        text += summaryLine("summary.failure", word("summary.failure-value", log.failure->line,
                                                    elided(printable(log.failure->text), 200)));
    for (const Message& assumption : summary.assumptions)
        text += "  " + printable(word(assumption)) + '\n';
    return text;
}

std::string monitorsAsText(const Attachments& attachments)
{
    const MonitorSummary summary = summariseMonitors(attachments);
    std::string text = '\n' + word("summary.monitors") + '\n';
    text += summaryLine("summary.readings",
                        wordCounted("summary.readings-value", summary.devices, formatCount(summary.count)));
    if (summary.peakUtilizationPercent)
        text += summaryLine("summary.peak-utilization", formatShare(*summary.peakUtilizationPercent / 100, 0));
    if (summary.peakMemoryBytes)
        text += summaryLine("cli.memory", word("summary.device-memory", formatBytes(*summary.peakMemoryBytes)));
    for (const auto& monitor : attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices) {
            if (!device.health.empty())
                text += summaryLine("summary.health", printable(device.name + ": " + device.health));
        }
    }
    return text;
}

std::string sideAsText(const SideFiles& side)
{
    std::string text = '\n' + word("summary.side") + '\n';
    if (side.fusion)
        text += summaryLine("summary.fusion", wordCounted("summary.fusion-value", side.fusion->graphs,
                                                          formatCount(side.fusion->effects)));
    if (side.switches) {
        const std::vector<std::string> on = passesSwitchedOn(*side.switches);
        text +=
            summaryLine("summary.graph-fusion",
                        word(side.switches->graphAll == "off" ? "summary.fusion-off" : "summary.fusion-on"));
        if (!on.empty())
            text += summaryLine("summary.passes-on", printable(fmt::format("{}", fmt::join(on, ", "))));
    }
    if (side.hostNodes)
        text += summaryLine("summary.host-nodes",
                            word("summary.host-nodes-value", side.hostNodes->size(),
                                 std::ranges::count_if(*side.hostNodes, &HostNode::unexpected)));
    return text + "  " + word("summary.side-caveat") + '\n';
}

} // namespace

std::string describeLogSteps(std::size_t samples, std::size_t warmup, const std::string& dialect)
{
    return wordCounted(warmup > 0 ? "summary.log-steps-warmup" : "summary.log-steps",
                       static_cast<std::int64_t>(samples - warmup), dialect, warmup);
}

std::string describePace(Nanos step, const RunOptions& options)
{
    const auto pace = [&](Nanos time) {
        // A target can be missed by less than three digits show.
        std::string millis = fmt::format("{}.{:06}", time / 1'000'000, time % 1'000'000);
        millis.erase(millis.find_last_not_of('0') + 1);
        if (millis.ends_with('.'))
            millis.pop_back();
        return options.batchSize ? word("pace.with-rate", millis,
                                        fmt::format("{:.1f}", samplesPerSecond(*options.batchSize, time)))
                                 : word("pace.time", millis);
    };
    if (!options.target)
        return pace(step);
    return word(step <= *options.target ? "pace.met" : "pace.missed", pace(step), pace(*options.target));
}

std::string summaryAsText(const Run& run, std::span<const FiguresPtr> devices)
{
    std::string text = printable(run.name + ": " + describeSource(run));
    if (run.synthetic())
        text += " · " + word("cli.synthetic");
    if (!run.complete())
        text += " · " + word("cli.incomplete");
    text += '\n';
    for (const FiguresPtr& figures : devices)
        text += deviceAsText(*figures);
    if (const auto log = mainLog(run))
        text += logAsText(*log, run.options);
    if (!run.attachments.monitors.empty())
        text += monitorsAsText(run.attachments);
    if (!run.attachments.side.empty())
        text += sideAsText(run.attachments.side);
    text += findingTitlesAsText(diagnose(run, devices, analyseMainLog(run)));
    const std::vector<Message> notes = run.notes();
    text += notes.empty() ? "" : "\n";
    for (const Message& note : notes)
        text += printable(word("cli.note", word(note))) + '\n';
    return text;
}

} // namespace npuscope
