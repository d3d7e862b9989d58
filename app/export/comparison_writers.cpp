#include "export/comparison_writers.h"

#include "export/json_document.h"
#include "present/comparison_tables.h"
#include "present/comparison_text.h"
#include "present/layer_difference_tables.h"
#include "present/quantities.h"
#include "present/wording.h"

namespace npuscope {
namespace {

JsonValue windowAsJson(const std::string& name, const CompareWindow& window)
{
    JsonValue json{{"name", name}, {"window", keyOf(window.kind)}, {"window_ns", window.length}};
    setIfKnown(json, "rank", window.figures->device->rank);
    json["device"] = window.figures->device->id;
    if (window.kind == WindowKind::Typical)
        json["steady_steps"] = window.times.steady.size();
    if (window.times.kind != StepKind::Plain)
        json["step_kind"] = keyOf(window.times.kind);
    setIfKnown(json, "requests", window.requests);
    setIfKnown(json, "tokens", window.tokens);
    if (!window.name.empty())
        json["range"] = window.name;
    if (window.kind == WindowKind::Step)
        json["step"] = *window.step;
    return json;
}

void addKeySide(JsonValue& json, const std::string& prefix, const KeySide& side)
{
    if (side.unit)
        json[prefix + "_unit"] = keyOf(*side.unit);
    if (!side.dataType.empty())
        json[prefix + "_data_type"] = side.dataType;
    if (side.bound)
        json[prefix + "_bound"] = keyOf(*side.bound);
    setIfKnown(json, (prefix + "_flops_per_second").c_str(), side.efficiency.flopsPerSecond());
    setIfKnown(json, (prefix + "_bytes_per_second").c_str(), side.efficiency.bytesPerSecond());
    setIfKnown(json, (prefix + "_peak_share").c_str(), side.efficiency.peakShare);
    json[prefix + "_count"] = side.count;
    json[prefix + "_ns"] = side.time;
    json[prefix + "_kernels"] = JsonValue::array();
    for (const KernelTime& kernel : side.kernels)
        json[prefix + "_kernels"].push_back({{"name", kernel.type},
                                             {"unit", keyOf(kernel.unit)},
                                             {"count", kernel.count},
                                             {"time_ns", kernel.time}});
}

void addFindingChanges(JsonValue& json, const FindingChanges& changes, Translator translate)
{
    json["findings_gone"] = JsonValue::array();
    for (const GoneFinding& finding : changes.gone) {
        JsonValue& entry = json["findings_gone"].emplace_back(
            JsonValue{{"id", finding.id}, {"title", translate(finding.title)}});
        setIfKnown(entry, "estimated_gain_ns", finding.estimatedGain);
    }
    setIfKnown(json, "estimated_gain_ns", changes.estimatedGain);
    setIfKnown(json, "measured_gain_ns", changes.measuredGain);
}

JsonValue kernelsAsJson(const Comparison& comparison, const PartDifference& part)
{
    JsonValue json = JsonValue::array();
    for (const KernelPair& pair : part.kernels) {
        JsonValue& entry = json.emplace_back(JsonValue{{"delta_ns", pair.delta()}});
        for (const std::size_t side : {0, 1}) {
            const DeviceRef& device = (side == 0 ? comparison.base : comparison.other).figures->device;
            if (const std::optional<MeanKernel>& kernel = pair.sides[side])
                entry[side == 0 ? "base" : "new"] = {{"name", device.text(device->ops.type[kernel->example])},
                                                     {"count", kernel->calls},
                                                     {"time_ns", kernel->time}};
        }
    }
    return json;
}

JsonValue layersAsJson(const ComparisonAnswer& report)
{
    JsonValue json = JsonValue::array();
    for (const LayerDifference& layer : report.layers) {
        PartTimes delta;
        for (const PartDifference& part : layer.parts)
            delta[part.part] = part.delta();
        JsonValue& entry = json.emplace_back(JsonValue{{"phase", keyOf(layer.stacks.phase())},
                                                       {"base_count", layer.stacks.sides[0].depth},
                                                       {"new_count", layer.stacks.sides[1].depth}});
        if (layer.stacks.hasEqualDepth())
            entry["count"] = layer.stacks.sides[0].depth;
        setIfKnown(entry, "index", layer.number);
        if (layer.parts.empty())
            continue;
        entry.update({{"base_ns", partTimesAsJson(layer.timesOf(0))},
                      {"new_ns", partTimesAsJson(layer.timesOf(1))},
                      {"delta_ns", partTimesAsJson(delta)}});
        for (const PartDifference& part : layer.parts) {
            if (report.ops->matching == Matching::Layer)
                entry["kernels"][std::string(keyOf(part.part))] = kernelsAsJson(report.comparison, part);
        }
    }
    return json;
}

JsonValue pipelinesAsJson(const PipelineTimes& pipelines)
{
    JsonValue json;
    if (pipelines.ofCall)
        json = {{"call_ns", pipelines.ofCall->duration}, {"core_ns", pipelines.ofCall->onCore}};
    for (const Pipe pipe : allPipes) {
        const std::string key(keyOf(pipe));
        setIfKnown(json, (key + "_share").c_str(), pipelines.ratios[pipe]);
        if (pipelines.ofCall && pipelines.ratios[pipe])
            json[key + "_ns"] = pipelines.ofCall->busy[static_cast<std::size_t>(pipe)];
    }
    return json;
}

void addLayerSections(ReportOutline& outline, const ComparisonAnswer& report)
{
    for (const LayerDifference& layer : report.layers) {
        for (const Message& caution : cautionsOnLayers(layer)) {
            if (std::ranges::count(outline.remarks, caution) == 0)
                outline.remarks.push_back(caution);
        }
        if (layer.parts.empty())
            continue;
        const bool listsKernels = report.ops->matching == Matching::Layer;
        outline.sections.emplace_back(Message("compare.layer-title", titleOf(layer)),
                                      listsKernels ? briefKernelTable(report.comparison, layer)
                                                   : partDifferenceTable(layer));
    }
}

} // namespace

ReportOutline outlineOf(const ComparisonAnswer& report, std::size_t top)
{
    const Comparison& comparison = report.comparison;
    ReportOutline outline{verdictSentence(comparison, report.baseName, report.otherName),
                          {describeWindows(comparison)}};
    for (const Message& reason : comparison.reasons)
        outline.remarks.push_back(comparison.doubt == Doubt::DifferentWork ? Message("compare.reason", reason)
                                                                           : reason);
    for (const Message& caution : comparison.cautions)
        outline.remarks.push_back(caution);
    if (report.sharedPart)
        outline.remarks.push_back(Message("compare.shared-part", describe(report.sharedPart->base),
                                          describe(report.sharedPart->other)));
    if (report.findings)
        std::ranges::copy(describeFindingChanges(*report.findings, comparison.verdict),
                          std::back_inserter(outline.remarks));
    outline.sections.emplace_back(
        Message(comparison.base.isSum() ? "compare.causes-title-of-sums" : "compare.causes-title",
                formatChange(comparison.delta())),
        withoutBlankColumns(causeTable(comparison.causes)));
    addLayerSections(outline, report);
    if (report.kernelVersions)
        outline.sections.emplace_back(Message("compare.pipelines-title"),
                                      withoutBlankColumns(pipelineTable(*report.kernelVersions)));
    // A log has no ops and no traits to set against the other side's.
    if (isLog(*comparison.base.figures) || isLog(*comparison.other.figures))
        return outline;
    std::vector<OpDifference> shown = rowsForReading(comparison, *report.ops);
    shown.resize(std::min(top, shown.size()));
    if (!shown.empty()) {
        outline.sections.emplace_back(Message("compare.ops-title", nameOfGrouping(keyOf(report.ops->matching)),
                                              shown.size(), report.ops->rows.size(),
                                              formatShare(report.ops->matchedShare, 0)),
                                      withoutBlankColumns(briefDifferenceTable(shown, report.ops->matching)));
    }
    outline.sections.emplace_back(Message("compare.traits-title"), traitTable(comparison.traits));
    return outline;
}

std::string comparisonAsJson(const ComparisonAnswer& report, Translator translate)
{
    const Comparison& comparison = report.comparison;
    JsonValue json = newDocument();
    json.update({{"base", windowAsJson(translate(report.baseName), comparison.base)},
                 {"new", windowAsJson(translate(report.otherName), comparison.other)},
                 {"delta_ns", comparison.delta()}});
    setIfKnown(json, "ratio", comparison.ratio());
    json.update({{"verdict", keyOf(comparison.verdict)},
                 {"summary", translate(verdictSentence(comparison, report.baseName, report.otherName))},
                 {"noise_ns", comparison.noise},
                 {"reasons", messagesAsJson(comparison.reasons, translate)},
                 {"cautions", messagesAsJson(comparison.cautions, translate)},
                 {"traits", JsonValue::array()},
                 {"causes", JsonValue::array()},
                 {"matched_by", keyOf(report.ops->matching)},
                 {"matched_share", report.ops->matchedShare},
                 {"ops", JsonValue::array()}});
    for (const Trait& trait : comparison.traits) {
        JsonValue& entry =
            json["traits"].emplace_back(JsonValue{{"name", trait.key}, {"state", keyOf(trait.state())}});
        for (const auto& [key, value] : {std::pair("base", &trait.base), {"new", &trait.other}}) {
            if (!value->empty())
                entry[key] = translate(*value);
        }
    }
    for (const Cause& cause : comparison.causes) {
        json["causes"].push_back({{"name", cause.key},
                                  {"base_ns", cause.base},
                                  {"new_ns", cause.other},
                                  {"delta_ns", cause.delta()},
                                  {"base_ai_cpu_ns", cause.baseOnAiCpu},
                                  {"new_ai_cpu_ns", cause.otherOnAiCpu}});
    }
    for (const Cause& line : comparison.budgetCauses)
        json["budget"].push_back(
            {{"name", line.key}, {"base_ns", line.base}, {"new_ns", line.other}, {"delta_ns", line.delta()}});
    json["layers"] = layersAsJson(report);
    if (report.kernelVersions)
        json["pipelines"] = {{"base", pipelinesAsJson(report.kernelVersions->base.pipelines)},
                             {"new", pipelinesAsJson(report.kernelVersions->other.pipelines)}};
    if (const std::optional<StatedWork>& work = comparison.work)
        json["work"] = {{"unit", keyOf(work->unit)},
                        {"base", work->base},
                        {"new", work->other},
                        {"base_ns_each", shareOf(comparison.base.length, work->base)},
                        {"new_ns_each", shareOf(comparison.other.length, work->base)},
                        {"new_scaled_by", comparison.other.scale}};
    if (report.sharedPart)
        json["shared_part"] = {{"base", windowAsJson(translate(report.baseName), report.sharedPart->base)},
                               {"new", windowAsJson(translate(report.otherName), report.sharedPart->other)}};
    if (report.findings)
        addFindingChanges(json, *report.findings, translate);
    for (const OpDifference& row : report.ops->rows) {
        JsonValue& entry = json["ops"].emplace_back(
            JsonValue{{"name", row.name}, {"delta_ns", row.delta()}, {"changes", changeKeys(row)}});
        addKeySide(entry, "base", row.base);
        addKeySide(entry, "new", row.other);
        setIfKnown(entry, "work_ratio", row.workRatio());
    }
    return documentText(json);
}

Table comparisonAsTable(const ComparisonAnswer& report)
{
    const Comparison& comparison = report.comparison;
    if (report.ops->matching == Matching::Layer && !report.layers.empty())
        return pairedKernelTable(comparison, report.layers);
    Table table =
        opDifferenceTable(report.ops->rows)
            .select({"name", "base_unit", "new_unit", "base_ns", "new_ns", "delta_ns", "remark", "base_count",
                     "new_count", "base_flops_per_second", "new_flops_per_second", "base_bytes_per_second",
                     "new_bytes_per_second", "base_peak_share", "new_peak_share", "work_ratio"});
    table.columns.insert(table.columns.begin(), {"kind", columnTitle("kind")});
    for (std::vector<Cell>& row : table.rows)
        row.insert(row.begin(), std::string("op"));
    std::vector<std::vector<Cell>> head{{std::string("window"),
                                         cellOf(withScaling(describeWindows(comparison), comparison)),
                                         {},
                                         {},
                                         comparison.base.length,
                                         comparison.other.length,
                                         comparison.delta(),
                                         std::string(keyOf(comparison.verdict))}};
    for (const Cause& cause : comparison.causes)
        head.push_back({std::string("cause"), cause.key, {}, {}, cause.base, cause.other, cause.delta(), {}});
    for (std::vector<Cell>& row : head)
        row.resize(table.columns.size());
    table.rows.insert(table.rows.begin(), head.begin(), head.end());
    return table;
}

} // namespace npuscope
