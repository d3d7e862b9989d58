#include "present/attachment_facts.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "logs/crash.h"
#include "logs/monitor_figures.h"
#include "present/memory_tables.h"
#include "present/quantities.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace npuscope {
namespace {

Message commaList(const std::vector<std::string>& names)
{
    return asText(fmt::format("{}", fmt::join(names, ", ")));
}

Message describeEnding(const Run& run)
{
    Message ending = titleOf(run.logFigures->launches.back().ending);
    if (!run.log->failure)
        return ending;
    const ErrorLine cause = explainCrash(*run.log->failure).cause;
    return Message("summary.ending-value", ending, cause.line, elided(cause.text, 300));
}

std::vector<Fact> factsOfLog(const Run& run)
{
    const TrainingLog& log = *run.log;
    const LogFigures& figures = *run.logFigures;
    std::vector<Fact> facts{{"summary.ending", describeEnding(run)}};
    if (const std::optional<Nanos> typical = figures.times.typical) {
        facts.emplace_back("cli.typical",
                           Message("text.with-aside", formatDuration(*typical), describeLogSteps(figures)));
        facts.emplace_back("summary.first-last", commaList({formatDuration(figures.steps.front().duration),
                                                            formatDuration(figures.steps.back().duration)}));
        if (run.options.target || run.options.batchSize)
            facts.emplace_back("summary.pace", describePace(*typical, run.options));
    } else if (figures.epoch) {
        facts.emplace_back("summary.epoch", asText(formatDuration(*figures.epoch)));
    } else {
        facts.emplace_back("cli.steps", describeMissingSteps(figures));
    }
    std::ranges::move(describeLogSeries(run), std::back_inserter(facts));
    if (figures.dialects.size() > 1 && !figures.dialect.empty())
        facts.emplace_back("summary.dialects", commaList(figures.dialects));
    if (const LossTally& losses = figures.lossTally; losses.first)
        facts.emplace_back("summary.loss",
                           countedMessage("summary.loss-value", static_cast<std::int64_t>(losses.finite),
                                          fmt::format("{:g}", *losses.first),
                                          fmt::format("{:g}", losses.last.value())));
    std::vector<std::string> others;
    for (const TitledSeries& series : listSeries(log.samples->printed)) {
        if (series.isWorthCharting && series.column != figures.source.column)
            others.push_back(printable(series.title));
    }
    if (!others.empty())
        facts.emplace_back("summary.series", asText(elided(fmt::format("{}", fmt::join(others, ", ")), 200)));
    if (const GraphRuns& graphs = log.graphRuns; graphs.runs > 0) {
        Message runs = asText(formatCount(static_cast<std::int64_t>(graphs.runs)));
        if (graphs.medianLatency)
            runs = Message("summary.graph-runs-value", runs, asDuration(*graphs.medianLatency));
        facts.emplace_back("summary.graph-runs", runs);
    }
    if (log.survived)
        facts.emplace_back("summary.survived", describeSurvived(*log.survived));
    return facts;
}

std::vector<Fact> factsOfMonitors(const Attachments& attachments)
{
    const MonitorSummary summary = summariseMonitors(attachments);
    std::vector<Fact> facts{{"summary.readings", countedMessage("summary.readings-value", summary.devices,
                                                                asCount(summary.count))}};
    if (summary.peakUtilizationPercent)
        facts.emplace_back("summary.peak-utilization", asShare(*summary.peakUtilizationPercent / 100, 0));
    if (summary.peakMemoryBytes)
        facts.emplace_back("cli.memory", Message("summary.device-memory", asBytes(*summary.peakMemoryBytes)));
    for (const auto& monitor : attachments.monitors) {
        for (const MonitoredDevice& device : monitor->devices) {
            if (!device.health.empty())
                facts.emplace_back("summary.health", joined(": ", {device.name, asText(device.health)}));
        }
    }
    return facts;
}

std::vector<Fact> factsOfSnapshot(const MemorySource& source)
{
    const CounterPeak peak = source.peak();
    return {{"summary.events", asText(formatCount(source.snapshotDevice()->eventCount))},
            {"summary.peak-requested",
             Message("text.with-aside", asBytes(std::llround(peak.value)), describeMoment(source, peak.time))},
            {"summary.reserved-at-end", asText(formatBytes(source.snapshotDevice()->reservedBytes))}};
}

std::vector<Fact> factsOfSideFiles(const SideFiles& side)
{
    std::vector<Fact> facts;
    if (side.fusion)
        facts.emplace_back("summary.fusion", countedMessage("summary.fusion-value", side.fusion->graphs,
                                                            asCount(side.fusion->effects)));
    if (side.switches) {
        facts.emplace_back(
            "summary.graph-fusion",
            Message(side.switches->graphAll == "off" ? "summary.fusion-off" : "summary.fusion-on"));
        if (const std::vector<std::string> on = passesSwitchedOn(*side.switches); !on.empty())
            facts.emplace_back("summary.passes-on", commaList(on));
    }
    if (side.hostNodes)
        facts.emplace_back("summary.host-nodes",
                           Message("summary.host-nodes-value", side.hostNodes->size(),
                                   std::ranges::count_if(*side.hostNodes, &HostNode::unexpected)));
    return facts;
}

} // namespace

std::vector<AttachmentFacts> describeAttachments(const Run& run)
{
    std::vector<AttachmentFacts> all;
    if (run.log)
        all.push_back(
            {Message("summary.log", fileNameIn(run.log->path)), factsOfLog(run), run.logFigures->assumptions});
    if (!run.attachments.monitors.empty())
        all.push_back({Message("summary.monitors"), factsOfMonitors(run.attachments)});
    for (const MemorySource& source : sourcesOfSnapshots(run.attachments))
        all.push_back({titleOf(source), factsOfSnapshot(source)});
    if (!run.attachments.side.empty())
        all.push_back({Message("summary.side"),
                       factsOfSideFiles(run.attachments.side),
                       {Message("summary.side-caveat")}});
    return all;
}

Table factsTable(std::span<const AttachmentFacts> attachments)
{
    Table table{{{"source", Message("facts.source")},
                 {"name", Message("column.name")},
                 {"value", Message("facts.value")}}};
    for (const AttachmentFacts& attachment : attachments) {
        for (const Fact& fact : attachment.facts)
            table.rows.push_back({cellOf(attachment.title), cellOf(fact.label), cellOf(fact.value)});
    }
    return table;
}

} // namespace npuscope
