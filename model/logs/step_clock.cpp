#include "logs/step_clock.h"

#include "base/strings.h"
#include "logs/log_names.h"

#include <numeric>
#include <tuple>

namespace npuscope {

namespace {

struct Moves {
    std::size_t up = 0;
    std::size_t down = 0;
};

Moves movesOf(std::span<const double> values)
{
    Moves moves;
    for (std::size_t row = 1; row < values.size(); ++row) {
        if (values[row] > values[row - 1])
            ++moves.up;
        else if (values[row] < values[row - 1])
            ++moves.down;
    }
    return moves;
}

/// Returns the first row of each count. Other ranks repeat a count, perhaps a few lines late.
std::vector<std::size_t> leadingRows(std::span<const double> counts)
{
    constexpr std::size_t mostLag = 2;
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < counts.size(); ++row) {
        const auto recent = std::span(rows).last(std::min(rows.size(), mostLag));
        if (std::ranges::none_of(recent, [&](std::size_t seen) { return counts[seen] == counts[row]; }))
            rows.push_back(row);
    }
    return rows;
}

LineCounter counterIn(const LineSeries& kind, const SeriesColumn& column)
{
    const auto isWhole = [](double value) {
        return value >= 0 && value < 1 << 30 && value == std::floor(value);
    };
    if (column.form > NumberForm::Fraction || !std::ranges::all_of(column.values, isWhole) ||
        hasLogWord(LogWord::NoCounter, column.name))
        return {};
    const std::vector<std::size_t> rows = leadingRows(column.values);
    std::vector<std::int64_t> rises;
    for (std::size_t at = 1; at < rows.size(); ++at) {
        if (const double rise = column.values[rows[at]] - column.values[rows[at - 1]]; rise > 0)
            rises.push_back(std::llround(rise));
    }
    if (rises.empty() || rises.size() * 3 < (rows.size() - 1) * 2)
        return {};
    LineCounter counter{{&kind, &column}, Counting::Nothing, medianOf(rises)};
    const bool isOnEachLine = rises.size() * 3 >= (column.values.size() - 1) * 2;
    if (hasLogWord(LogWord::Epoch, column.name))
        counter.counts = isOnEachLine ? Counting::Epochs : Counting::Nothing;
    else if (hasLogWord(LogWord::Counter, column.name))
        counter.counts = Counting::Steps;
    else if (hasLogWord(LogWord::BatchCounter, column.name))
        counter.counts = Counting::Batches;
    else if (column.form == NumberForm::Fraction ||
             (column.name.empty() && counter.rise == 1 && rises.size() > 9))
        counter.counts = Counting::Unnamed;
    return counter;
}

struct ClockScale {
    double unit = 1;
    double tick = 1;

