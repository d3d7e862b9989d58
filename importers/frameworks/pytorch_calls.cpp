#include "frameworks/pytorch_calls.h"

#include "base/strings.h"
#include "frameworks/tensor_names.h"
#include "trace/trace_dialect.h"

namespace npuscope {

namespace {

enum class CallRank : std::uint8_t { Step, Inner, Called };

CallRank rankOfCall(std::string_view name)
{
    if (name.starts_with(profilerStepPrefix))
        return CallRank::Step;
    return name.starts_with("aten::") || name.starts_with("c10d::") ? CallRank::Called : CallRank::Inner;
}

} // namespace

void linkFrameworkOps(TraceTracks& tracks, std::span<const Launch> launches,
                      const std::function<void(const Launch&, std::span<const Row>)>& alsoVisit)
{
    StringPool& strings = tracks.builder().strings();
    PerString isOp(strings, isFrameworkOpCategory);
    PerString rank(strings, rankOfCall);
    PerString shapes(strings, [&](std::string_view dims) {
        return strings.intern(shapesFromInputDims(dims.substr(0, dims.find(detailSeparator))));
    });
    PerString types(strings, [&](std::string_view detail) {
        const std::vector<std::string_view> parts = split(detail, detailSeparator);
        return parts.size() < 2 ? StringId::None : strings.intern(typesFromInputType(parts[1]));
    });
    std::vector<Row> calls;
    forEachEnclosing(tracks, momentsOf(launches), [&](std::size_t index, std::span<const Row> rows) {
        const Launch& launch = launches[index];
        const RawLane& lane = tracks.trace().lanes[launch.lane];
        std::optional<Row> called;
        calls.clear();
        for (const Row row : rows) {
            if (!isOp(lane.slices.category[row]) || rank(lane.slices.name[row]) == CallRank::Step)
                continue;
            calls.push_back(row);
            if (!called && rank(lane.slices.name[row]) == CallRank::Called)
                called = row;
        }
        if (calls.empty())
            return;
        if (alsoVisit)
            alsoVisit(launch, calls);
        if (!launch.ops->launch[launch.op])
            launch.ops->launch.set(launch.op, tracks.refTo(launch.lane, calls.back()));
        const Row call = called.value_or(calls.back());
        launch.ops->frameworkCall.set(launch.op, tracks.refTo(launch.lane, call));
        launch.ops->frameworkOp.set(launch.op, lane.slices.name[call]);
        launch.ops->frameworkShapes.set(launch.op, shapes(lane.detail[call]));
        launch.ops->frameworkInputTypes.set(launch.op, types(lane.detail[call]));
    });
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
