#include "export/json_writers.h"

#include "export/json_document.h"

namespace npuscope {
namespace {

void addSteps(Json& json, const DeviceFigures& figures)
{
    for (const Step& step : figures.device->steps)
        json["steps_ns"].push_back(step.duration);
    setIfKnown(json, "typical_step_ns", figures.steps.typical);
    if (!figures.perStep)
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

std::string stepsAsJson(const Table& steps, std::optional<Nanos> typical)
{
    Json json = newDocument();
    setIfKnown(json, "typical_step_ns", typical);
    json["steps"] = rowsAsJson(steps);
    for (Json& step : json["steps"])
        step["inferred"] = false;
    return documentText(json);
}

} // namespace npuscope