    /// Returns the time between two values in whole ticks, which undoes the rounding of large doubles.
    double between(double from, double to) const
    {
        const double time = (to - from) * unit;
        return tick > 100 && tick < 60e9 ? std::round(time / tick) * tick : time;
    }
};

ClockScale scaleOfClock(const SeriesColumn& column)
{
    // A number this large with no unit is milliseconds since 1970.
    const double unit = unitOf(column).value_or(column.values.front() > 1e12 ? 1e6 : 1e9);
    return {unit, column.resolution * unit};
}

/// One reading of a clock and its counter.
struct Tick {
    double time = 0;
    double count = 0;
    std::uint32_t line = 0;
    /// When the next step began. That is later than `time` if other work was logged under the same count.
    double resumed = 0;
};

std::vector<Tick> ticksOf(const PrintedSeries& printed, const StepClock& clock)
{
    const LineSeries& kind = *clock.clock.kind;
    std::vector<double> counts(kind.lines.size());
    if (clock.counter)
        counts = clock.counter.column->values;
    else
        std::iota(counts.begin(), counts.end(), 0.0);
    std::vector<Tick> ticks;
    const std::vector<double>& times = clock.clock.column->values;
    const std::vector<std::size_t> rows = leadingRows(counts);
    // Where few counts are repeated, the repeats are not of other ranks, but of a step that was done again.
    const bool isOneProcess = rows.size() * 10 > counts.size() * 9;
    for (const std::size_t row : rows) {
        const bool isRepeated = isOneProcess && row + 1 < counts.size() && counts[row + 1] == counts[row];
        ticks.push_back({times[row], counts[row], kind.lines[row], times[isRepeated ? row + 1 : row]});
    }
    for (const LineSeries& other : printed.kinds) {
        const auto stamps = std::ranges::find(other.columns, NumberForm::Stamp, &SeriesColumn::form);
        if (clock.clock.column->form != NumberForm::Stamp || stamps == other.columns.end() ||
            other.lines.size() * 2 > ticks.size() || !hasLogWord(LogWord::Pause, other.sample))
            continue;
        const LineCounter counter = counterOf(other);
        for (std::size_t row = 0; counter.counts == Counting::Steps && row < other.lines.size(); ++row) {
            const auto next = std::ranges::upper_bound(ticks, other.lines[row], {}, &Tick::line);
            if (next != ticks.begin() && std::prev(next)->count == counter.column->values[row])
                std::prev(next)->resumed = std::max(std::prev(next)->resumed, stamps->values[row]);
        }
    }
    return ticks;
}

/// A sample takes as many ticks as it needs to last `leastTime`.
std::vector<RawStep> stepsByClock(std::span<const Tick> ticks, ClockScale scale, double leastTime)
{
    std::vector<double> gaps;
    for (std::size_t at = 1; at < ticks.size(); ++at) {
        if (const double gap = scale.between(ticks[at - 1].resumed, ticks[at].time);
            gap >= 0 && ticks[at].count > ticks[at - 1].count)
            gaps.push_back(gap);
    }
    const double usualGap = gaps.empty() ? 0 : medianOf(gaps);
    std::vector<RawStep> steps;
    double time = 0;
    double count = 0;
    for (std::size_t at = 1; at < ticks.size(); ++at) {
        const double gap = scale.between(ticks[at - 1].resumed, ticks[at].time);
        const double rise = ticks[at].count - ticks[at - 1].count;
        const bool isBreak = rise <= 0 || !(gap >= 0 && gap < static_cast<double>(longestDuration));
        // A pause is a sample of its own, so that a coarse clock does not spread it over the steps before.
        const bool isPause = gap > 3 * (usualGap + scale.tick);
        time = isPause ? gap : time + gap;
        count = isPause ? rise : count + rise;
        if (!isBreak && (time >= leastTime || isPause))
            steps.push_back({.value = time / count,
                             .line = ticks[at].line,
                             .step = static_cast<std::int32_t>(ticks[at].count),
                             .notable = isPause});
        if (isBreak || isPause || time >= leastTime)
            time = count = 0;
    }
    // Where pauses are this many, the clock is too coarse for the steps between them.
    if (usualGap < leastTime && std::ranges::count(steps, true, &RawStep::notable) * 3 > std::ssize(steps))
        std::erase_if(steps, [](const RawStep& step) { return step.notable; });
    return steps;
}

bool countsTrainingSteps(const StepClock& clock)
{
    const std::string& sample = clock.clock.kind->sample;
    if (clock.counter.counts == Counting::Steps)
        return true;
    if (clock.counter.counts < Counting::Unnamed || !hasLogWord(LogWord::Training, sample))
        return false;
    if (clock.counter.counts == Counting::Batches)
        return true;
    // A counter with no name is of steps if it follows the epoch, or if it rises by one too quickly for epochs.
    constexpr Nanos quickestEpoch = 2'000'000'000;
    return !hasLogWord(LogWord::CountsSamples, sample) &&
           (containsNoCase(sample.substr(0, clock.counter.column->from), "epoch") ||
            (clock.counter.rise == 1 && clock.median < quickestEpoch));
}

/// Stamps rank before elapsed times, whose unit may be a guess, unless they are too coarse.
auto rankOfClock(const StepClock& clock)
{
    return std::tuple(clock.countsSteps, printsLoss(*clock.clock.kind), clock.clock.kind->lines.size(),
                      clock.coarseness < 0.06, !clock.assumesSeconds, clock.steps.size());
}

} // namespace

bool printsLoss(const LineSeries& kind)
{
    return std::ranges::any_of(
        kind.columns, [](const SeriesColumn& column) { return hasLogWord(LogWord::Loss, column.name); });
}

bool mayBeOfTraining(const LineSeries& kind)
{
    // A training line may end in validation figures, but does not start with them.
    const auto loss = std::ranges::find_if(
        kind.columns, [](const SeriesColumn& column) { return hasLogWord(LogWord::Loss, column.name); });
    const std::string_view start =
        std::string_view(kind.sample).substr(0, loss == kind.columns.end() ? std::string::npos : loss->from);
    if (!hasLogWord(LogWord::OtherWork, start))
        return true;
    const std::size_t word = lowered(start).rfind("train");
    return word != std::string::npos && !hasLogWord(LogWord::OtherWork, start.substr(word)) &&
           loss != kind.columns.end();
}

LineCounter counterOf(const LineSeries& kind)
{
    LineCounter best;
    for (const SeriesColumn& column : kind.columns) {
        if (const LineCounter counter = counterIn(kind, column); counter.counts > best.counts)
            best = counter;
    }
    return best;
}

