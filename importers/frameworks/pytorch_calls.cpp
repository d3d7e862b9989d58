#include "frameworks/pytorch_calls.h"

#include "base/parallel.h"
#include "base/strings.h"
#include "frameworks/pytorch_formulas.h"
#include "frameworks/tensor_names.h"
#include "trace/trace_dialect.h"

namespace npuscope {

namespace {

constexpr Row noCall = std::numeric_limits<Row>::max();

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

/// The PyTorch ops around one launch, as rows of its lane.
struct CallsAround {
    /// The index of the launch.
    Row launch = 0;
    Row innermost = noCall;
    /// The one that the model called.
    Row called = noCall;
    Row withFormula = noCall;
};

struct LaunchesOfLane {
    std::vector<CallsAround> calls;
    /// The inputs that each `RawLane::detail` of a called op spells.
    tsl::robin_map<StringId, TensorList> inputs;
};

/// Puts the launches in order of time and finds their calls. It drops those that have none, and leaves the
/// `inputs` unparsed.
void findCalls(LaunchesOfLane& found, const RawLane& lane, std::span<const Launch> launches,
               CaptureBuilder& builder)
{
    sortMostlySortedBy(found.calls, [&](const CallsAround& each) { return launches[each.launch].time; });
    PerString isOp(builder.strings(), isFrameworkOpCategory);
    PerString traitsOf(builder.strings(), traitsOfCall);
    EnclosingSlices enclosing(lane.slices);
    for (CallsAround& calls : found.calls) {
        builder.stopIfCancelled();
        for (const Row row : enclosing.at(launches[calls.launch].time)) {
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

TensorList inputsOfDetail(std::string_view detail, StringPool& strings)
{
    const std::vector<std::string_view> parts = split(detail, detailSeparator);
    return {strings.intern(shapesFromInputDims(detail.substr(0, detail.find(detailSeparator)))),
            parts.size() < 2 ? StringId::None : strings.intern(typesFromInputType(parts[1]))};
}

void fillFrameworkColumns(const LaunchesOfLane& found, const TraceTracks& tracks,
                          std::span<const Launch> launches)
{
    for (const CallsAround& calls : found.calls) {
        const auto [ops, op, lane, time] = launches[calls.launch];
        const RawLane& ofHost = tracks.trace().lanes[lane];
        if (!ops->launch[op])
            ops->launch.set(op, tracks.refTo(lane, calls.innermost));
        ops->frameworkCall.set(op, tracks.refTo(lane, calls.called));
        ops->frameworkOp.set(op, ofHost.slices.name[calls.called]);
        const TensorList inputs = found.inputs.at(ofHost.detail[calls.called]);
        ops->frameworkShapes.set(op, inputs.shapes);
        ops->frameworkInputTypes.set(op, inputs.types);
    }
}

} // namespace

void linkFrameworkOps(TraceTracks& tracks, std::span<const Launch> launches,
                      const std::function<void(const Launch&, Row)>& addWork)
{
    const bool isMuchWork = launches.size() > 10'000;
    std::vector<LaunchesOfLane> lanes(tracks.laneCount());
    for (Row index = 0; index < launches.size(); ++index)
        appendTo(lanes[launches[index].lane].calls, {index});
    forEachInParallelIf(isMuchWork, lanes.size(), [&](std::size_t lane) {
        findCalls(lanes[lane], tracks.trace().lanes[lane], launches, tracks.builder());
    });

    // No thread may read the pool while another adds to it.
    StringPool& strings = tracks.builder().strings();
    PerString inputsOf(strings, [&](std::string_view detail) { return inputsOfDetail(detail, strings); });
    for (LaunchesOfLane& lane : lanes) {
        for (auto entry = lane.inputs.begin(); entry != lane.inputs.end(); ++entry)
            entry.value() = inputsOf(entry->first);
    }

    const auto fillColumns = [&] {
        for (const LaunchesOfLane& lane : lanes)
            fillFrameworkColumns(lane, tracks, launches);
    };
    const auto addAllWork = [&] {
        for (const LaunchesOfLane& lane : lanes) {
            for (const CallsAround& calls : lane.calls) {
                if (addWork && calls.withFormula != noCall)
                    addWork(launches[calls.launch], calls.withFormula);
            }
        }
    };
    runSideBySideIf(isMuchWork, {addAllWork, fillColumns});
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
