#include "export/json_writers.h"

#include "export/diagnosis_writers.h"
#include "export/json_document.h"
#include "export/kernel_writers.h"
#include "logs/crash.h"
#include "logs/log_figures.h"
#include "logs/monitor_figures.h"
#include "present/log_facts.h"
#include "present/model_tables.h"
#include "present/step_table.h"
#include "present/wording.h"

#include <cmath>

namespace npuscope {
namespace {

void addKinds(JsonValue& json, const StepTimes& times, std::span<const KindFigures> kinds, Translator translate)
{
    if (kinds.empty())
        return;
    json.update({{"step_kind", keyOf(times.kind)}, {"step_kinds", rowsAsJson(kindTable(kinds), translate)}});
    for (const KindFigures& kind : kinds) {
        if (kind.times.kind == times.kind && kind.tokenRate)
            json["tokens_per_second"] = kind.tokenRate->perSecond;
    }
}

void addSteps(JsonValue& json, const RankSummary& rank, Translator translate)
{
    for (const Step& step : rank.device.steps)
        json[step.inferred ? "inferred_steps_ns" : "steps_ns"].push_back(step.duration);
    if (hostMarksDiffer(rank.device.steps)) {
        for (const Step& step : rank.device.steps)
            json["host_steps_ns"].push_back(step.hostMark.value_or(TimeRange{}).length());
    }
    setIfKnown(json, "typical_step_ns", rank.steps.typical);
    addKinds(json, rank.steps, figuresByKind(rank.device.steps), translate);
    if (!rank.perStep || !rank.has(Capability::IdleTime))
        return;
    for (const std::optional<Parts>& parts : rank.stepParts) {
        json["step_breakdown_ns"].push_back(
            parts ? JsonValue{{"computing", parts->computing()},
                              {"communication_exposed", (*parts)[Part::Communication]},
                              {"free", parts->free()}}
                  : JsonValue::object());
    }
    for (const Part part : allParts)
        json["typical_parts_ns"][std::string(keyOf(part))] = (*rank.typicalParts)[part];
    for (const BudgetLine line : allBudgetLines) {
        if (rank.budget && (*rank.budget)[line] > 0)
            json["budget_ns"][std::string(keyOf(line))] = (*rank.budget)[line];
    }
}

void addEfficiency(JsonValue& device, const RankSummary& rank)
{
    JsonValue json = JsonValue::object();
    const ChipPeak& peak = rank.chipPeak;
    const StepEfficiency step = rank.efficiency.value_or(StepEfficiency());
    if (rank.efficiency)
        json[rank.perStep ? "flops_per_step" : "flops"] = std::llround(step.flops);
    if (peak.source != PeakSource::None)
        json.update(
            {{"peak_flops", std::llround(step.peakFlops > 0 ? step.peakFlops : peak.of(Precision::Bits16))},
             {"peak_source", keyOf(peak.source)}});
    if (rank.perStep)
        setIfKnown(json, "mfu", step.mfu);
    if (rank.efficiency)
        json.update({{"covered_share", step.coveredShare}, {"is_lower_limit", step.isLowerLimit}});
    if (peak.bytesPerSecond > 0)
        json.update({{"peak_bytes_per_second", std::llround(peak.bytesPerSecond)},
                     {"peak_bytes_source", keyOf(peak.memorySource)}});
    if (!json.empty())
        device["efficiency"] = std::move(json);
}

JsonValue peaksAsJson(const Peaks& peaks)
{
    JsonValue json{{"count", peaks.all.size()}};
    if (!peaks.all.empty())
        json.update({{"height", peaks.height}, {"length_ns", peaks.length}});
    setIfKnown(json, "period_ns", peaks.period);
    return json;
}

JsonValue deviceAsJson(const RankSummary& rank, Translator translate)
{
    constexpr std::size_t topTypes = 5;
    const DeviceFacts& device = rank.device;
    JsonValue json = JsonValue::object();
    setIfKnown(json, "rank", device.rank);
    json["id"] = device.id;
    if (!device.name.empty())
        json["name"] = device.name;
    if (!rank.has(Capability::ComputeOps))
        json["has_only_collectives"] = true;
    json["op_count"] = rank.total.count;
    json["op_time_ns"] = rank.total.time;
    if (rank.span)
        json.update({{"span_ns", rank.span->length()}, {"busy_ns", rank.busy}});
    json["units"] = JsonValue::object();
    for (const Unit unit : allUnits) {
        if (const Tally& tally = rank.units[indexOf(unit)]; tally.count > 0)
            json["units"][std::string(keyOf(unit))] = {{"count", tally.count}, {"time_ns", tally.time}};
    }
    json["top_types"] = JsonValue::array();
    for (const TypeTally& top : std::span(rank.types).first(std::min(topTypes, rank.types.size())))
        json["top_types"].push_back(
            {{"type", top.type}, {"count", top.tally.count}, {"time_ns", top.tally.time}});
    addSteps(json, rank, translate);
    addEfficiency(json, rank);
    if (rank.kernels)
        json["kernels"] = kernelsAsJson(*rank.kernels);
    if (rank.peaks)
        json["peaks"] = peaksAsJson(*rank.peaks);
    setIfKnown(json, rank.peakIsImpossible ? "impossible_memory_bytes" : "peak_memory_bytes", rank.peakBytes);
    return json;
}

JsonValue problemAsJson(const Problem& problem, Translator translate)
{
    JsonValue json{
        {"kind", keyOf(problem.kind)}, {"count", problem.count}, {"file", translate(fileOf(problem))}};
    if (problem.position.kind != Position::Kind::None)
        json["position"] = translate(describe(problem.position));
    json["message"] = translate(describeCause(problem));
    return json;
}

void addPace(JsonValue& json, std::optional<Nanos> step, const RunOptions& options)
{
    if (step && options.batchSize)
        json["samples_per_second"] = samplesPerSecond(*options.batchSize, *step);
    if (step && options.target)
        json.update({{"target_ns", *options.target}, {"target_met", *step <= *options.target}});
}

void addLogSeries(JsonValue& json, const PrintedSeries& printed, SeriesRef source)
{
    for (const TitledSeries& series : listSeries(printed)) {
        if (series.column == source.column)
            json["step_number"] = series.title;
        if (series.isWorthCharting && std::isfinite(series.median()))
            json["series"].push_back({{"name", series.title},
                                      {"line", series.kind->lines.front()},
                                      {"samples", series.kind->lines.size()},
                                      {series.isTime() ? "median_ns" : "median", series.median()}});
    }
    for (const StepPartSeries& part : findStepParts(printed))
        json["step_parts_ns"][part.name] = part.median;
    if (const std::optional<ServingSeries> serving = findServingSeries(printed)) {
        JsonValue& entry = json["serving"] = {{"reports", serving->generatedTokens.kind->lines.size()},
                                              {"busy_reports", serving->busyReports}};
        setIfKnown(entry, "median_tokens_per_second", serving->busyMedian);
        for (const auto& [series, key] : {std::pair(serving->running, "most_running"),
                                          {serving->waiting, "most_waiting"},
                                          {serving->cache, "most_cache_percent"}}) {
            if (series)
                entry[key] = peakOfSeries(series);
        }
    }
}

void addLogEnding(JsonValue& json, const TrainingLog& log, const LogFigures& figures)
{
    if (figures.launches.back().ending == Ending::Unknown)
        return;
    json["ending"] = keyOf(figures.launches.back().ending);
    if (log.failure) {
        const Crash crash = explainCrash(*log.failure);
        json["ending_line"] = crash.cause.line;
        if (crash.statesCause)
            json["cause"] = crash.cause.text;
        if (crash.statesCause && !crash.isEcho)
            setIfKnown(json, "failed_rank", crash.cause.rank);
    }
    json["survived_errors"] = log.survived ? log.survived->count : 0;
    for (const TimedLaunch& launch : figures.launches) {
        json["launches"].push_back({{"line", launch.firstLine}, {"ending", keyOf(launch.ending)}});
        setIfKnown(json["launches"].back(), figures.epoch ? "median_epoch_ns" : "median_step_ns", launch.time);
    }
}

JsonValue logAsJson(const Run& run, Translator translate)
{
    const TrainingLog& log = *run.log;
    const LogFigures& figures = *run.logFigures;
    JsonValue json{{"file", log.path}, {"step_samples", figures.sampleCount}};
    if (!figures.steps.empty())
        json.update({{"dialect", figures.dialect},
                     {"dialects", figures.dialects},
                     {"steps_per_line", figures.stepsPerLine},
                     {"warmup_samples", figures.times.warmup.size()},
                     {"first_step_ns", figures.steps.front().duration},
                     {"last_step_ns", figures.steps.back().duration},
                     {"step_line", figures.sourceLine}});
    setIfKnown(json, "median_step_ns", figures.times.typical);
    setIfKnown(json, "median_epoch_ns", figures.epoch);
    for (const UnconfirmedTime& time : figures.unconfirmed)
        json["unconfirmed"].push_back({{"dialect", time.key}, {"line", time.line}, {"median_ns", time.median}});
    addPace(json, figures.times.typical, run.options);
    addLogEnding(json, log, figures);
    json["loss_samples"] = figures.lossTally.finite;
    setIfKnown(json, "first_loss", figures.lossTally.first);
    setIfKnown(json, "last_loss", figures.lossTally.last);
    if (log.graphRuns.runs > 0)
        json["graph_runs"] = log.graphRuns.runs;
    setIfKnown(json, "median_graph_run_ns", log.graphRuns.medianLatency);
    addLogSeries(json, log.samples->printed, figures.source);
    json["assumptions"] = messagesAsJson(figures.assumptions, translate);
    return json;
}

JsonValue monitorsAsJson(const Attachments& attachments)
{
    const MonitorSummary summary = summariseMonitors(attachments);
    JsonValue json{{"count", summary.count}, {"devices", summary.devices}};
    setIfKnown(json, "peak_utilization_percent", summary.peakUtilizationPercent);
    setIfKnown(json, "peak_memory_bytes", summary.peakMemoryBytes);
    return json;
}

JsonValue sideAsJson(const SideFiles& side)
{
    JsonValue json = JsonValue::object();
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

void addLayers(JsonValue& json, const LayerAnswer& layers)
{
    json.update({{"inferred", true},
                 {"layers", JsonValue::array()},
                 {"slow_layers", JsonValue::array()},
                 {"attention_outside_layers", layers.strayCores}});
    for (const LayerStack& stack : layers.stacks) {
        JsonValue& entry = json["layers"].emplace_back(JsonValue{{"phase", keyOf(stack.phase)},
                                                                 {"count", stack.depth},
                                                                 {"passes", stack.passes.size()},
                                                                 {"mean_ns", partTimesAsJson(stack.mean)},
                                                                 {"unsplit", stack.unsplitLayers},
                                                                 {"may_have_more", stack.mayHaveMore}});
        if (stack.stepKind != StepKind::Plain)
            entry["step_kind"] = keyOf(stack.stepKind);
    }
    for (const SlowLayer& layer : layers.slowLayers)
        json["slow_layers"].push_back({{"index", layer.number},
                                       {"ratio", layer.ratio()},
                                       {"part", keyOf(layer.part)},
                                       {"phase", keyOf(layer.phase)},
                                       {"passes", layer.instances.size()}});
}

} // namespace

std::string summaryAsJson(const Run& run, std::span<const RankPtr> ranks, const Diagnosis& diagnosis,
                          Translator translate)
{
    JsonValue json = newDocument();
    json.update({{"name", run.name},
                 {"format", run.format()},
                 {"complete", run.complete()},
                 {"synthetic", run.synthetic()},
                 {"devices", JsonValue::array()},
                 {"problems", JsonValue::array()},
                 {"notes", JsonValue::array()}});
    for (const RankPtr& rank : ranks)
        json["devices"].push_back(deviceAsJson(*rank, translate));
    if (const auto log = run.log)
        json["log"] = logAsJson(run, translate);
    if (!run.attachments.monitors.empty())
        json["samples"] = monitorsAsJson(run.attachments);
    if (!run.attachments.side.empty())
        json["side"] = sideAsJson(run.attachments.side);
    addDiagnosis(json, diagnosis, translate);
    json["caveats"] = messagesAsJson(diagnosis.caveats, translate);
    setIfKnown(json, "world_size", run.worldSize());
    if (run.worldSize() && !run.statesWorldSize())
        json["world_size_is_lower_limit"] = true;
    if (const std::vector<int> missing = run.missingRanks(); !missing.empty())
        json["missing_ranks"] = missing;
    for (const Problem& problem : run.problems())
        json["problems"].push_back(problemAsJson(problem, translate));
    json["notes"] = messagesAsJson(run.notes(), translate);
    return documentText(json);
}

std::string tableAsJson(const Table& table, Translator translate)
{
    JsonValue json = newDocument();
    json["rows"] = rowsAsJson(table, translate);
    return documentText(json);
}

std::string treeAsJson(const TreeAnswer& answer, Translator translate)
{
    const CallTree& tree = *answer.tree;
    JsonValue json = newDocument();
    json.update({{"by", keyOf(tree.query.kind)},
                 {"time_ns", tree.nodes.front().time},
                 {"rows", rowsAsJson(answer.table, translate)}});
    for (std::size_t node = 1; node < tree.nodes.size(); ++node)
        json["rows"][node - 1]["path"] = messagesAsJson(pathOfNode(tree, node), translate);
    if (answer.layers)
        addLayers(json, *answer.layers);
    return documentText(json);
}

std::string stepsAsJson(const StepAnswer& steps, const RunOptions& options, Translator translate)
{
    JsonValue json = newDocument();
    setIfKnown(json, "typical_step_ns", steps.times.typical);
    addKinds(json, steps.times, steps.kinds, translate);
    addPace(json, steps.times.typical, options);
    if (steps.log && !steps.log->assumptions.empty())
        json["assumptions"] = messagesAsJson(steps.log->assumptions, translate);
    json["steps"] = rowsAsJson(steps.table, translate);
    return documentText(json);
}

} // namespace npuscope
