#include "ascend/job/job_ai_cpu.h"

#include "base/strings.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {
namespace {

/// Returns the value after `key` in a message of the form "key:value, ...".
std::string_view messageField(std::string_view message, std::string_view key)
{
    const std::size_t at = message.find(key);
    if (at == std::string_view::npos)
        return {};
    message.remove_prefix(at + key.size());
    return trimmed(message.substr(0, message.find(',')));
}

/// Each time is "<microseconds> <tick>", or microseconds alone.
std::optional<TimeRange> runTimes(std::string_view node, TickClock clock)
{
    std::string_view start = messageField(node, "Run start:");
    if (start.empty())
        start = messageField(node, "Run tart:"); // So spelled by the collector of 2020.
    const std::vector<std::string_view> from = split(start, ' ');
    const std::vector<std::string_view> to = split(messageField(node, "Run end:"), ' ');
    const std::size_t column = from.size() > 1 && to.size() > 1 ? 1 : 0;
    const auto first = parseUnsigned(from[column]);
    const auto last = parseUnsigned(to[column]);
    if (!first || !last)
        return std::nullopt;
    return (column == 1 ? clock : TickClock(1'000'000)).range(*first, *last);
}

std::optional<TimeRange> taskTimes(std::string_view taskEnd, TickClock clock)
{
    const auto first = parseUnsigned(digitsAfter(taskEnd, "tickBeforeRun="));
    const auto last = parseUnsigned(digitsAfter(taskEnd, "tickAfterRun="));
    if (!first || !last)
        return std::nullopt;
    return clock.range(*first, *last);
}

void readAiCpuText(StreamReader& reader, const Descriptors& descriptors, TickClock clock, StringPool& strings,
                   std::vector<AiCpuRecord>& records)
{
    std::string node;
    reader.forEachLine([&](std::string_view message, bool ended) {
        const bool closes = contains(message, "task end");
        const bool opens = !closes && contains(message, "Node:");
        const bool mayBeCut = !ended && (closes ? !contains(message, "totalTime") : opens || !node.empty());
        if (mayBeCut) {
            reader.report(ProblemKind::Truncated);
        } else if (closes) {
            const StringId name = strings.intern(decodeText(messageField(node, "Node:")));
            if (const auto range = node.empty() ? taskTimes(message, clock) : runTimes(node, clock))
                records.push_back({*range, name, name == StringId::None ? nullptr : descriptors.named(name)});
            else
                reader.report(ProblemKind::BadRecord);
        }
        node = opens ? message : "";
    });
}

void readAiCpuBinary(StreamReader& reader, const Descriptors& descriptors, TickClock clock,
                     std::vector<AiCpuRecord>& records)
{
    std::map<std::uint32_t, std::size_t> runs;
    const auto read = [&](Record record) {
        if (record.u16(2) != 60)
            return;
        const TaskKey key = TaskKey::of(record.u16(4), record.u16(6));
        const Descriptor* descriptor = descriptors.find(key, runs[key.hashed()]++);
        if (const auto range = clock.range(record.u64(16), record.u64(56)))
            records.push_back({*range, descriptor ? descriptor->name : StringId::None, descriptor});
        else
            reader.report(ProblemKind::BadTimestamp);
    };
    reader.forEachRecord(128, read, [](Record record) { return record.u16(0) == 0x5A5A; });
}

} // namespace

std::vector<AiCpuRecord> readAiCpuRecords(const JobFolder& job, const Descriptors& descriptors, TickClock clock,
                                          CaptureBuilder& builder)
{
    std::vector<AiCpuRecord> records;
    for (const JobStream* stream : job.ofKind(StreamKind::AiCpu)) {
        StreamReader reader(*stream, builder);
        if (reader.head().starts_with("\x5A\x5A"))
            readAiCpuBinary(reader, descriptors, clock, records);
        else
            readAiCpuText(reader, descriptors, clock, builder.strings(), records);
    }
    return records;
}

} // namespace npuscope
