#include "export/json_writers.h"

#include "analysis/log_figures.h"
#include "analysis/monitor_figures.h"
#include "export/diagnosis_writers.h"
#include "export/json_document.h"
#include "findings/diagnose.h"

namespace npuscope {
namespace {

void addSteps(Json& json, const DeviceFigures& figures)
{
    for (const Step& step : figures.device->steps)
        json[step.inferred ? "inferred_steps_ns" : "steps_ns"].push_back(step.duration);
    setIfKnown(json, "typical_step_ns", figures.steps.typical);
    if (!figures.perStep || figures.device.capture->omitsOps)
        return;
    for (const std::optional<Parts>& parts : figures.stepParts) {
        json["step_breakdown_ns"].push_back(parts
                                                ? Json{{"computing", parts->computing()},
                                                       {"communication_exposed", (*parts)[Part::Communication]},
                                                       {"free", parts->free()}}
                                                : Json::object());
    }
    for (const Part part : allParts)
        json["typical_parts_ns"][std::string(keyOf(part))] = (*figures.typicalParts)[part];
}

Json peaksAsJson(const Peaks& peaks)
{
    Json json{{"count", peaks.all.size()}};
    if (!peaks.all.empty())
        json.update({{"height", peaks.height}, {"length_ns", peaks.length}});
    setIfKnown(json, "period_ns", peaks.period);
    return json;
}

Json deviceAsJson(const DeviceFigures& figures)
{
    constexpr std::size_t topTypes = 5;
    const Device& device = *figures.device.device;
    Json json = Json::object();
    setIfKnown(json, "rank", device.rank);
    json["id"] = device.id;
    if (!device.name.empty())
        json["name"] = device.name;
    json["op_count"] = figures.total.count;
    json["op_time_ns"] = figures.total.time;
    if (figures.span)
        json.update({{"span_ns", figures.span->length()}, {"busy_ns", figures.activity.busy().total()}});
    json["units"] = Json::object();
    for (const Unit unit : allUnits) {
        if (const Tally& tally = figures.units[indexOf(unit)]; tally.count > 0)
            json["units"][std::string(keyOf(unit))] = {{"count", tally.count}, {"time_ns", tally.time}};
    }
    json["top_types"] = Json::array();
    for (const auto& [type, tally] : std::span(figures.types).first(std::min(topTypes, figures.types.size())))
        json["top_types"].push_back({{"type", type}, {"count", tally.count}, {"time_ns", tally.time}});
    addSteps(json, figures);
    if (figures.peaks)
        json["peaks"] = peaksAsJson(*figures.peaks);
    setIfKnown(json, "peak_memory_bytes", device.memory.peakBytes);
    return json;
}

Json problemAsJson(const Problem& problem)
{
    Json json{{"kind", keyOf(problem.kind)}, {"count", problem.count}, {"file", problem.file}};
    if (problem.position.kind != Position::Kind::None)
        json["position"] = describe(problem.position);
    json["message"] = describeCause(problem);
    return json;
}

void addPace(Json& json, std::optional<Nanos> step, const RunOptions& options)
{
    if (step && options.batchSize)
        json["samples_per_second"] = samplesPerSecond(*options.batchSize, *step);
    if (step && options.target)
        json.update({{"target_ns", *options.target}, {"target_met", *step <= *options.target}});
}

Json logAsJson(const TrainingLog& log, const RunOptions& options)
{
    const LogSummary summary = summariseLog(log, options);
    Json json{{"file", log.path}, {"step_samples", summary.stepSamples}};
    if (summary.stepSamples > 0)
        json.update({{"dialect", summary.dialect},
                     {"dialects", summary.dialects},
                     {"steps_per_line", summary.stepsPerLine},
                     {"warmup_samples", summary.warmupSamples}});
    setIfKnown(json, "first_step_ns", summary.firstStep);
    setIfKnown(json, "last_step_ns", summary.lastStep);
    setIfKnown(json, "median_step_ns", summary.medianStep);
    addPace(json, summary.medianStep, options);
    json["loss_samples"] = summary.lossSamples;
    setIfKnown(json, "first_loss", summary.firstLoss);
    setIfKnown(json, "last_loss", summary.lastLoss);
    if (log.graphRuns.runs > 0)
        json["graph_runs"] = log.graphRuns.runs;
    setIfKnown(json, "median_graph_run_ns", log.graphRuns.medianLatency);
    json["assumptions"] = Json::array();
    for (const Message& assumption : summary.assumptions)
        json["assumptions"].push_back(word(assumption));
    return json;
}

Json monitorsAsJson(const Attachments& attachments)
{
    const MonitorSummary summary = summariseMonitors(attachments);
    Json json{{"count", summary.count}, {"devices", summary.devices}};
    setIfKnown(json, "peak_utilization_percent", summary.peakUtilizationPercent);
    setIfKnown(json, "peak_memory_bytes", summary.peakMemoryBytes);
    return json;
}

Json sideAsJson(const SideFiles& side)
{
    Json json = Json::object();
    if (side.fusion)
        json.update({{"fusion_graphs", side.fusion->graphs}, {"fusion_effects", side.fusion->effects}});
    if (side.switches) {
        if (!side.switches->graphAll.empty())
            json["graph_fusion_all"] = side.switches->graphAll;
        json["graph_fusion_on"] = passesSwitchedOn(*side.switches);
    }
    if (side.hostNodes)
        json.update({{"host_nodes", side.hostNodes->size()},
                     {"unexpected_host_nodes", std::ranges::count_if(*side.hostNodes, &HostNode::unexpected)}});
    return json;
}

} // namespace

std::string summaryAsJson(const Run& run, std::span<const FiguresPtr> devices)
{
    Json json = newDocument();
    json.update({{"name", run.name},
                 {"format", run.format()},
                 {"complete", run.complete()},
                 {"synthetic", run.synthetic()},
                 {"devices", Json::array()},
                 {"problems", Json::array()},
                 {"notes", Json::array()}});
    for (const FiguresPtr& figures : devices)
        json["devices"].push_back(deviceAsJson(*figures));
    if (const auto log = mainLog(run))
        json["log"] = logAsJson(*log, run.options);
    if (!run.attachments.monitors.empty())
        json["samples"] = monitorsAsJson(run.attachments);
    if (!run.attachments.side.empty())
        json["side"] = sideAsJson(run.attachments.side);
    json["findings"] = findingsAsJson(diagnose(run, devices, analyseMainLog(run)));
    for (const Problem& problem : run.problems())
        json["problems"].push_back(problemAsJson(problem));
    for (const Message& note : run.notes())
        json["notes"].push_back(word(note));
    return documentText(json);
}

std::string hotspotsAsJson(const Table& hotspots)
{
    Json json = newDocument();
    json["rows"] = rowsAsJson(hotspots);
    return documentText(json);
}

std::string stepsAsJson(const Table& steps, std::optional<Nanos> typical, const RunOptions& options,
                        std::span<const Message> assumptions)
{
    Json json = newDocument();
    setIfKnown(json, "typical_step_ns", typical);
    addPace(json, typical, options);
    for (const Message& assumption : assumptions)
        json["assumptions"].push_back(word(assumption));
    json["steps"] = rowsAsJson(steps);
    return documentText(json);
}

} // namespace npuscope
