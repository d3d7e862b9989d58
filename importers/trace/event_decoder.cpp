#include "trace/event_decoder.h"

#include "base/strings.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {
namespace {

std::string cleanJsonText(std::string_view raw)
{
    return decodeText(unescapeJson(raw));
}

std::string_view argument(std::span<const JsonMember> args, std::string_view key)
{
    const auto found = std::ranges::find(args, key, &JsonMember::key);
    return found == args.end() ? std::string_view() : unquoted(found->value);
}

/// Zero for a value that is absent, negative or too large, which is how producers spell "none".
template <class T>
T plusOne(std::string_view text)
{
    const std::optional<std::uint64_t> value = parseUnsigned(text);
    return value && *value < std::numeric_limits<T>::max() ? static_cast<T>(*value + 1) : 0;
}

} // namespace

EventDecoder::EventDecoder(StringPool& strings)
    : m_pids(strings, cleanJsonText), m_tids(strings, cleanJsonText), m_names(strings, cleanJsonText),
      m_categories(strings, cleanJsonText), m_details(strings, cleanJsonText), m_series(strings, cleanJsonText)
{
}

void EventDecoder::begin(EventBatch& batch)
{
    m_batch = &batch;
    batch.clear();
    m_packer.clear();
}

void EventDecoder::end()
{
    m_batch->args = m_packer.pack();
}

LaneKey EventDecoder::laneOf(const EventFields& fields)
{
    return {m_pids(unquoted(fields.pid)), m_tids(unquoted(fields.tid))};
}

void EventDecoder::add(const EventFields& fields, std::span<const JsonMember> args, std::uint64_t offset)
{
    if (fields.phase.size() != 3)
        return;
    ++m_batch->events;
    const char phase = fields.phase[1];
    if (phase == 'M') {
        addMetadata(fields, args);
        return;
    }
    if (std::string_view("XCsfiIBE").find(phase) == std::string_view::npos)
        return;
    const std::optional<Nanos> time = parseMicros(trimmed(unquoted(fields.time)));
    if (!time) {
        fault(ProblemKind::BadTimestamp, offset);
    } else if (phase == 'X') {
        Nanos duration = parseMicros(trimmed(unquoted(fields.duration))).value_or(-1);
        if (duration < 0 || duration > longestDuration) {
            duration = -1;
            fault(ProblemKind::Unfinished, offset);
        }
        addSlice('X', fields, args, *time, duration);
    } else if (phase == 'C') {
        addSamples(fields, args, *time);
    } else if (phase == 's' || phase == 'f') {
        addFlowEnd(fields, phase == 's', *time);
    } else if (phase == 'B' || phase == 'E') {
        addSlice(phase, fields, args, *time, 0);
    } else if (fields.name == "\"[memory]\"") {
        addMemory(fields, args, *time);
    } else {
        addSlice('X', fields, args, *time, 0);
    }
}

void EventDecoder::addSlice(char phase, const EventFields& fields, std::span<const JsonMember> args,
                            Nanos start, Nanos duration)
{
    EventBatch::Slice slice{.lane = laneOf(fields),
                            .phase = phase,
                            .args = args.empty() ? 0 : m_packer.add(fields.args),
                            .start = start,
                            .duration = duration,
                            .name = m_names(unquoted(fields.name)),
                            .category = m_categories(unquoted(fields.category))};
    for (const auto& [key, raw] : args) {
        if (key == "Task Type" || key == "Input Dims" || key == "input_shapes" ||
            (key == "name" && fields.category == "\"Op\"")) {
            slice.detail = m_details(unquoted(raw));
        } else if (key == "correlation" || key == "connection_id" || key == "correlation_id" ||
                   key == "correlation id") {
            slice.link = plusOne<std::uint64_t>(unquoted(raw));
        } else if (key == "device") {
            slice.place.device = plusOne<std::int32_t>(unquoted(raw));
        } else if (key == "stream") {
            slice.place.stream = plusOne<std::uint32_t>(unquoted(raw));
        } else if (key == "annotation" || key == "tf_op") {
            // "scope/node:Type#key=value#": the values differ in every step.
            slice.detail = m_details(unquoted(raw).substr(0, unquoted(raw).find('#')));
        } else if ((key == "step_num" || key == "Iteration ID") && phase == 'X' && duration >= 0) {
            if (const auto number = parseInteger(unquoted(raw)))
                m_batch->stepMarks.push_back(
                    {slice.lane, {0, slice.category, *number, {start, start + duration}}});
        }
    }
    m_batch->slices.push_back(slice);
}

