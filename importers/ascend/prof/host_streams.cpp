#include "ascend/prof/host_streams.h"

#include "base/strings.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {

HostStreams::HostStreams(const Path& prof, CaptureBuilder& builder)
    : m_builder(builder), m_data(listFolder(prof / "host" / "data")), m_clock(hostClockOf(prof / "host"))
{
    readDictionaries();
}

void HostStreams::forEachRecord(std::string_view stream, std::size_t size,
                                const std::function<void(Record)>& visit)
{
    for (const JobStream& each : findProfStreams(m_data, stream))
        StreamReader(each, m_builder).forEachRecord(size, visit, [](Record record) {
            return record.u16(0) == 0x5A5A;
        });
}

void HostStreams::readDictionaries()
{
    for (const JobStream& stream : findProfStreams(m_data, "_dic.")) {
        StreamReader reader(stream, m_builder);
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
            if (numbers.size() == 1)
                m_hashes[*first] = text;
            else
                m_types[*first << 32 ^ *last] = text;
        });
    }
}

StringId HostStreams::hashed(std::uint64_t hash)
{
    StringId& text = m_hashes[hash];
    if (text == StringId::None && hash != 0)
        text = m_builder.strings().intern(std::to_string(hash));
    return text;
}

StringId HostStreams::typeWord(std::uint64_t level, std::uint64_t type) const
{
    const auto found = m_types.find(level << 32 ^ type);
    return found == m_types.end() ? StringId::None : found->second;
}

void HostStreams::forEachSizedRecord(std::string_view stream, const std::function<void(Record)>& visit)
{
    constexpr std::size_t headBytes = 24;
    for (const JobStream& each : findProfStreams(m_data, stream))
        StreamReader(each, m_builder)
            .forEachSizedRecord(headBytes, [](Record head) { return head.u32(12); }, visit);
}

} // namespace npuscope
