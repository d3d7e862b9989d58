#include "base/parallel.h"
#include "frameworks/interpret.h"
#include "host/call_sites.h"
#include "hotspots/host_hotspots.h"
#include "present/op_tables.h"
#include "store/capture_builder.h"
#include "support/catch.h"
#include "support/json.h"
#include "support/property.h"
#include "support/samples.h"
#include "timeline/links.h"

namespace npuscope::test {
namespace {

constexpr std::string_view backwardNodeName = "autograd::engine::evaluate_function: MulBackward0";

/// Fills `range` with slices that nest properly.
void addRandomSlices(SliceTable& slices, StringPool& strings, TimeRange range)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kinds{
        {{"cpu_op", "aten::mul"},
         {"cpu_op", backwardNodeName},
         {"enqueue", "Enqueue@Mul"},
         {"python_function", "net.py(1): f"},
         {"python_function", "net.py(2): g"},
         {"python_function", "torch/nn/module.py(3): call"}}};
    for (Nanos start = range.start + anyBetween(1, 9); start < range.end;) {
        const Nanos end = std::min(range.end, start + anyBetween(1, 40));
        const auto [category, name] = kinds[anyBetween<std::size_t>(0, kinds.size() - 1)];
        slices.category.set(slices.append(start, end - start, strings.intern(name)), strings.intern(category));
        addRandomSlices(slices, strings, {start, end});
        start = end + anyBetween(0, 9);
    }
}

/// Two threads and two devices, with launches and flows between any of them.
CapturePtr randomlyLinkedCapture()
{
    CaptureBuilder builder("kineto", "test");
    Capture& capture = builder.capture();
    capture.tracks.resize(2);
    for (Track& track : capture.tracks)
        addRandomSlices(track.slices, builder.strings(), {0, 100});
    const auto anyTrack = [] { return anyBetween<std::uint32_t>(0, 1); };
    const auto anySliceOrNone = [&] {
        const std::uint32_t track = anyTrack();
        const auto count = static_cast<Row>(capture.tracks[track].slices.size());
        const Row row = anyBetween<Row>(0, count);
        return row < count ? SliceRef{track, row} : SliceRef();
    };
    for (int flow = anyBetween(0, 20); flow > 0; --flow)
        capture.flows.push_back({anyTrack(), anyTrack(), anyBetween(0, 100), anyBetween(0, 100)});
    for (const int device : {3, 5}) {
        for (int op = anyBetween(1, 20); op > 0; --op)
            builder.device(device, Vendor::Ascend)
                .ops.append({.start = anyBetween(1, 100),
                             .duration = anyBetween(1, 4),
                             .unit = Unit::AiCore,
                             .launch = anySliceOrNone(),
                             .runtimeCall = anySliceOrNone()});
    }
    const DraftPtr finished = std::move(builder).finish();
    interpret(*finished, {});
    return finished;
}

/// Looks at all slices for the last that holds `time`, and has `role` if that is given.
SliceRef lastSliceHolding(const Capture& capture, std::uint32_t track, Nanos time,
                          std::optional<SliceRole> role = {})
{
    const SliceTable& slices = capture.tracks[track].slices;
    SliceRef found;
    for (Row row = 0; row < slices.size(); ++row) {
        if (slices.start[row] <= time && time < slices.range(row).end && (!role || slices.role[row] == *role))
            found = {track, row};
    }
    return found;
}

std::vector<Edge> flowEdgesByBruteForce(const Capture& capture)
{
    const auto startOf = [&](SliceRef slice) { return capture.tracks[slice.track].slices.start[slice.row]; };
    std::vector<Edge> edges;
    for (const Flow& flow : capture.flows) {
        const SliceRef from = lastSliceHolding(capture, flow.fromTrack, flow.from);
        const SliceRef to = lastSliceHolding(capture, flow.toTrack, flow.to);
        const SliceRef node = lastSliceHolding(capture, flow.toTrack, flow.to, SliceRole::Backward);
        if (!from || !to)
            continue;
        EdgeKind kind = EdgeKind::Flow;
        if (capture.tracks[from.track].slices.role[from.row] == SliceRole::Enqueue)
            kind = EdgeKind::Queue;
        else if (node && startOf(from) < startOf(node))
            kind = EdgeKind::BackwardOf;
        edges.push_back({kind, EventId::ofSlice(from), EventId::ofSlice(to)});
    }
    return edges;
}

std::vector<Edge> launchEdgesByBruteForce(const Capture& capture)
{
    std::vector<Edge> edges;
    for (const Device& device : capture.devices) {
        for (Row op = 0; op < device.ops.size(); ++op) {
            if (const SliceRef call = device.ops.launch[op])
                edges.push_back({EdgeKind::Launch, EventId::ofSlice(call), EventId::ofOp(device.id, op)});
            if (const SliceRef call = device.ops.runtimeCall[op])
                edges.push_back({EdgeKind::RuntimeCall, EventId::ofSlice(call), EventId::ofOp(device.id, op)});
        }
    }
    return edges;
}

std::vector<EventId> allEventsOf(const Capture& capture)
{
    std::vector<EventId> events;
    for (std::uint32_t track = 0; track < capture.tracks.size(); ++track) {
        for (Row row = 0; row < capture.tracks[track].slices.size(); ++row)
            events.push_back(EventId::ofSlice({track, row}));
    }
    for (const Device& device : capture.devices) {
        for (Row op = 0; op < device.ops.size(); ++op)
            events.push_back(EventId::ofOp(device.id, op));
    }
    return events;
}

bool answersAsScanning(const EdgeTable& table, const std::vector<Edge>& all, EventId event)
{
    std::vector<Edge> leaving = all;
    std::erase_if(leaving, [&](const Edge& edge) { return edge.from != event; });
    std::vector<Edge> arriving = all;
    std::erase_if(arriving, [&](const Edge& edge) { return edge.to != event; });
    const Edge* first = table.firstArriving(event, event.next());
    return std::ranges::is_permutation(table.leaving(event, event.next()), leaving) &&
           (first ? std::ranges::count(arriving, *first) > 0 : arriving.empty());
}

/// The line that the timeline shows for an op.
std::string timelineLineOf(const DeviceFigures& figures, Row op)
{
    const CallStack stack = callStackOf(*figures.device.capture, figures.device->ops.launch[op]);
    return stack.modelFrame ? stack.frames[*stack.modelFrame] : "";
}

/// The kernel `forward` has a recorded stack, `traced` has only a traced function, `backward` is linked to the
/// op of `forward`, and `unlinked` is in the backward pass with no link.
Files traceWithStacks()
{
    std::vector<std::string> events{
        slice("python_function", "net.py(5): train", 9, 1, 0, 300),
        slice("cpu_op", "aten::linear", 9, 1, 10, 20,
              R"j("Call stack":"torch/nn/linear.py(4): forward;net.py(12): train")j"),
        slice("cpu_op", "aten::mm", 9, 1, 11, 15, R"j("Call stack":"other.py(1): inner")j"),
        slice("cpu_op", "aten::add", 9, 1, 40, 20),
        slice("python_function", "torch/autograd/__init__.py(7): backward", 9, 1, 90, 200),
        event("s", "fwdbwd", "9", "1", "11", R"("cat":"fwdbwd","id":1)"),
        event("f", "fwdbwd", "9", "2", "101", R"("cat":"fwdbwd","id":1)"),
        slice("cpu_op", backwardNodeName, 9, 2, 100, 20),
        slice("cpu_op", "MulBackward0", 9, 2, 101, 18),
        slice("cpu_op", backwardNodeName, 9, 2, 200, 20)};
    for (const auto& [kernel, thread, at] :
         {std::tuple("forward", 1, 15), {"traced", 1, 45}, {"backward", 2, 105}, {"unlinked", 2, 205}}) {
        const std::string link = R"("correlation":)" + std::to_string(at);
        events.push_back(slice("cuda_runtime", "cudaLaunchKernel", 9, thread, at, 2, link));
        events.push_back(slice("kernel", kernel, 0, 7, at + 5, 5, link));
    }
    return {{"trace.json", eventArray(events)}};
}

} // namespace

