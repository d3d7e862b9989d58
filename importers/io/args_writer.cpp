#include "io/args_writer.h"

#include "base/loose_json.h"

#include <fmt/format.h>

namespace npuscope {

void ArgsWriter::addKey(std::string_view key)
{
    m_entry += m_entry.empty() ? '{' : ',';
    appendJsonString(m_entry, key);
    m_entry += ':';
}

ArgsWriter& ArgsWriter::add(std::string_view key, std::string_view text)
{
    if (!text.empty()) {
        addKey(key);
        appendJsonString(m_entry, text);
    }
    return *this;
}

ArgsWriter& ArgsWriter::add(std::string_view key, std::optional<std::int64_t> number)
{
    if (number) {
        addKey(key);
        const fmt::format_int digits(*number);
        m_entry.append(digits.data(), digits.size());
    }
    return *this;
}

ArgsId ArgsWriter::take()
{
    if (m_entry.empty())
        return ArgsId::None;
    if (m_packer.pendingBytes() > std::size_t{256} << 10)
        flush();
    const ArgsId id = m_args.nextId(m_packer.add(m_entry += '}'));
    m_entry.clear();
    return id;
}

} // namespace npuscope
