#pragma once

#include "logs/cues.h"
#include "logs/line_reader.h"

#include <span>
#include <vector>

namespace npuscope {

struct CuedLine {
    TextLine line;
    Cues cues;
    /// Cleared for a line that is empty, an echo or a monitor's.
    bool isOfLog = true;
};

/// Some hundred lines that stay valid while other threads read on.
class LineBlock {
public:
    /// Replaces the lines with the next of `reader`; false if there are none.
    bool fill(LineReader& reader);
    /// Once after each `fill`.
    std::span<CuedLine> findCues();

private:
    std::string m_text;
    std::vector<TextLine> m_lines;
    std::vector<CuedLine> m_cued;
};

} // namespace npuscope
