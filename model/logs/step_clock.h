#pragma once

#include "logs/log_series.h"
#include "store/raw_samples.h"

namespace npuscope {

/// What a rising number counts. A line's counter is the highest of its numbers.
enum class Counting : std::uint8_t { Nothing, Epochs, Unnamed, Batches, Steps };

struct LineCounter : SeriesRef {
    Counting counts = Counting::Nothing;
    /// How much it usually rises from one line to the next.
    std::int64_t rise = 1;
};

/// The step times that a clock and a counter give on one kind of line.
struct StepClock {
    SeriesRef clock;
    /// The counter may be null if the user chose the clock. A line is then a step.
    LineCounter counter;
    /// The values are nanoseconds. A coarse clock takes several lines for one sample.
    std::vector<RawStep> steps;
    Nanos median = 0;
    /// By how much of itself the median may be off, for the clock's resolution.
    double coarseness = 0;
    /// Whether the clock is a number with no unit, which is taken for seconds.
    bool assumesSeconds = false;
    /// Whether it is sure that the counter counts steps of training.
    bool countsSteps = false;
};

/// Whether these lines may be training's, and not those of evaluation, loading and the like.
bool mayBeOfTraining(const LineSeries& kind);
bool printsLoss(const LineSeries& kind);

/// The result is null if no column counts anything.
LineCounter counterOf(const LineSeries& kind);

/// Nanoseconds in one of the column's units, by its form or name.
std::optional<double> unitOf(const SeriesColumn& column);

bool risesLikeClock(const SeriesColumn& column);

/// Returns nothing unless `clock` keeps rising, at an even pace with its line's counter.
std::optional<StepClock> stepClockOf(const PrintedSeries& printed, SeriesRef clock);

/// Returns the clock of the lines that are most likely training's, among those that count epochs or the others.
std::optional<StepClock> findStepClock(const PrintedSeries& printed, bool ofEpochs = false);

/// A time in which no step ended, and which no line explains.
struct LogStall {
    std::uint64_t fromLine = 0;
    std::uint64_t toLine = 0;
    /// The time beyond what the steps between the two lines usually take.
    Nanos lost = 0;
};

/// Returns the stalls that last at least `least`, in the order of the log.
std::vector<LogStall> findStalls(const PrintedSeries& printed, const StepClock& clock, Nanos least);

} // namespace npuscope
