#include "support/captures.h"

#include "frameworks/interpret.h"
#include "store/capture_builder.h"
#include "support/property.h"

namespace npuscope::test {

WholeRun runOf(const std::vector<OpSpec>& ops, const std::vector<TimeRange>& steps)
{
    CaptureBuilder builder("ascend-job", "test");
    StringPool& strings = builder.strings();
    OpTable& table = builder.device(0, Vendor::Ascend).ops;
    for (const OpSpec& op : ops) {
        table.append({.start = op.start,
                      .duration = op.end - op.start,
                      .name = strings.intern(op.name.empty() ? op.type : op.name),
                      .type = strings.intern(op.type),
                      .unit = op.unit,
                      .stream = strings.intern(op.stream),
                      .inputs = {strings.intern(op.shapes), strings.intern(op.dataTypes)}});
    }
    std::vector<Step>& marks = builder.capture().hostSteps;
    for (const TimeRange step : steps)
        marks.push_back({std::ssize(marks) + 1, step.start, step.length()});
    builder.shareHostSteps();
    const DraftPtr capture = std::move(builder).finish();
    interpret(*capture, {});
    return runOfCaptures({capture});
}

FiguresPtr figuresOf(const std::vector<OpSpec>& ops, const std::vector<TimeRange>& steps)
{
    return std::make_shared<const DeviceFigures>(runOf(ops, steps).devices().front(), Progress());
}

std::vector<TimeRange> stepsLasting(const std::vector<Nanos>& durations)
{
    std::vector<TimeRange> steps;
    Nanos now = 0;
    for (const Nanos duration : durations) {
        steps.push_back({now, now + duration});
        now += duration;
    }
    return steps;
}

std::vector<OpSpec> randomOps()
{
    const std::array<std::string, 5> types{"Conv2D", "Mul", "ConcatV2", "GetNext", "Custom"};
    std::vector<OpSpec> ops(anyBetween(1, 40));
    for (OpSpec& op : ops) {
        op.start = anyBetween(0, 200);
        op.end = op.start + anyBetween(0, anyBetween(0, 60));
        op.unit = allUnits[anyBetween<std::size_t>(0, unitCount - 1)];
        op.type = types[anyBetween<std::size_t>(0, types.size() - 1)];
    }
    return ops;
}

} // namespace npuscope::test
