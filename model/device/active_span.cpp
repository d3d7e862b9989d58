#include "device/active_span.h"

#include "device/device_figures.h"

namespace npuscope {

std::optional<ActiveSpan> measureActiveSpan(const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    if (device.vendor != Vendor::Ascend || device.framework != Framework::PyTorch || !figures.perStep ||
        figures.steps.kind != StepKind::Plain || !figures.has(Capability::IdleTime))
        return std::nullopt;
    const OpTable& ops = device.ops;
    ActiveSpan span{.matchesStepTable = std::ranges::count(device.collectives, CollectiveKind::Receive,
                                                           &Collective::kind) == 0};
    for (const std::size_t index : figures.steps.middle) {
        const Step& step = device.steps[index];
        const TimeRange range = step.range();
        const Row first = ops.firstFrom(range.start);
        const Row last = ops.firstFrom(range.end);
        if (!step.hostMark || first == last)
            return std::nullopt;
        Nanos end = range.start;
        for (Row row = first; row < last; ++row)
            end = std::max(end, ops.range(row).end);
        span.beforeFirstOp += ops.start[first] - range.start;
        span.firstOpToLast += std::min(end, range.end) - ops.start[first];
        if (*step.hostMark != range)
            span.matchesStepTable = false;
    }
    span.beforeFirstOp /= std::ssize(figures.steps.middle);
    span.firstOpToLast /= std::ssize(figures.steps.middle);
    if (*figures.steps.typical - span.firstOpToLast < *figures.steps.typical / 100)
        return std::nullopt;
    return span;
}

} // namespace npuscope
