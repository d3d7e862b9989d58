#include "frameworks/pytorch_calls.h"

#include "base/strings.h"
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

void linkFrameworkOps(TraceTracks& tracks, std::span<const Launch> launches)
{
    StringPool& strings = tracks.builder().strings();
    PerString isOp(strings, isFrameworkOpCategory);
    PerString rank(strings, rankOfCall);
    PerString shapes(strings, [&](std::string_view dims) {
        return strings.intern(shapesFromInputDims(dims.substr(0, dims.find(secondDetailMark))));
    });
    forEachEnclosing(tracks.trace(), momentsOf(launches), [&](std::size_t index, std::span<const Row> rows) {
        const Launch& launch = launches[index];
        const RawLane& lane = tracks.trace().lanes[launch.lane];
        std::optional<Row> called;
        std::optional<Row> innermost;
        for (const Row row : rows) {
            if (!isOp(lane.slices.category[row]) || rank(lane.slices.name[row]) == CallRank::Step)
                continue;
            innermost = row;
            if (!called && rank(lane.slices.name[row]) == CallRank::Called)
                called = row;
        }
        if (!innermost)
            return;
        if (!launch.ops->launch[launch.op])
            launch.ops->launch.set(launch.op, tracks.refTo(launch.lane, *innermost));
        launch.ops->frameworkCall.set(launch.op, tracks.refTo(launch.lane, called.value_or(*innermost)));
        launch.ops->frameworkOp.set(launch.op, lane.slices.name[called.value_or(*innermost)]);
        launch.ops->frameworkShapes.set(launch.op, shapes(lane.detail[called.value_or(*innermost)]));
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

} // namespace npuscope
