#include "logs/line_block.h"

namespace npuscope {

bool LineBlock::fill(LineReader& reader)
{
    constexpr std::size_t blockBytes = std::size_t{256} << 10;
    constexpr std::size_t blockLines = 4096;
    m_text.clear();
    m_lines.clear();
    // The text must not move under the lines that point into it.
    m_text.reserve(blockBytes + LineReader::longestLine);
    for (TextLine line; m_text.size() < blockBytes && m_lines.size() < blockLines && reader.next(line);) {
        const std::size_t start = m_text.size();
        m_text.append(line.text.substr(0, LineReader::longestLine));
        m_lines.push_back({std::string_view(m_text).substr(start), line.number, line.offset});
    }
    return !m_lines.empty();
}

std::span<CuedLine> LineBlock::findCues()
{
    m_cued.clear();
    for (const TextLine& line : m_lines)
        m_cued.push_back({line, Cues(line.text)});
    return m_cued;
}

} // namespace npuscope