TEST_CASE("edges are those that a scan of all flows and ops finds", "[model]")
{
    CHECK(holds([] {
        const CapturePtr capture = randomlyLinkedCapture();
        const std::vector<Edge> flows = flowEdgesByBruteForce(*capture);
        const std::vector<Edge> launches = launchEdgesByBruteForce(*capture);
        for (const EventId event : allEventsOf(*capture)) {
            RC_ASSERT(answersAsScanning(flowEdgesOf(*capture), flows, event));
            RC_ASSERT(answersAsScanning(launchEdgesOf(*capture), launches, event));
        }
    }));
}

TEST_CASE("a slice leads to the ops of its own device that were launched inside it", "[model]")
{
    CHECK(holds([] {
        const ViewPtr view = runOfCaptures({randomlyLinkedCapture()}).firstView();
        const SliceTable& slices = view->capture->tracks[0].slices;
        for (Row row = 0; row < slices.size(); ++row) {
            const auto isInside = [&](SliceRef call) {
                return call.track == 0 && call.row >= row && slices.start[call.row] < slices.range(row).end;
            };
            std::vector<EventRef> launched;
            for (Row op = 0; op < view->ops().size(); ++op) {
                if (isInside(view->ops().launch[op]) || isInside(view->ops().runtimeCall[op]))
                    launched.push_back(EventRef::op(op));
            }
            std::vector<EventRef> targets = targetsOf(*view, {0, row}, 100);
            std::erase_if(targets, [](EventRef target) { return !target.isOp(); });
            RC_ASSERT(targets == launched);
        }
    }));
}