void EventDecoder::addSamples(const EventFields& fields, std::span<const JsonMember> args, Nanos time)
{
    // Ascend tells its accelerators apart by an argument that is no value.
    constexpr std::string_view instanceKey = "acc_id";
    EventBatch::Sample sample{
        .pid = m_pids(unquoted(fields.pid)),
        .name = m_names(unquoted(fields.name)),
        .instance = m_details(fields.id.empty() ? argument(args, instanceKey) : unquoted(fields.id)),
        .time = time};
    for (const auto& [key, raw] : args) {
        if (const auto value = key == instanceKey ? std::nullopt : parseReal(unquoted(raw))) {
            sample.series = m_series(key);
            sample.value = *value;
            m_batch->samples.push_back(sample);
        }
    }
}

void EventDecoder::addMetadata(const EventFields& fields, std::span<const JsonMember> args)
{
    using Kind = EventBatch::Metadata::Kind;
    const std::string_view name = unquoted(fields.name);
    const auto add = [&](Kind kind, std::string_view key) {
        m_batch->metadata.push_back({laneOf(fields), kind, cleanJsonText(trimmed(argument(args, key)))});
    };
    if (name == "process_name")
        add(Kind::ProcessName, "name");
    else if (name == "process_labels")
        add(Kind::ProcessLabels, "labels");
    else if (name == "thread_name")
        add(Kind::ThreadName, "name");
}

void EventDecoder::addMemory(const EventFields& fields, std::span<const JsonMember> args, Nanos time)
{
    const std::string_view type = argument(args, "Device Type");
    const bool cudaOrHip = type == "1" || type == "6";
    const std::optional<int> paddleDevice = parseIndex(digitsAfter(argument(args, "place"), "(gpu:"));
    if (!cudaOrHip && !paddleDevice)
        return;
    const auto either = [&](std::string_view kineto, std::string_view paddle) {
        return argument(args, paddleDevice ? paddle : kineto);
    };
    m_batch->memory.push_back(
        {laneOf(fields),
         {.time = time,
          .device = paddleDevice.value_or(parseIndex(argument(args, "Device Id")).value_or(0)),
          .address = parseUnsigned(either("Addr", "addr")).value_or(0),
          .change = parseScaled(either("Bytes", "increase_bytes"), 0).value_or(0),
          .allocated = parseScaled(either("Total Allocated", "current_allocated"), 0),
          .reserved = parseScaled(either("Total Reserved", "current_reserved"), 0)}});
}

void EventDecoder::addFlowEnd(const EventFields& fields, bool isStart, Nanos time)
{
    // Ids that are no number, or too large a one, are hashed and told from the others by the top bit.
    constexpr std::uint64_t asText = std::uint64_t{1} << 63;
    const std::string_view text = unquoted(fields.id);
    const std::optional<std::int64_t> number = text.size() < 20 ? parseInteger(text) : std::nullopt;
    const std::uint64_t id = number >= 0 ? *number : asText | std::hash<std::string_view>()(text);
    m_batch->flowEnds.push_back(
        {laneOf(fields),
         {.id = id, .time = time, .category = m_categories(unquoted(fields.category)), .isStart = isStart}});
}

} // namespace npuscope
