#include "base/loose_json.h"
#include "base/masking.h"
#include "base/unicode.h"
#include "export/conversion.h"
#include "export/json_document.h"
#include "export/nesting_layers.h"
#include "ops/activity.h"
#include "present/wording.h"
#include "saved/converted_trace.h"
#include "timeline/lane.h"

#include <fmt/format.h>

#include <utility>

namespace npuscope {
namespace {

/// A problem's own words are in the language of the writer, since the file holds no messages.
JsonValue convertedProblem(const Problem& problem, Translator translate)
{
    return {{"kind", keyOf(problem.kind)},
            {"file", problem.file},
            {"table", problem.table},
            {"count", problem.count},
            {"position_kind", static_cast<int>(problem.position.kind)},
            {"position", problem.position.number},
            {"detail", translate(problem.detail)}};
}

/// Adds a collective's transit and group to the arguments that a viewer shows.
void addTransfer(std::vector<Argument>& arguments, const Capture& capture, const Device& device, Row op)
{
    const Collective* collective = collectiveOf(device, op);
    if (!collective || !collective->transit ||
        std::ranges::count(arguments, convertedTransitKey, &Argument::key) > 0)
        return;
    arguments.push_back({std::string(convertedTransitKey), std::to_string(*collective->transit)});
    if (const ProcessGroup* group = groupOf(capture, *collective))
        arguments.insert(arguments.end(),
                         {{"Process Group Name", group->name}, {"Process Group Description", group->role}});
}

std::string jsonText(std::string_view text)
{
    std::string json;
    appendJsonString(json, validUtf8(text));
    return json;
}

class ChromeWriter {
public:
    ChromeWriter(const Run& run, const ByteSink& sink, Translator translate)
        : m_sink(sink), m_translate(translate), m_ofSeveral(run.captures.size() > 1)
    {
        // Viewers read a time as a double, which at the epoch is too coarse. Zero would pass for a lost time.
        // They drop negative times.
        for (const auto& capture : run.captures) {
            if (capture->extent)
                m_origin = std::min(
                    {m_origin, capture->extent->start - 1000, capture->firstSample.value_or(latestTime)});
        }
        if (m_origin == latestTime)
            m_origin = 0;
        m_sink(
            fmt::format(R"({{"displayTimeUnit":"ns","synthetic":{},"baseTimeNanoseconds":{},"traceEvents":[)",
                        run.synthetic(), m_origin));
        addEvent(R"("ph":"M","name":"generator","pid":0,"args":{"name":"npuscope"})");
    }

    void addCapture(const Capture& capture)
    {
        const std::string prefix = m_ofSeveral && capture.rank ? fmt::format("Rank {}: ", *capture.rank) : "";
        std::map<std::string, int> processes;
        const auto process = [&](const std::string& name) {
            const auto [entry, isNew] = processes.try_emplace(name);
            if (isNew)
                entry->second = addProcess(prefix + name);
            return entry->second;
        };
        std::vector<int> devicePids;
        devicePids.reserve(capture.devices.size());
        for (const Device& device : capture.devices)
            devicePids.push_back(addProcess(m_translate(joined(", ", {productName(device), placeOf(device)}))));
        std::vector<TrackThreads> threads;
        threads.reserve(capture.tracks.size());
        for (const Track& track : capture.tracks)
            threads.push_back(track.slices.size() == 0 ? TrackThreads()
                                                       : addTrack(capture, track, process(track.process)));
        for (std::size_t index = 0; index < devicePids.size(); ++index)
            addDevice(capture, capture.devices[index], devicePids[index], threads);
        for (const Counter& counter : capture.counters)
            addCounter(counter, counter.name, counter.unit,
                       process(counter.device && capture.devices.size() > 1
                                   ? fmt::format("Counters of device {}", *counter.device)
                                   : "Counters"));
        m_omitsOps = m_omitsOps ||
                     (capture.omitsOps && std::ranges::none_of(capture.devices, &Device::hasOnlyCollectives));
    }

    void finish(const Run& run)
    {
        JsonValue own{{"version", 1},
                      {"omits_ops", m_omitsOps},
                      {"devices", m_devices},
                      {"problems", JsonValue::array()}};
        setIfKnown(own, run.statesWorldSize() ? "world_size" : "least_world_size", run.worldSize());
        for (const Problem& problem : run.problems())
            own["problems"].push_back(convertedProblem(problem, m_translate));
        m_sink(m_text + "\n],\"npuscope\":" +
               maskedJson(own.dump(-1, ' ', false, JsonValue::error_handler_t::replace)) + "}\n");
    }

private:
    struct Thread {
        int pid = 0;
        int tid = 0;
    };

