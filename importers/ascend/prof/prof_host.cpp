#include "ascend/prof/prof_host.h"

#include "ascend/common/vocabulary.h"
#include "ascend/job/job_tensors.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "io/text_source.h"

#include <utility>

namespace npuscope {
namespace {

std::uint64_t trackedKey(int device, TaskKey key)
{
    return static_cast<std::uint64_t>(device) << 32 | std::uint64_t{key.stream} << 16 | key.task;
}

std::optional<AnchoredClock> hostClockOf(const Path& host)
{
    const auto hertz = parseScaled(SmallJson::fromFile(host / "info.json").text("/CPU/0/Frequency"), 6);
    const std::optional<std::uint64_t> tick = loggedNumber(host / "host_start.log", "cntvct");
    const Nanos time = timeOfDayAt(host / "host_start.log", host / "start_info");
    if (!(hertz > 0 && hertz <= 9'000'000'000) || !tick || time == 0)
        return std::nullopt;
    return AnchoredClock{TickClock(*hertz), *tick, time};
}

Unit unitOfNode(std::uint32_t code)
{
    constexpr std::array units{Unit::AiCore, Unit::AiCpu, Unit::AiVector, Unit::Other, Unit::Mix, Unit::Mix};
    return code < units.size() ? units[code] : Unit::Other;
}

template <class Records>
void sortByPlace(Records& records)
{
    std::ranges::stable_sort(records, {}, [](const auto& record) { return record.place(); });
}

/// The first record on `thread` from `from` to `to`.
template <class Records>
auto firstWithin(const Records& records, std::uint32_t thread, std::uint64_t from, std::uint64_t to)
{
    const auto found = std::ranges::lower_bound(records, std::pair(thread, from), {},
                                                [](const auto& record) { return record.place(); });
    return found != records.end() && found->thread == thread && found->time <= to ? &found->value : nullptr;
}

} // namespace

std::optional<TimeRange> AnchoredClock::range(std::uint64_t from, std::uint64_t to) const
{
    const std::optional<TimeRange> whole = ticks.range(from, to);
    const std::optional<Nanos> distance = ticks.nanos(std::max(from, anchorTick) - std::min(from, anchorTick));
    if (!whole || !distance || *distance > latestTime - anchorTime)
        return std::nullopt;
    const Nanos start = from >= anchorTick ? anchorTime + *distance : anchorTime - *distance;
    return TimeRange{start, start + whole->length()};
}

std::optional<std::uint64_t> loggedNumber(const Path& log, std::string_view key)
{
    return parseUnsigned(digitsAfter(replaced(textHead(log, 4096), " ", ""), std::string(key) + ':'));
}

Nanos timeOfDayAt(const Path& hostStartLog, const Path& startInfo)
{
    const SmallJson info = SmallJson::fromFile(startInfo);
    const std::optional<Nanos> begin = parseMicros(info.text("/collectionTimeBegin"));
    const std::optional<Nanos> monotonicThen = parseScaled(info.text("/clockMonotonicRaw"), 0);
    const std::optional<std::uint64_t> monotonic = loggedNumber(hostStartLog, "clock_monotonic_raw");
    if (!(begin >= 0) || !(monotonicThen >= 0) || !monotonic || *monotonic > std::uint64_t{latestTime})
        return 0;
    return std::clamp<Nanos>(*begin - *monotonicThen + static_cast<Nanos>(*monotonic), 0, latestTime);
}

ProfHost::ProfHost(const Path& prof, CaptureBuilder& builder, Progress& progress)
    : m_builder(builder), m_progress(progress), m_data(listFolder(prof / "host" / "data"))
{
    constexpr std::uint64_t runtimeLevel = 5000;
    readDictionaries();
    forEachRecord("compact.expand_stream_spec", 64, [&](Record record) { m_expanded = record.u8(24) == 1; });
    forEachRecord("compact.task_track", 64, [&](Record record) {
        m_tracked[trackedKey(record.u16(24) & 0xFFF, {record.u16(26), record.u16(28)})].push_back(
            {record.u32(8), record.u64(16), {typeWord(runtimeLevel, record.u64(32)), hashed(record.u64(40))}});
    });
    for (auto entry = m_tracked.begin(); entry != m_tracked.end(); ++entry)
        std::ranges::stable_sort(entry.value(), {}, &Stamped<TrackRecord>::time);
    readCalls(prof / "host");
    readNodes();
}

void ProfHost::forEachRecord(std::string_view stream, std::size_t size,
                             const std::function<void(Record)>& visit)
{
    for (const JobStream& each : findProfStreams(m_data, stream))
        StreamReader(each, m_builder, m_progress).forEachRecord(size, visit, [](Record record) {
            return record.u16(0) == 0x5A5A;
        });
}

void ProfHost::readDictionaries()
{
    for (const JobStream& stream : findProfStreams(m_data, "_dic.")) {
        StreamReader reader(stream, m_builder, m_progress);
        reader.forEachLine([&](std::string_view line, bool) {
            const std::string_view key = line.substr(0, line.find(':'));
            const std::vector<std::string_view> numbers = split(key, '_');
            const auto first = parseUnsigned(numbers.front());
            const auto last = parseUnsigned(numbers.back());
            if (key.size() == line.size() || !first || !last) {
                reader.report(ProblemKind::BadRecord);
                return;
            }
            const StringId text = m_builder.strings().intern(decodeText(line.substr(key.size() + 1)));
            (numbers.size() == 1 ? m_hashes[*first] : m_types[*first << 32 ^ *last]) = text;
        });
    }
}

StringId ProfHost::hashed(std::uint64_t hash)
{
    StringId& text = m_hashes[hash];
    return text = text != StringId::None || hash == 0 ? text : m_builder.strings().intern(std::to_string(hash));
}

StringId ProfHost::typeWord(std::uint64_t level, std::uint64_t type) const
{
    const auto found = m_types.find(level << 32 ^ type);
    return found == m_types.end() ? StringId::None : found->second;
}

void ProfHost::readCalls(const Path& host)
{
    struct Call {
        std::uint64_t end;
        StringId title;
        std::optional<StringId> launched;
    };
    StringPool& strings = m_builder.strings();
    NumberMap<StringId> titles;
    std::vector<Stamped<Call>> calls;
    forEachRecord("api_event.data", 40, [&](Record record) {
        // With no end, it is an event and no call.
        if (record.u64(24) == std::numeric_limits<std::uint64_t>::max())
            return;
        const std::uint16_t level = record.u16(2);
        const std::string_view type = strings[typeWord(level, record.u32(4))];
        StringId& title = titles[std::uint64_t{level} << 32 | record.u32(4)];
        if (title == StringId::None)
            title = strings.intern(cannCallName(level, type.empty() ? std::to_string(record.u32(4)) : type));
        const bool isLaunch = level == nodeLevel && type == "launch";
        calls.push_back(
            {record.u32(8),
             record.u64(16),
             {record.u64(24), title, isLaunch ? std::optional(hashed(record.u64(32))) : std::nullopt}});
    });
    std::ranges::stable_sort(
        calls, {}, [](const Stamped<Call>& call) { return std::pair(call.place(), ~call.value.end); });

    const std::optional<AnchoredClock> clock = hostClockOf(host);
    std::vector<Track>& tracks = m_builder.capture().tracks;
    std::optional<std::uint32_t> drawnThread;
    for (const auto& [thread, time, call] : calls) {
        SliceRef slice;
        // A call that was under way when collection began has no start.
        if (const auto range = clock && time != 0 ? clock->range(time, call.end) : std::nullopt) {
            if (std::exchange(drawnThread, thread) != thread)
                tracks.push_back({"CANN", laneName(LaneKind::Thread, thread)});
            slice = {static_cast<std::uint32_t>(tracks.size() - 1),
                     tracks.back().slices.append(range->start, range->length(), call.title)};
        }
        if (call.launched)
            m_launches.push_back({thread, time, {call.end, *call.launched, slice}});
    }
}

void ProfHost::readNodes()
{
    forEachRecord("compact.node_basic_info", 64, [&](Record record) {
        m_nodes.push_back({record.u32(8),
                           record.u64(16),
                           {hashed(record.u64(24)), hashed(record.u64(36)), unitOfNode(record.u32(32))}});
    });
    sortByPlace(m_nodes);

    // An op with more than five tensors has several records.
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::array<TensorListBuilder, 2>> byLaunch;
    forEachRecord("additional.tensor_info", 256, [&](Record record) {
        const auto launch = std::ranges::upper_bound(m_launches, std::pair(record.u32(8), record.u64(16)), {},
                                                     &Stamped<LaunchRecord>::place);
        if (launch == m_launches.begin() || launch[-1].thread != record.u32(8) ||
            launch[-1].value.end < record.u64(16))
            return;
        for (std::size_t tensor = 0; tensor < std::min(record.u32(32), 5U); ++tensor)
            addTensorOfRecord(record, 36 + tensor * 44, byLaunch[launch[-1].place()]);
    });
    for (const auto& [place, sides] : byLaunch)
        m_tensors.push_back({place.first,
                             place.second,
                             {sides[0].intern(m_builder.strings()), sides[1].intern(m_builder.strings())}});
}

std::optional<QueuedTask> ProfHost::task(int device, TaskKey key, std::size_t run)
{
    const auto records = m_tracked.find(trackedKey(device, key));
    if (records == m_tracked.end())
        return std::nullopt;
    const Stamped<TrackRecord>& record = records->second[std::min(run, records->second.size() - 1)];
    QueuedTask task{record.value.kind};
    const std::string_view kind = m_builder.strings()[task.kind];
    const std::optional<Unit> unit = kind.starts_with("KERNEL_") ? spelledUnit(kind) : std::nullopt;
    if (!unit)
        return task;
    task.op = {.name = record.value.kernel, .unit = *unit};
    const auto after = std::ranges::upper_bound(m_launches, record.place(), {}, &Stamped<LaunchRecord>::place);
    if (after == m_launches.begin() || after[-1].thread != record.thread || after[-1].value.end < record.time)
        return task;
    const auto& [thread, begin, launch] = after[-1];
    task.launch = launch.slice;
    if (launch.name != StringId::None)
        task.op.name = launch.name;
    if (const NodeRecord* node = firstWithin(m_nodes, thread, begin, launch.end))
        task.op = {.name = node->name, .type = node->type, .unit = node->unit};
    if (const auto* tensors = firstWithin(m_tensors, thread, begin, begin))
        std::tie(task.op.inputs, task.op.outputs) = *tensors;
    return task;
}

} // namespace npuscope
