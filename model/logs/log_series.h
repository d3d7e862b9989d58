#pragma once

#include "base/nanos.h"
#include "store/line_series.h"

#include <optional>

namespace npuscope {

/// One column of one kind of line.
struct SeriesRef {
    const LineSeries* kind = nullptr;
    const SeriesColumn* column = nullptr;

    explicit operator bool() const { return column != nullptr; }
    bool operator==(const SeriesRef&) const = default;
    bool isTime() const { return column->form >= NumberForm::Time; }
    bool changes() const;
    /// Returns the median of the column's finite values, or NaN if there are none.
    double median() const;
};

struct TitledSeries : SeriesRef {
    /// The column's name, made unique in the log.
    std::string title;
    /// This is false for stamps, counters and numbers that never change, such as a process id.
    bool isWorthCharting = false;
};

/// Lists every column, those of the most frequent lines first. The results point into `printed`.
std::vector<TitledSeries> listSeries(const PrintedSeries& printed);

/// What a serving engine reports every few seconds. Each may be missing.
struct ServingSeries {
    SeriesRef generatedTokens, promptTokens, running, waiting, cache;
    /// The median of the generated tokens a second while requests ran. An idle server has none.
    std::optional<double> busyMedian;
    std::size_t busyReports = 0;
};

/// Returns nothing unless the log reports the generated tokens a second.
std::optional<ServingSeries> findServingSeries(const PrintedSeries& printed);

/// A part of a step, as verl times them.
struct StepPartSeries {
    std::string name;
    /// The series is in seconds.
    SeriesRef series;
    Nanos median = 0;
};

/// Returns the parts, longest first.
std::vector<StepPartSeries> findStepParts(const PrintedSeries& printed);

} // namespace npuscope
