#include "trace/chunk_cutter.h"

#include "base/strings.h"
#include "io/text_source.h"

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

/// The position of the brace in the last `}` `,` `{`; zero if there is none.
std::size_t lastEventStart(std::string_view text)
{
    for (std::size_t at = text.rfind('{'); at != std::string_view::npos && at > 0;
         at = text.rfind('{', at - 1)) {
        const std::size_t comma = text.find_last_not_of(jsonSpace, at - 1);
        if (comma == std::string_view::npos || comma == 0 || text[comma] != ',')
            continue;
        const std::size_t close = text.find_last_not_of(jsonSpace, comma - 1);
        if (close != std::string_view::npos && text[close] == '}')
            return at;
    }
    return 0;
}

} // namespace

ChunkCutter::ChunkCutter(const Path& path, Progress& progress, std::size_t chunkBytes)
    : m_source(openText(path, &progress)), m_chunkBytes(chunkBytes)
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
