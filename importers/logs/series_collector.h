#pragma once

#include "logs/cues.h"
#include "logs/line_numbers.h"
#include "logs/line_reader.h"

#include <unordered_map>

namespace npuscope {

/// Sorts a log's lines into kinds by the names of their numbers, and keeps the numbers. Time and memory are
/// bounded: the longer the log, the fewer of its lines are looked at.
class SeriesCollector {
public:
    void add(const TextLine& line, const Cues& cues);
    PrintedSeries finish() &&;

private:
    bool isChosen(std::uint64_t line) const;
    LineSeries& kindOfLine(std::string_view text);
    void thinOut();

    /// The kinds of line, by a hash of the names of their numbers.
    std::unordered_map<std::uint64_t, LineSeries> m_kinds;
    std::vector<std::uint32_t> m_pauseLines;
    std::vector<LineNumber> m_numbers;
    std::optional<Nanos> m_firstStamp;
    /// The last line that had only words.
    std::string m_heading;
    /// One run of lines in two to this power is chosen.
    unsigned m_level = 0;
    /// The work done so far: one for each number of the chosen lines, and a few for each such line.
    std::size_t m_work = 0;
};

} // namespace npuscope
