#include "gpu/tensorflow2.h"

#include "gpu/allocator_events.h"
#include "gpu/gpu_ops.h"
#include "io/folder.h"
#include "io/numbers.h"
#include "trace/launch_links.h"

namespace npuscope {
namespace {

constexpr std::string_view hostPlane = "/host:CPU";

bool isHostLane(const RawTrace& trace, std::uint32_t lane)
{
    return contains(trace.process(trace.lanes[lane].pid).name, hostPlane);
}

void takeStreamOps(TraceTracks& tracks)
{
    StringPool& strings = tracks.builder().strings();
    const RawTrace& trace = tracks.trace();
    PerString unit(strings, unitOfStreamEvent);
    // The annotation is "scope/node:Type".
    PerString node(strings,
                   [&](std::string_view text) { return strings.intern(text.substr(0, text.find(':'))); });
    PerString nodeType(strings, [&](std::string_view text) {
        const std::vector<std::string_view> parts = split(text, ':');
        return parts.size() > 1 ? strings.intern(parts[1]) : StringId::None;
    });
    CallIndex calls(trace, [&](std::uint32_t lane, Row) { return isHostLane(trace, lane); });

    for (std::uint32_t index = 0; index < tracks.laneCount(); ++index) {
        const RawLane& lane = trace.lanes[index];
        const std::optional<int> device = parseIndex(digitsAfter(trace.process(lane.pid).name, "/device:GPU:"));
        if (!device)
            continue;
        tracks.placeProcess(lane.pid, *device);
        // The other lines of a device repeat this time.
        if (!trace.threadName(lane).starts_with("Stream #"))
            continue;
        const StringId stream = strings.intern(trace.threadName(lane));
        for (Row row = 0; row < lane.slices.size(); ++row) {
            if (lane.slices.category[row] == trace.unfinished)
                continue;
            tracks.takeOut(index, row);
            Op op = tracks.opFrom(index, row, unit(lane.slices.name[row]));
            op.stream = stream;
            OpTable& ops = tracks.builder().device(*device, Vendor::Gpu).ops;
            const Row added = ops.append(op);
            ops.frameworkOp.set(added, node(lane.detail[row]));
            ops.frameworkType.set(added, nodeType(lane.detail[row]));
            if (const auto call = calls.find(lane.link[row]))
                ops.launch.set(added, tracks.refTo(call->first, call->second));
        }
    }
}

bool isTensorFlow2Trace(const RawTrace& trace, const StringPool&)
{
    return trace.hasProcess([](std::string_view name) { return contains(name, hostPlane); });
}

} // namespace

void importTensorFlow2(RawTrace trace, CaptureBuilder& builder)
{
    TraceTracks tracks(std::move(trace), builder);
    takeStreamOps(tracks);
    readAllocatorEvents(tracks);
    std::vector<Step>& steps = builder.capture().hostSteps;
    for (const StepMark& mark : tracks.trace().stepMarks) {
        if (isHostLane(tracks.trace(), mark.lane))
            steps.push_back({mark.number, mark.range.start, mark.range.length()});
    }
    sortSteps(steps);
    std::move(tracks).finish();
    builder.shareHostSteps();
}

std::optional<int> findHostRank(const TraceFile& file)
{
    const Path above = file.path.parent_path().parent_path();
    if (file.count > 1 && nameOf(above) == "profile" && nameOf(above.parent_path()) == "plugins")
        return static_cast<int>(file.index);
    return std::nullopt;
}

extern const TraceDialect tensorFlow2Dialect{.format = "tensorflow2",
                                             .framework = Framework::TensorFlow,
                                             .matches = isTensorFlow2Trace,
                                             .import = importTensorFlow2,
                                             .arguments = {{"annotation", ArgumentUse::DetailBeforeHash},
                                                           {"tf_op", ArgumentUse::DetailBeforeHash},
                                                           {"correlation_id", ArgumentUse::Link},
                                                           {"step_num", ArgumentUse::StepNumber}},
                                             .findRank = findHostRank};

} // namespace npuscope
