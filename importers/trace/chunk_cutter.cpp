#include "trace/chunk_cutter.h"

#include "base/strings.h"

namespace npuscope {
namespace {

constexpr std::string_view jsonSpace = " \t\r\n";

/// The position after the bracket that opens the events. It is found by search, not by parsing, so that
/// broken metadata before it costs no events.
std::optional<std::size_t> findEventArray(std::string_view text)
{
    const std::size_t first = text.find_first_not_of(jsonSpace);
    if (first != std::string_view::npos && text[first] == '[')
        return first + 1;
    constexpr std::string_view key = "\"traceEvents\"";
    for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
        const std::size_t value = text.find_first_not_of(": \t\r\n", at + key.size());
        if (value != std::string_view::npos && text[value] == '[')
            return value + 1;
    }
    return std::nullopt;
}

/// Whether the brace at `at` is that of a `}` `,` `{`.
bool followsObject(std::string_view text, std::size_t at)
{
    const std::size_t comma = text.substr(0, at).find_last_not_of(jsonSpace);
    if (comma == std::string_view::npos || text[comma] != ',')
        return false;
    const std::size_t close = text.substr(0, comma).find_last_not_of(jsonSpace);
    return close != std::string_view::npos && text[close] == '}';
}

} // namespace

std::size_t firstEventStart(std::string_view text)
{
    for (std::size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
        if (followsObject(text, at))
            return at;
    }
    return text.size();
}

std::size_t lastEventStart(std::string_view text)
{
    for (std::size_t at = text.rfind('{'); at != std::string_view::npos && at > 0;
         at = text.rfind('{', at - 1)) {
        if (followsObject(text, at))
            return at;
    }
    return 0;
}

ChunkCutter::ChunkCutter(const Path& path, SourcePtr text, std::size_t chunkBytes)
    : m_source(std::move(text)), m_chunkBytes(chunkBytes)
{
    std::optional<std::size_t> start;
    while (!start && m_more && m_head.size() < largestEvent) {
        m_more = m_source->append(m_head, std::max(m_head.size(), std::min<std::size_t>(chunkBytes, 4096)));
        start = findEventArray(m_head);
    }
    if (!start && m_more)
        throw InputError("error.head-too-large", path, asBytes(largestEvent));
    if (!start)
        throw InputError(trimmed(m_head).empty() ? "error.empty" : "error.no-events", path);
    m_carry = m_head.substr(*start);
    m_head.resize(*start);
    m_offset = *start;
}

bool ChunkCutter::next(Chunk& chunk)
{
    if (m_done)
        return false;
    const auto makeRoom = [&](std::size_t size) {
        chunk.buffer.resize(std::max(chunk.buffer.size(), size + StrictParser::margin));
    };
    makeRoom(m_carry.size());
    chunk.size = m_carry.size();
    std::ranges::copy(m_carry, chunk.bytes().begin());

    std::size_t cut = 0;
    while (cut == 0 && m_more && chunk.size < largestEvent) {
        const std::size_t wanted = std::max(m_chunkBytes, chunk.size);
        makeRoom(chunk.size + wanted);
        const std::size_t count = m_source->read({chunk.bytes().data() + chunk.size, wanted});
        chunk.size += count;
        m_more = count == wanted;
        cut = lastEventStart(chunk.text());
    }
    m_done = chunk.isLast = cut == 0 && !m_more;
    if (cut == 0)
        cut = chunk.size;
    m_carry = chunk.text().substr(cut);
    chunk.size = cut;
    chunk.offset = m_offset;
    m_offset += cut;
    return true;
}

} // namespace npuscope
