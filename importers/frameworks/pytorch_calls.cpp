#include "frameworks/pytorch_calls.h"

#include "base/parallel.h"
#include "base/strings.h"
#include "frameworks/pytorch_formulas.h"
#include "frameworks/tensor_names.h"
#include "trace/trace_dialect.h"

namespace npuscope {

namespace {

struct CallTraits {
    bool isStep = false;
    bool isCalledByModel = false;
    bool hasFormula = false;
};

CallTraits traitsOfCall(std::string_view name)
{
    return {name.starts_with(profilerStepPrefix), name.starts_with("aten::") || name.starts_with("c10d::"),
            hasPyTorchFormula(name)};
}

TensorList inputsOfDetail(std::string_view detail, StringPool& strings)
{
    std::vector<std::string_view> parts = split(detail, detailSeparator);
    parts.resize(2);
    return {strings.intern(shapesFromInputDims(parts[0])), strings.intern(typesFromInputType(parts[1]))};
}

} // namespace

PyTorchCalls::PyTorchCalls(TraceTracks& tracks, std::span<const Launch> launches)
    : m_tracks(tracks), m_launches(launches), m_lanes(tracks.laneCount())
{
    for (Row index = 0; index < launches.size(); ++index)
        appendTo(m_lanes[launches[index].lane].calls, {index});
    forEachInParallelIf(isMuchWork(), m_lanes.size(), [this](std::size_t lane) { findCalls(lane); });
}

void PyTorchCalls::findCalls(std::size_t index)
{
    LaunchesOfLane& found = m_lanes[index];
    const RawLane& lane = m_tracks.trace().lanes[index];
    CaptureBuilder& builder = m_tracks.builder();
    sortMostlySortedBy(found.calls, [&](const CallsAround& each) { return m_launches[each.launch].time; });
    PerString isOp(builder.strings(), isFrameworkOpCategory);
    PerString traitsOf(builder.strings(), traitsOfCall);
    EnclosingSlices enclosing(lane.slices);
    for (CallsAround& calls : found.calls) {
        builder.stopIfCancelled();
        for (const Row row : enclosing.at(m_launches[calls.launch].time)) {
            if (!isOp(lane.slices.category[row]))
                continue;
            const CallTraits traits = traitsOf(lane.slices.name[row]);
            if (traits.isStep)
                continue;
            calls.innermost = row;
            if (traits.isCalledByModel && calls.called == noCall)
                calls.called = row;
            if (traits.hasFormula)
                calls.withFormula = row;
        }
        if (calls.called == noCall)
            calls.called = calls.innermost;
        if (calls.called != noCall)
            found.inputs.try_emplace(lane.detail[calls.called]);
    }
    std::erase_if(found.calls, [](const CallsAround& each) { return each.called == noCall; });
}

void PyTorchCalls::fillColumns() const
{
    for (const LaunchesOfLane& found : m_lanes) {
        for (const CallsAround& calls : found.calls) {
            const auto [ops, op, lane, time] = m_launches[calls.launch];
            const RawLane& ofHost = m_tracks.trace().lanes[lane];
            if (!ops->launch[op])
                ops->launch.set(op, m_tracks.refTo(lane, calls.innermost));
            ops->frameworkCall.set(op, m_tracks.refTo(lane, calls.called));
            ops->frameworkOp.set(op, ofHost.slices.name[calls.called]);
            const TensorList inputs = found.inputs.at(ofHost.detail[calls.called]);
            ops->frameworkShapes.set(op, inputs.shapes);
            ops->frameworkInputTypes.set(op, inputs.types);
        }
    }
}

void PyTorchCalls::link(const std::function<void()>& alongside)
{
    // No thread may read the pool while another adds to it.
    StringPool& strings = m_tracks.builder().strings();
    PerString inputsOf(strings, [&](std::string_view detail) { return inputsOfDetail(detail, strings); });
    for (LaunchesOfLane& lane : m_lanes) {
        for (auto entry = lane.inputs.begin(); entry != lane.inputs.end(); ++entry)
            entry.value() = inputsOf(entry->first);
    }
    runSideBySideIf(isMuchWork(), {alongside, [this] { fillColumns(); }});
}

void PyTorchCalls::forEachWithFormula(const std::function<void(const Launch&, Row)>& visit) const
{
    for (const LaunchesOfLane& lane : m_lanes) {
        for (const CallsAround& calls : lane.calls) {
            if (calls.withFormula != noCall)
                visit(m_launches[calls.launch], calls.withFormula);
        }
    }
}

bool isFrameworkOpCategory(std::string_view category)
{
    return equalsNoCase(category, "cpu_op") || equalsNoCase(category, "operator");
}

std::string shapesFromInputDims(std::string_view dims)
{
    std::string shapes;
    int depth = 0;
    for (const char c : dims) {
        if (c == '[' || c == ']')
            depth += c == '[' ? 1 : -1;
        else if (c == ',' && (depth == 1 || (depth == 2 && shapes.ends_with(' '))))
            shapes += ';';
        else if (!isSpace(c))
            shapes += c;
        // A list of tensors nests one deeper; its entries are tensors too.
        if (c == ']' && depth == 2)
            shapes += ' ';
    }
    std::erase(shapes, ' ');
    // Scalars and absent arguments at the end say nothing.
    shapes.erase(shapes.find_last_not_of(';') + 1);
    return shapes;
}

std::string typesFromInputType(std::string_view types)
{
    std::string list(types);
    std::erase_if(list, [](char c) { return c == '[' || c == ']' || c == '"'; });
    std::ranges::replace(list, ',', ';');
    std::string named;
    for (const std::string_view type : split(list, ';')) {
        const std::string_view key = keyOf(elementTypeNamed(type));
        named.append(key.empty() ? trimmed(type) : key).push_back(';');
    }
    named.erase(named.find_last_not_of(';') + 1);
    return named;
}

void recoverFrameworkInputTypes(Capture& capture)
{
    ArgsCursor cursor(capture.args);
    for (Device& device : capture.devices) {
        OpTable& ops = device.ops;
        std::vector<std::pair<ArgsId, Row>> calls;
        for (Row row = 0; row < ops.size(); ++row) {
            if (const SliceRef call = ops.frameworkCall[row];
                call && ops.frameworkShapes[row] != StringId::None)
                calls.emplace_back(capture.tracks[call.track].slices.args[call.row], row);
        }
        std::ranges::sort(calls);
        for (const auto& [id, row] : calls) {
            const std::vector<Argument> arguments = cursor.unpack(id);
            if (const auto types = std::ranges::find(arguments, "Input type", &Argument::key);
                types != arguments.end())
                ops.frameworkInputTypes.set(row, capture.strings.intern(typesFromInputType(types->value)));
        }
    }
}

} // namespace npuscope
