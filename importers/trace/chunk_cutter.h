#pragma once

#include "io/byte_source.h"
#include "trace/strict_parser.h"

namespace npuscope {

/// The most that one event, or the text before the events, may take.
inline constexpr std::size_t largestEvent = std::size_t{64} << 20;

/// A stretch of the event array, with the margin that `StrictParser` needs. Its buffer is reused.
struct Chunk {
    std::vector<char> buffer;
    std::size_t size = 0;
    std::uint64_t offset = 0;
    bool isLast = false;

    std::span<char> bytes() { return {buffer.data(), size}; }
    std::string_view text() const { return {buffer.data(), size}; }
};

/// The position of the brace in the first `}` `,` `{`; the end of the text if there is none.
std::size_t firstEventStart(std::string_view text);
/// The position of the brace in the last `}` `,` `{`; zero if there is none.
std::size_t lastEventStart(std::string_view text);

/// Cuts a trace into chunks that follow each other without a gap, each ending where an event seems to end.
/// That is a guess, which a list of objects or a string can fool: the parsers prove or refute it.
class ChunkCutter {
public:
    /// Reads up to the start of the event array. Throws `InputError` if there is none.
    ChunkCutter(const Path& path, SourcePtr text, std::size_t chunkBytes);

    /// The text before the array.
    const std::string& head() const { return m_head; }
    /// Fills `chunk` with the next one. Returns false after the last chunk, which may be empty.
    bool next(Chunk& chunk);
    const ByteSource& source() const { return *m_source; }

private:
    SourcePtr m_source;
    std::size_t m_chunkBytes;
    std::string m_head;
    /// The text that was read and lies after the last cut.
    std::string m_carry;
    std::uint64_t m_offset = 0;
    bool m_more = true;
    bool m_done = false;
};

} // namespace npuscope