TEST_CASE("the timeline and the tree give any op the same line", "[model]")
{
    CHECK(holds([] {
        const FiguresPtr figures = runOfCaptures({randomlyLinkedCapture()}).firstView()->figures;
        const auto count = static_cast<Row>(figures->device->ops.size());
        const CallPaths paths = placeOps(*figures, PathKind::Stack, 0, count);
        for (Row op = 0; op < count; ++op)
            RC_ASSERT(timelineLineOf(*figures, op) == paths[paths.places[op].node].name.text);
    }));
}

TEST_CASE("an op has the line of its recorded stack or its traced function or its forward op", "[model]")
{
    const Lines expected{"net.py(12): train", "net.py(5): train", "net.py(12): train", ""};
    const Scratch folder(traceWithStacks());
    REQUIRE(runCommand({"convert", folder / "trace.json", "-o", folder / "saved.npuscope"}).status == 0);
    for (const char* file : {"trace.json", "saved.npuscope"}) {
        const FiguresPtr figures = openRun(folder / file).firstView()->figures;
        Lines inTimeline(expected.size());
        // The threads race to resolve the edges and to read the stacks.
        forEachInParallel(expected.size(), [&](std::size_t op) {
            inTimeline[op] = timelineLineOf(*figures, static_cast<Row>(op));
        });
        CHECK(inTimeline == expected);
        CHECK(placeNamesOf(*figures, PathKind::Stack, allRows(expected.size())) == expected);
        CHECK(callStackOf(*figures->device.capture, figures->device->ops.launch[2]).isOfForwardOp);

        const nlohmann::json first = jsonOf({"hotspots", folder / file, "--by", "line"})["rows"][0];
        CHECK(std::tuple(first["name"], first["count"]) == std::tuple("net.py(12): train", 2));
    }
}

TEST_CASE("the page and the commands charge a gap to the same call", "[model]")
{
    // The device idles from 100 to 9100 µs. A worker's call covers all of it, but the next op does not wait for
    // it.
    std::vector<std::string> events{
        slice("user_annotation", "ProfilerStep#1", 9, 1, 0, 9200),
        slice("python_function", "net.py(5): train", 9, 1, 0, 9200),
        slice("cuda_runtime", "cudaLaunchKernel", 9, 1, 0, 1, R"("correlation":1)"),
        slice("kernel", "first", 0, 7, 0, 100, R"("correlation":1)"),
        slice("cpu_op", "aten::dropout", 9, 1, 1000, 6000),
        slice("cpu_op", "npu::_npu_dropout", 9, 1, 1100, 5000),
        slice("cpu_op", "aten::stack", 9, 2, 100, 9000),
        slice("cuda_runtime", "cudaGraphLaunch", 9, 1, 9090, 10, R"("correlation":2)")};
    // The findings need a hundred ops.
    for (int op = 0; op < 100; ++op)
        events.push_back(slice("kernel", "second", 0, 7, 9100 + op, 1, R"("correlation":2)"));
    const Scratch folder({{"trace.json", eventArray(events)}});
    const ViewPtr view = openRun(folder.path()).firstView();
    const Table table = idleGapTable(*view, longestIdleGaps(*view->figures, 10));
    REQUIRE(table.rows.size() == 1);
    const auto cell = [&](std::string_view key) {
        return exportText(table.rows[0][table.columnIndex(key)], inEnglish);
    };
    CHECK(Lines{cell("idle_ns"), cell("host"), cell("cause_ns"), cell("model_line")} ==
          Lines{"9000000", "aten::dropout", "6000000", "net.py(5): train"});

    const nlohmann::json first = jsonOf({"hotspots", folder.path(), "--idle"})["rows"][0];
    CHECK(std::tuple(first["name"], first["idle_ns"], first["model_line"]) ==
          std::tuple("aten::dropout", 6'000'000, "net.py(5): train"));
    CHECK(sumIdleTimeByCall(*view->figures, view->figures->typicalRanges).at("aten::dropout") == 6'000'000);
    CHECK((*view->figures->budget)[BudgetLine::IdleHost] == 9'000'000);
    CHECK(runCommand({"diagnose", folder.path()}).out == Holding{"aten::dropout"});
}

TEST_CASE("each of the longest gaps has the cause that it has when asked for alone", "[model]")
{
    CHECK(holds([] {
        const FiguresPtr figures = runOfCaptures({randomlyLinkedCapture()}).firstView()->figures;
        for (const IdleGap& gap : longestIdleGaps(*figures, 5)) {
            std::vector<IdleCause> alone = findIdleCauses(*figures, {&gap.range, 1});
            std::erase_if(alone,
                          [](const IdleCause& cause) { return cause.call.empty() && !cause.wasLaunched; });
            RC_ASSERT(gap.cause.has_value() == !alone.empty());
            if (gap.cause)
                RC_ASSERT(std::tie(gap.cause->call, gap.cause->modelLine, gap.cause->tally.time) ==
                          std::tie(alone[0].call, alone[0].modelLine, alone[0].tally.time));
        }
    }));
}

} // namespace npuscope::test