bool risesLikeClock(const SeriesColumn& column)
{
    const std::vector<double>& values = column.values;
    const Moves moves = movesOf(values);
    // Ranks print their stamps a little out of order.
    if (column.form >= NumberForm::Dial)
        return moves.up > moves.down || (moves.up > 0 && column.form == NumberForm::Stamp);
    if (moves.up < 2 || moves.down * 4 > moves.up || hasLogWord(LogWord::OtherTime, column.name))
        return false;
    const bool isTime = column.form == NumberForm::Time || hasLogWord(LogWord::AnyTime, column.name);
    const bool isOfStep = hasLogWord(LogWord::StepTime, column.name);
    const bool isTotal = hasLogWord(LogWord::SinceStart, column.name);
    if (isTotal && !isOfStep && (isTime || values.front() > 1e9))
        return moves.down * 10 <= moves.up;
    // A step time may creep upwards too, but not on every line and not this far. "Total step time" can be
    // either.
    return isTime && (!isOfStep || (isTotal && !containsNoCase(column.name, "per"))) && moves.up >= 4 &&
           moves.up * 10 >= (values.size() - 1) * 9 &&
           (values.back() > values.front() * 1.2 || values.front() > 1e9);
}

std::optional<double> unitOf(const SeriesColumn& column)
{
    if (column.form >= NumberForm::Time)
        return 1;
    for (const auto& [word, nanos] :
         {std::pair(LogWord::Milliseconds, 1e6), {LogWord::Microseconds, 1e3}, {LogWord::Seconds, 1e9}}) {
        if (hasLogWord(word, column.name))
            return nanos;
    }
    return std::nullopt;
}

std::optional<StepClock> stepClockOf(const PrintedSeries& printed, SeriesRef clock)
{
    const SeriesColumn& column = *clock.column;
    if (!risesLikeClock(column))
        return std::nullopt;
    StepClock result{clock, counterOf(*clock.kind)};
    const ClockScale scale = scaleOfClock(column);
    const std::vector<Tick> ticks = ticksOf(printed, result);
    for (const double length : {25.0, 10.0, 4.0}) {
        result.steps = stepsByClock(ticks, scale, length * scale.tick);
        result.coarseness = 1 / length;
        if (result.steps.size() > 2)
            break;
    }
    if (result.steps.empty())
        return std::nullopt;
    std::vector<Nanos> times;
    times.reserve(result.steps.size());
    for (const RawStep& step : result.steps)
        times.push_back(std::llround(step.value));
    result.median = medianOf(times);
    const auto even = std::ranges::count_if(
        times, [&](Nanos time) { return time / 3 <= result.median && time >= result.median / 3; });
    if (result.median == 0 || even * 2 <= std::ssize(times))
        return std::nullopt;
    result.assumesSeconds = !unitOf(column) && column.values.front() < 1e9;
    result.countsSteps = countsTrainingSteps(result);
    return result;
}

std::optional<StepClock> findStepClock(const PrintedSeries& printed, bool ofEpochs)
{
    std::optional<StepClock> best;
    for (const LineSeries& kind : printed.kinds) {
        const Counting counts = counterOf(kind).counts;
        if (counts == Counting::Nothing || (counts == Counting::Epochs) != ofEpochs || !mayBeOfTraining(kind) ||
            (counts == Counting::Unnamed && !hasLogWord(LogWord::Training, kind.sample)))
            continue;
        for (const SeriesColumn& column : kind.columns) {
            std::optional<StepClock> clock = stepClockOf(printed, {&kind, &column});
            if (clock && (!best || rankOfClock(*clock) > rankOfClock(*best)))
                best = std::move(clock);
        }
    }
    return best;
}

std::vector<LogStall> findStalls(const PrintedSeries& printed, const StepClock& clock, Nanos least)
{
    if (printed.isThinned)
        return {};
    const std::vector<Tick> ticks = ticksOf(printed, clock);
    const ClockScale scale = scaleOfClock(*clock.clock.column);
    std::vector<LogStall> stalls;
    std::vector<double> steps;
    // The first steps compile.
    constexpr std::size_t warmupRows = 3;
    for (std::size_t row = warmupRows; row < ticks.size(); ++row) {
        const double usual = (ticks[row].count - ticks[row - 1].count) * static_cast<double>(clock.median);
        const double lost = scale.between(ticks[row - 1].time, ticks[row].time) - usual;
        // Training's own lines may have such a word, as in "loader: 0.01".
        const auto pause = std::ranges::upper_bound(printed.pauseLines, ticks[row - 1].line);
        const bool isExplained = pause != printed.pauseLines.end() && *pause < ticks[row].line;
        if (usual > 0 && lost >= std::max(static_cast<double>(least), usual) &&
            lost < static_cast<double>(longestDuration) && !isExplained) {
            stalls.push_back({ticks[row - 1].line, ticks[row].line, std::llround(lost)});
            steps.push_back(ticks[row].count);
        }
    }
    // What comes every so many steps is evaluation or a checkpoint that prints nothing.
    if (steps.size() > 2 && steps[1] - steps[0] == steps[2] - steps[1])
        stalls.clear();
    return stalls;
}

} // namespace npuscope
