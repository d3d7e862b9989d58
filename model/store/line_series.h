#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace npuscope {

enum class NumberForm : std::uint8_t {
    Plain,
    /// The 3 of "3/90".
    Fraction,
    /// Printed with a unit of time, or as "1m 24s". In nanoseconds.
    Time,
    /// "08:14:05": a time of day, or a length of time. In nanoseconds.
    Dial,
    /// With a date. In nanoseconds from the first such stamp of the log.
    Stamp,
};

/// The number at one place of a kind of line, through the log.
struct SeriesColumn {
    /// The words that it is printed with; may be empty.
    std::string name;
    NumberForm form = NumberForm::Plain;
    /// What the last printed digit stands for.
    double resolution = 1;
    /// Its bytes in `LineSeries::sample`.
    std::uint32_t from = 0;
    std::uint32_t length = 0;
    /// One for each of `LineSeries::lines`; may be NaN or infinite.
    std::vector<double> values;
};

/// The lines of a log that have the same names for their numbers.
struct LineSeries {
    /// The first of them.
    std::string sample;
    /// Of a very long log, an even choice.
    std::vector<std::uint32_t> lines;
    std::vector<SeriesColumn> columns;
};

/// Every number that a log prints again and again, whatever it means.
struct PrintedSeries {
    /// The most frequent first.
    std::vector<LineSeries> kinds;
    bool isThinned = false;
    /// The lines that tell of evaluation, checkpoints or other work that holds training up.
    std::vector<std::uint32_t> pauseLines;
};

} // namespace npuscope
