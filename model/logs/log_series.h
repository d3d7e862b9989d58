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
    /// Of its finite values; NaN if there are none.
    double median() const;
};

struct TitledSeries : SeriesRef {
    /// Its name, made unique in the log.
    std::string title;
    /// False for stamps, counters and numbers that never change, such as a process id.
    bool isWorthCharting = false;
};

/// Every column, of the most frequent lines first. They point into `printed`.
std::vector<TitledSeries> listSeries(const PrintedSeries& printed);

/// What a serving engine reports every few seconds. Each may be missing.
struct ServingSeries {
    SeriesRef generatedTokens, promptTokens, running, waiting, cache;
    /// Of the generated tokens a second, while requests ran; nothing for an idle server.
    std::optional<double> busyMedian;
    std::size_t busyReports = 0;
};

/// Nothing unless the log has its generated tokens a second.
std::optional<ServingSeries> findServingSeries(const PrintedSeries& printed);

/// A part of a step, as verl times them.
struct StepPartSeries {
    std::string name;
    /// In seconds.
    SeriesRef series;
    Nanos median = 0;
};

/// Longest first.
std::vector<StepPartSeries> findStepParts(const PrintedSeries& printed);

} // namespace npuscope
