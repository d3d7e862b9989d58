#include "ascend/prof/framework_files.h"

#include "ascend/common/device_info.h"
#include "ascend/prof/prof_clock.h"
#include "frameworks/autograd_links.h"
#include "frameworks/pytorch_calls.h"
#include "gpu/allocator_events.h"
#include "io/args_writer.h"
#include "io/interner.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "io/text_source.h"
#include "trace/lane_collector.h"
#include "trace/trace_dialect.h"

#include <cassert>

namespace npuscope {

namespace {

/// Records, and the text fields at their ends, start with a tag of two bytes and a length of four.
constexpr std::size_t frameBytes = 6;

using TextFields = std::vector<std::pair<std::uint16_t, std::string_view>>;

/// Returns the text fields after `fixedBytes`, if there are any and they end exactly where the body does.
std::optional<TextFields> textFieldsOf(Record body, std::size_t fixedBytes)
{
    TextFields fields;
    std::size_t at = fixedBytes;
    while (at + frameBytes <= body.size()) {
        fields.emplace_back(body.u16(at), body.bytes().substr(at + frameBytes, body.u32(at + 2)));
        at += frameBytes + body.u32(at + 2);
    }
    if (at != body.size() || fields.empty())
        return std::nullopt;
    return fields;
}

/// The clocks that the files may be stamped with. There is at least one.
std::vector<AnchoredClock> frameworkClocks(const Path& folder, const Path& prof)
{
    const SmallJson info = readProfilerSettings(listFolder(folder));
    const auto number = [&](const std::string& pointer) {
        return std::max<Nanos>(0, parseScaled(info.text(pointer), 0).value_or(0));
    };
    const Nanos toEpoch =
        std::max<Nanos>(0, number("/end_info/collectionTimeEnd") - number("/end_info/MonotonicTimeEnd"));
    std::optional<AnchoredClock> counter;
    AnchoredClock monotonic{TickClock(1'000'000'000), 0, toEpoch};
    if (!prof.empty()) {
        counter = hostClockOf(prof / "host");
        monotonic = monotonicClockOf(prof / "host").value_or(monotonic);
    }
    if (const auto hertz = parseTickRate(info.text("/start_info/freq")); hertz && !counter)
        counter = AnchoredClock{TickClock(*hertz), static_cast<std::uint64_t>(number("/start_info/start_cnt")),
                                std::min(latestTime, toEpoch + number("/start_info/start_monotonic"))};
    // A job that crashed may not have written its settings.
    const std::string usesCounter = info.text("/start_info/syscnt_enable");
    if (!counter || usesCounter == "false")
        return {monotonic};
    if (usesCounter == "true")
        return {*counter};
    return {*counter, monotonic};
}

class FrameworkReader {
public:
    FrameworkReader(const Path& folder, const Path& prof, CaptureBuilder& builder)
        : m_files(folder / "FRAMEWORK"), m_builder(builder), m_clocks(frameworkClocks(folder, prof)),
          m_lanes(builder.strings()), m_args(builder.capture().args), m_texts(builder.strings(), decodeText)
    {
    }

    void read(const std::map<std::uint32_t, std::uint32_t>& threads)
    {
        forEachFramed("torch.op_range", &FrameworkReader::addRange);
        m_args.flush();
        forEachFramed("torch.op_mark", &FrameworkReader::addMark);
        forEachFramed("torch.memory_usage", &FrameworkReader::addMemory);
        forEachFramed("torch.python_tracer_hash", &FrameworkReader::addFunctionName);
        readPythonCalls();
        readCollections();
        const std::vector<Launch> launches = findLaunches(threads);

        TraceTracks tracks(std::move(m_lanes).finish(), m_builder);
        PyTorchCalls(tracks, launches).link();
        for (const Launch& launch : launches)
            promoteRuntimeCall(*launch.ops, launch.op);
        readAllocatorEvents(tracks);
        m_builder.capture().hostSteps = tracks.profilerSteps(profilerStepPrefix);
        tracks.addFlows(m_autograd.flows());
        std::move(tracks).finish();
        if (!m_builder.capture().hostSteps.empty())
            m_builder.shareHostSteps();
    }

private:
    /// An op on its way through torch_npu's queue, which another thread empties.
    struct QueuedCall {
        std::uint64_t thread = 0;
        Nanos start = 0;
    };

    JobStream streamOf(std::string_view name) const
    {
        const Path file = m_files / name;
        return {StreamKind::Other, std::string(name), {{0, file}}};
    }

    bool has(std::string_view name) const { return sizeOf(m_files / name) > 0; }

    /// Calls `add` with the body of each record of a file. `add` returns false for a body that it cannot read.
    void forEachFramed(std::string_view name, bool (FrameworkReader::*add)(Record))
    {
        if (!has(name))
            return;
        const JobStream stream = streamOf(name);
        StreamReader reader(stream, m_builder);
        reader.forEachSizedRecord(
            frameBytes, [](Record head) { return head.u32(2); },
            [&](Record record) {
                if (!(this->*add)(Record(record.bytes().substr(frameBytes))))
                    reader.report(ProblemKind::BadRecord);
            });
    }

    void forEachFixed(std::string_view name, std::size_t size, const std::function<void(Record)>& visit)
    {
        if (const JobStream stream = streamOf(name); has(name))
            StreamReader(stream, m_builder).forEachRecord(size, visit);
    }

    /// Chooses the clock that puts the first time nearer to the start of the profile.
    const AnchoredClock& clockFor(std::uint64_t tick)
    {
        assert(!m_clocks.empty());
        if (m_clocks.size() > 1)
            m_clocks = {std::ranges::min(m_clocks, {}, [tick](const AnchoredClock& clock) {
                return clock.time(tick) ? std::abs(*clock.time(tick) - clock.anchorTime) : latestTime;
            })};
        return m_clocks.front();
    }

    std::optional<Nanos> timeOf(std::uint64_t tick) { return clockFor(tick).time(tick); }

    std::uint32_t laneOf(std::uint64_t thread)
    {
        return m_lanes.lane(thread, [&] {
            return LaneCollector::Names{"Python", laneName(LaneKind::Thread, std::to_string(thread))};
        });
    }

    void addSlice(std::uint64_t thread, Nanos start, Nanos end, StringId name, std::string_view category)
    {
        if (isPlausibleDuration(end - start))
            m_lanes.add(laneOf(thread), {{start, end}, name, m_texts(category)});
    }

    /// The layout has changed twice and has no version. The name is always the first field.
    bool addRange(Record body)
    {
        std::optional<TextFields> fields = textFieldsOf(body, 58);
        const int stackTag = fields ? 8 : 6;
        if (!fields)
            fields = textFieldsOf(body, 57);
        if (!fields)
            return false;
        const std::optional<TimeRange> range = clockFor(body.u64(0)).range(body.u64(0), body.u64(8));
        if (!range)
            return false;
        const auto field = [&](int tag) {
            const auto found = std::ranges::find(*fields, tag, &TextFields::value_type::first);
            return found == fields->end() ? std::string() : decodeText(found->second);
        };
        const auto [nameTag, name] = fields->front();
        const std::string types = field(nameTag + 1);
        const std::string shapes = field(nameTag + 2);
        m_args.add("Input Dims", shapes).add("Input type", types).add(callStackArgument, field(stackTag));
        const std::uint32_t lane = laneOf(body.u64(32));
        m_lanes.add(lane, {*range, m_texts(name), m_texts("cpu_op"), m_args.take(),
                           shapes.empty() ? StringId::None : m_texts(shapes + detailSeparator + types)});
        m_autograd.add(body.at<std::int64_t>(16), body.at<std::int64_t>(48), lane, range->start);
        return true;
    }

    bool addMark(Record body)
    {
        enum Kind : std::uint8_t { EnqueueBegins, EnqueueEnds, DequeueBegins, DequeueEnds };
        const std::optional<TextFields> fields = textFieldsOf(body, 40);
        if (!fields)
            return false;
        const std::optional<Nanos> time = timeOf(body.u64(0));
        if (!time || body.u64(8) > DequeueEnds)
            return false;
        const auto kind = static_cast<Kind>(body.u64(8));
        const std::uint64_t correlation = body.u64(16);
        const std::uint64_t thread = body.u64(24);
        const std::pair key(thread, kind >= DequeueBegins);
        if (kind == EnqueueBegins || kind == DequeueBegins) {
            m_openMarks[key] = *time;
        } else if (const auto open = m_openMarks.extract(key)) {
            const std::string name(fields->front().second);
            m_lanes.trace().flowEnds.push_back({.id = correlation,
                                                .time = open.mapped(),
                                                .lane = laneOf(thread),
                                                .isStart = kind == EnqueueEnds});
            if (kind == EnqueueEnds) {
                addSlice(thread, open.mapped(), *time, m_texts("Enqueue@" + name), "enqueue");
                m_enqueued[correlation] = {thread, open.mapped()};
            } else {
                addSlice(thread, open.mapped(), *time, m_texts("Dequeue@" + name), "dequeue");
                m_dequeued[{thread, *time}] = {open.mapped(), correlation};
            }
        }
        return true;
    }

    /// Until June 2025 a record had no byte that tells the cache from the workspace, which has totals of its
    /// own.
    bool addMemory(Record body)
    {
        constexpr std::uint8_t onNpu = 20;
        if (body.size() != 76 && body.size() != 77)
            return false;
        const std::optional<Nanos> time = timeOf(body.u64(8));
        const auto bytes = [&](std::size_t offset) {
            return std::clamp<std::int64_t>(body.at<std::int64_t>(offset), -latestTime, latestTime);
        };
        if (time && body.u8(56) == onNpu && (body.size() == 76 || body.u8(58) == 0))
            m_lanes.trace().memory.push_back({*time, laneOf(body.u64(body.size() - 16)), body.u8(57),
                                              body.u64(0), bytes(16), bytes(24), bytes(32)});
        return time.has_value();
    }

    bool addFunctionName(Record body)
    {
        const std::optional<TextFields> fields = textFieldsOf(body, 8);
        if (fields)
            m_functions[body.u64(0)] = m_texts(fields->front().second);
        return fields.has_value();
    }

    void readPythonCalls()
    {
        std::map<std::uint64_t, std::vector<std::pair<Nanos, StringId>>> stacks;
        forEachFixed("torch.python_tracer_func", 33, [&](Record record) {
            const std::optional<Nanos> time = timeOf(record.u64(0));
            auto& stack = stacks[record.u64(8)];
            if (const bool isCall = record.u8(32) % 2 == 0; time && isCall) {
                stack.emplace_back(*time, m_functions[record.u64(24)]);
            } else if (time && !stack.empty()) {
                if (stack.back().second != StringId::None)
                    addSlice(record.u64(8), stack.back().first, *time, stack.back().second, "python_function");
                stack.pop_back();
            }
        });
    }

    void readCollections()
    {
        forEachFixed("torch.gc_record", 24, [&](Record record) {
            if (const auto range = clockFor(record.u64(8)).range(record.u64(8), record.u64(16)))
                m_lanes.add(
                    m_lanes.lane({"Python GC", laneName(LaneKind::Process, std::to_string(record.u64(0)))}),
                    {*range, m_texts("GC"), m_texts("GC")});
        });
    }

    /// Finds where the framework asked for each op. The runtime's launch becomes the op's `runtimeCall`.
    std::vector<Launch> findLaunches(const std::map<std::uint32_t, std::uint32_t>& threads)
    {
        std::vector<Launch> launches;
        for (auto& [id, device] : m_builder.devices()) {
            OpTable& ops = device.ops;
            for (Row row = 0; row < ops.size(); ++row) {
                const SliceRef launch = ops.launch[row];
                if (!launch)
                    continue;
                // With the queue off, the launch lies inside the framework's op itself.
                QueuedCall call{threads.at(launch.track),
                                m_builder.capture().tracks[launch.track].slices.start[launch.row]};
                if (const auto dequeue = m_dequeued.lower_bound({call.thread, call.start});
                    dequeue != m_dequeued.end() && dequeue->first.first == call.thread &&
                    dequeue->second.first <= call.start && m_enqueued.contains(dequeue->second.second))
                    call = m_enqueued.at(dequeue->second.second);
                launches.push_back({&ops, row, laneOf(call.thread), call.start});
                ops.runtimeCall.set(row, launch);
                ops.launch.set(row, {});
            }
        }
        return launches;
    }

    Path m_files;
    CaptureBuilder& m_builder;
    std::vector<AnchoredClock> m_clocks;
    LaneCollector m_lanes;
    ArgsWriter m_args;
    Interner m_texts;
    AutogradLinks m_autograd;
    NumberMap<StringId> m_functions;
    /// The start of each open mark, by its thread and whether it dequeues.
    std::map<std::pair<std::uint64_t, bool>, Nanos> m_openMarks;
    /// The enqueued calls, by correlation id.
    NumberMap<QueuedCall> m_enqueued;
    /// The start and the correlation id of each dequeue, by its thread and its end.
    std::map<std::pair<std::uint64_t, Nanos>, std::pair<Nanos, std::uint64_t>> m_dequeued;
};

} // namespace

bool hasFrameworkFiles(const Path& folder)
{
    return sizeOf(folder / "FRAMEWORK" / "torch.op_range") > 0;
}

void readFrameworkFiles(const Path& folder, const Path& prof,
                        const std::map<std::uint32_t, std::uint32_t>& threads, CaptureBuilder& builder)
{
    FrameworkReader(folder, prof, builder).read(threads);
}

} // namespace npuscope