    /// The threads of one track: its own, and for some slices another.
    struct TrackThreads {
        Thread first;
        std::map<Row, Thread> ofMoved{};
        Thread of(Row row) const
        {
            const auto moved = ofMoved.find(row);
            return moved == ofMoved.end() ? first : moved->second;
        }
    };

    static std::string micros(Nanos time)
    {
        return fmt::format("{}{}.{:03}", time < 0 ? "-" : "", std::abs(time) / 1000, std::abs(time) % 1000);
    }

    void addEvent(std::string_view members)
    {
        m_text.append(std::exchange(m_isFirst, false) ? "\n{" : ",\n{")
            .append(maskedJson(members))
            .push_back('}');
        if (m_text.size() > 1 << 20) {
            m_sink(m_text);
            m_text.clear();
        }
    }

    int addProcess(const std::string& name)
    {
        addEvent(fmt::format(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", ++m_lastId,
                             jsonText(name)));
        return m_lastId;
    }

    Thread addThread(int pid, std::string_view name)
    {
        addEvent(fmt::format(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}})", pid,
                             ++m_lastId, jsonText(name)));
        return {pid, m_lastId};
    }

    void addSlice(Thread thread, TimeRange range, std::string_view name, std::string_view category,
                  const std::vector<Argument>& arguments)
    {
        std::string args;
        for (const auto& [key, value] : arguments) {
            if (value.empty())
                continue;
            if (!args.empty())
                args += ',';
            args += jsonText(key) + ':' + jsonText(value);
        }
        addEvent(fmt::format(R"("ph":"X","name":{},"cat":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}})",
                             jsonText(name), jsonText(category), thread.pid, thread.tid,
                             micros(range.start - m_origin), micros(range.length()), args));
    }

    /// Perfetto drops a slice that overlaps another of its thread in part, so that one goes on a further thread
    /// where it does not.
    TrackThreads addTrack(const Capture& capture, const Track& track, int pid)
    {
        TrackThreads threads{addThread(pid, track.name)};
        std::vector<Thread> ofLayers{threads.first};
        NestingLayers layers;
        ArgsCursor args(capture.args);
        for (Row row = 0; row < track.slices.size(); ++row) {
            const TimeRange range = track.slices.range(row);
            const std::size_t layer = layers.add(range);
            if (layer == ofLayers.size())
                ofLayers.push_back(addThread(pid, track.name));
            if (layer > 0)
                threads.ofMoved[row] = ofLayers[layer];
            addSlice(ofLayers[layer], range, capture.strings[track.slices.name[row]],
                     capture.strings[track.slices.category[row]], args.unpack(track.slices.args[row]));
        }
        return threads;
    }

    void addCounter(const Counter& counter, std::string_view name, std::string_view series, int pid)
    {
        for (std::size_t sample = 0; sample < counter.time.size(); ++sample)
            addEvent(fmt::format(R"("ph":"C","name":{},"pid":{},"ts":{},"args":{{{}:{}}})", jsonText(name), pid,
                                 micros(counter.time[sample] - m_origin),
                                 jsonText(series.empty() ? "value" : series), counter.value[sample]));
    }

    /// Ops that overlap do not nest, so each level is a thread.
    std::vector<Thread> addOpThreads(const Capture& capture, const OpTable& ops, int pid)
    {
        std::map<std::string, std::vector<Row>> streams;
        for (Row row = 0, timed = ops.timedCount(); row < timed; ++row)
            streams[ops.stream[row] == StringId::None ? m_translate(titleOf(ops.unit[row]))
                                                      : std::string(capture.strings[ops.stream[row]])]
                .push_back(row);
        std::vector<Thread> threads(ops.timedCount());
        for (const auto& [name, rows] : streams) {
            const Lane lane(ops.start, ops.duration, rows);
            for (std::size_t level = 0; level < lane.levelCount(); ++level) {
                const Thread thread = addThread(pid, name);
                for (const Row row : lane.rows(level))
                    threads[row] = thread;
            }
        }
        return threads;
    }

    void addDevice(const Capture& capture, const Device& device, int pid,
                   std::span<const TrackThreads> hostThreads)
    {
        const OpTable& ops = device.ops;
        const std::vector<Thread> threads = addOpThreads(capture, ops, pid);
        ArgsCursor args(capture.args);
        for (Row row = 0; row < threads.size(); ++row) {
            std::vector<Argument> arguments;
            for (const auto& [key, get, set] : convertedOpTexts)
                arguments.push_back({std::string(key), std::string(capture.strings[get(ops, row)])});
            std::ranges::move(args.unpack(ops.args[row]), std::back_inserter(arguments));
            addTransfer(arguments, capture, device, row);
            addSlice(threads[row], ops.range(row), capture.strings[ops.name[row]], keyOf(ops.unit[row]),
                     arguments);
            if (const SliceRef launch = ops.launch[row]) {
                const auto addEnd = [&](std::string_view phase, Thread thread, Nanos time) {
                    addEvent(
                        fmt::format(R"({},"name":"launch","cat":"launch","id":{},"pid":{},"tid":{},"ts":{})",
                                    phase, m_flows, thread.pid, thread.tid, micros(time - m_origin)));
                };
                ++m_flows;
                addEnd(R"("ph":"s")", hostThreads[launch.track].of(launch.row),
                       capture.tracks[launch.track].slices.start[launch.row]);
                addEnd(R"("ph":"f","bp":"e")", threads[row], ops.start[row]);
            }
        }
        for (const auto& [name, curve] : convertedMemoryCurves)
            addCounter(device.memory.*curve, name, "bytes", pid);

        JsonValue json{{"pid", pid},
                       {"id", device.id},
                       {"ascend", device.vendor == Vendor::Ascend},
                       {"name", device.name},
                       {"steps", JsonValue::array()},
                       {"untimed_ops", JsonValue::array()}};
        setIfKnown(json, "rank", device.rank);
        if (device.hasOnlyCollectives())
            json["only_collectives"] = true;
        if (const Chip& chip = device.chip; chip.matrixCores > 0)
            json["chip"] = {{"matrix_cores", chip.matrixCores},
                            {"vector_cores", chip.vectorCores},
                            {"megahertz", chip.megahertz},
                            {"core_source", static_cast<int>(chip.coreSource)}};
        setIfKnown(json, "peak_bytes", device.memory.peakBytes);
        setIfKnown(json, "capacity_bytes", device.memory.capacityBytes);
        const Thread stepThread = device.steps.empty() ? Thread() : addThread(pid, "Steps");
        for (const Step& step : device.steps) {
            JsonValue& entry = json["steps"].emplace_back(JsonValue{{"number", step.number},
                                                                    {"ns", step.duration},
                                                                    {"covered", step.covered},
                                                                    {"inferred", step.inferred}});
            setIfKnown(entry, "forward_start_ns", step.forwardStart);
            setIfKnown(entry, "backward_end_ns", step.backwardEnd);
            setIfKnown(entry, "requests", step.requests);
            setIfKnown(entry, "tokens", step.tokens);
            if (step.kind != StepKind::Plain)
                entry["kind"] = keyOf(step.kind);
            if (step.hostMark)
                entry.update({{"host_start_ns", step.hostMark->start - m_origin},
                              {"host_end_ns", step.hostMark->end - m_origin}});
            if (!step.start)
                continue;
            entry["start_ns"] = *step.start - m_origin;
            addSlice(stepThread, step.range(), fmt::format("Step {}", step.number), "step", {});
        }
        for (Row row = ops.timedCount(); row < ops.size(); ++row)
            json["untimed_ops"].push_back({{"name", capture.strings[ops.name[row]]},
                                           {"type", capture.strings[ops.type[row]]},
                                           {"unit", keyOf(ops.unit[row])},
                                           {"ns", ops.duration[row]},
                                           {"calls", ops.calls[row]}});
        m_devices.push_back(std::move(json));
    }

    const ByteSink& m_sink;
    Translator m_translate;
    bool m_ofSeveral;
    Nanos m_origin = latestTime;
    std::string m_text;
    JsonValue m_devices = JsonValue::array();
    int m_lastId = 0;
    std::uint64_t m_flows = 0;
    bool m_isFirst = true;
    bool m_omitsOps = false;
};

} // namespace

void writeChromeTrace(const Run& run, const CaptureReader& read, const ByteSink& sink, Translator translate)
{
    ChromeWriter writer(run, sink, translate);
    for (const auto& capture : run.captures)
        writer.addCapture(*read(*capture));
    writer.finish(run);
}

} // namespace npuscope
