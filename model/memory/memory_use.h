#pragma once

#include "store/device.h"

namespace npuscope {

struct CounterPeak {
    Nanos time = 0;
    double value = 0;
};

/// The first of the counter's highest samples.
std::optional<CounterPeak> peakOf(const Counter& counter);
/// The value that holds at `time`; unknown before the first sample.
std::optional<double> valueAt(const Counter& counter, Nanos time);
/// The first moment of the range at which the counter is highest, but none before its first sample. It has a
/// sample.
Nanos highestMomentIn(const Counter& counter, TimeRange range);
/// The highest value in each of `count` equal bins, so that a thinned curve keeps its peaks. NaN where unknown.
std::vector<double> highestInBins(const Counter& counter, TimeRange range, int count);

} // namespace npuscope
