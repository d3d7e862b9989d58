#include "logs/step_candidates.h"

#include "base/strings.h"
#include "logs/step_clock.h"

#include <ranges>

namespace npuscope {

namespace {

constexpr double nanosInSecond = 1e9;

/// What the name of a number says of it. The names that say most come last.
enum class Naming : std::uint8_t { NoTime, SomeTime, BareTime, EpochTime, StepRate, MeanStepTime, StepTime };

Naming namingOf(SeriesRef number)
{
    const SeriesColumn& column = *number.column;
    const auto has = [&](LogWord word) { return hasLogWord(word, column.name); };
    if (column.form == NumberForm::Stamp || column.form == NumberForm::Fraction ||
        (column.form == NumberForm::Dial && !has(LogWord::AnyTime)) || !(number.median() > 0))
        return Naming::NoTime;
    if (has(LogWord::EpochTime))
        return Naming::EpochTime;
    if (has(LogWord::OtherTime))
        return Naming::NoTime;
    if (has(LogWord::StepRate) && !number.isTime())
        return Naming::StepRate;
    const bool isSetting = !unitOf(column) && column.resolution >= 1 && !number.changes();
    if (isSetting || has(LogWord::Rate) || (risesLikeClock(column) && column.values.size() > 4))
        return Naming::NoTime;
    if (has(LogWord::StepTime))
        return has(LogWord::Mean) ? Naming::MeanStepTime : Naming::StepTime;
    // "Cost" is also a word for the loss.
    const bool mayBeLoss = containsNoCase(column.name, "cost") && !containsNoCase(column.name, "time") &&
                           !unitOf(column) && !printsLoss(*number.kind);
    if (has(LogWord::BareTime) && !mayBeLoss)
        return Naming::BareTime;
    return has(LogWord::AnyTime) || number.isTime() ? Naming::SomeTime : Naming::NoTime;
}

/// Returns the first dialect whose pattern `member` is found in `text`, or null.
const Dialect* dialectBy(std::optional<Pattern> Dialect::* member, std::string_view text)
{
    const auto found = std::ranges::find_if(allDialects(), [&](const Dialect& dialect) {
        return (dialect.*member) && (dialect.*member)->isFoundIn(text);
    });
    return found == allDialects().end() ? nullptr : &*found;
}

/// Returns the first column whose name has `word`, or null.
const SeriesColumn* columnWith(const LineSeries& kind, LogWord word)
{
    const auto found = std::ranges::find_if(
        kind.columns, [&](const SeriesColumn& column) { return hasLogWord(word, column.name); });
    return found == kind.columns.end() ? nullptr : &*found;
}

/// Returns a number of a line as a step or an epoch, which is negative if it is none.
std::int32_t countAt(const SeriesColumn* column, std::size_t row)
{
    if (!column || column->resolution < 1 || !(column->values[row] >= 0 && column->values[row] < 1 << 30))
        return -1;
    return static_cast<std::int32_t>(column->values[row]);
}

Message nameOfSeries(SeriesRef series)
{
    const SeriesColumn& column = *series.column;
    if (column.form >= NumberForm::Dial && !hasLogWord(LogWord::AnyTime, column.name))
        return Message("log.the-stamps");
    return column.name.empty() ? Message("log.the-unnamed") : Message("log.the-named", column.name);
}

StepCandidate byClock(const StepClock& clock)
{
    const auto series = std::make_shared<RawSeries>();
    const LineSeries& kind = *clock.clock.kind;
    const SeriesColumn* epochs = columnWith(kind, LogWord::Epoch);
    const bool timesEpochs = clock.counter.counts == Counting::Epochs;
    for (RawStep step : clock.steps) {
        step.epoch = countAt(epochs, std::ranges::lower_bound(kind.lines, step.line) - kind.lines.begin());
        step.step = timesEpochs ? -1 : step.step;
        series->steps.add(step);
    }
    StepCandidate candidate{
        .key = std::string(clock.clock.column->form == NumberForm::Stamp ? "clock" : seriesKey),
        .series = series,
        .source = clock.clock,
        .isOpen = timesEpochs,
        .timesEpochs = timesEpochs,
        .isClock = true};
    const Dialect* producer = dialectBy(&Dialect::line, kind.sample);
    if (producer)
        candidate.key = producer->name;
    // A lone sample may be all warm-up.
    if (clock.steps.size() > 1 && (clock.countsSteps || timesEpochs))
        candidate.trust = timesEpochs ? Trust::Total : Trust::Clock;
    if (clock.counter)
        candidate.remarks.emplace_back("log.by-clock", nameOfSeries(clock.clock), nameOfSeries(clock.counter));
    else
        candidate.remarks.emplace_back("log.by-clock-alone", nameOfSeries(clock.clock));
    if (clock.assumesSeconds)
        candidate.remarks.emplace_back("log.clock-unit");
    if (clock.coarseness > 0.05)
        candidate.remarks.emplace_back("log.coarse", asShare(clock.coarseness, 0));
    return candidate;
}

/// `scale` is nanoseconds a step for each of the column's units. With none the samples have no unit.
std::shared_ptr<RawSeries> samplesOfNumber(SeriesRef number, std::optional<double> scale, bool isRate)
{
    const LineSeries& kind = *number.kind;
    const LineCounter counter = counterOf(kind);
    const SeriesColumn* steps = counter.counts > Counting::Epochs ? counter.column : nullptr;
    const SeriesColumn* epochs = columnWith(kind, LogWord::Epoch);
    const SeriesColumn* waits = isRate ? nullptr : columnWith(kind, LogWord::DataWait);
    const double waitUnit =
        waits ? unitOf(*waits).value_or(number.isTime() ? nanosInSecond : scale.value_or(nanosInSecond)) : 0;
    const auto series = std::make_shared<RawSeries>();
    for (std::size_t row = 0; row < kind.lines.size(); ++row) {
        const double printed = number.column->values[row];
        RawStep step{.value = isRate ? nanosInSecond / printed : printed * scale.value_or(1),
                     .line = kind.lines[row],
                     .step = countAt(steps, row),
                     .epoch = countAt(epochs, row),
                     .hasUnit = isRate || scale};
        if (!(step.value > 0 && step.value <= static_cast<double>(longestDuration))) {
            ++series->skipped;
            continue;
        }
        // A wait longer than its step is in another unit.
        if (const double waited = waits && waits != number.column ? waits->values[row] * waitUnit : -1;
            waited >= 0 && waited <= std::min(step.value * (step.hasUnit ? 1 : nanosInSecond),
                                              static_cast<double>(longestDuration)))
            step.dataWait = std::llround(waited);
        series->steps.add(step);
    }
    return series;
}

/// Returns the counter of steps that is the same on each epoch's line, or null.
const SeriesColumn* stepsOfEpoch(const LineSeries& kind)
{
    const auto found = std::ranges::find_if(kind.columns, [&](const SeriesColumn& column) {
        return (hasLogWord(LogWord::Counter, column.name) || hasLogWord(LogWord::BatchCounter, column.name)) &&
               !hasLogWord(LogWord::NoCounter, column.name) && !SeriesRef{&kind, &column}.changes() &&
               countAt(&column, 0) > 1;
    });
    return found == kind.columns.end() ? nullptr : &*found;
}

bool agreesWith(const StepClock& clock, double time)
{
    const double ratio = 1.15 + clock.coarseness;
    const auto median = static_cast<double>(clock.median);
    return time <= median * ratio && median <= time * ratio;
}

/// Looks for the unit, and the steps that a line covers, under which the number agrees with the clock.
bool confirm(StepCandidate& candidate, const StepClock& clock)
{
    const SeriesRef number = candidate.source;
    const std::optional<double> known = unitOf(*number.column);
    for (const std::int64_t steps : {std::int64_t{1}, counterOf(*number.kind).rise}) {
        for (const double unit : {known.value_or(nanosInSecond), known.value_or(1e6)}) {
            const double scale = unit / static_cast<double>(steps);
            if (!agreesWith(clock, number.median() * scale))
                continue;
            candidate.series = samplesOfNumber(number, scale, false);
            candidate.isOpen = false;
            candidate.timesEpochs = false;
            candidate.remarks.emplace_back(steps > 1 ? "log.confirmed-total" : "log.confirmed",
                                           nameOfSeries(number), asDuration(clock.median), steps);
            return true;
        }
    }
    return false;
}

/// Whether nothing but a clock could tell more of what the number is.
bool isExplicit(const StepCandidate& candidate, Naming naming)
{
    const SeriesRef number = candidate.source;
    const std::vector<double>& values = number.column->values;
    const bool mayBeRunningTotal = std::ranges::adjacent_find(values, std::greater_equal()) == values.end() &&
                                   values.back() > values.front() * 1.3;
    if (naming == Naming::SomeTime || (naming <= Naming::EpochTime && mayBeRunningTotal))
        return false;
    const LineCounter counter = counterOf(*number.kind);
    if (candidate.timesEpochs)
        return counter.rise == 1 || naming == Naming::EpochTime;
    // A running mean in brackets also covers the steps that print nothing, which may be the slow ones.
    if (const SeriesColumn* next = number.column + 1;
        number.column != &number.kind->columns.back() && next->name.empty() &&
        next->form == number.column->form && number.kind->sample.substr(0, next->from).ends_with('(') &&
        SeriesRef{number.kind, next}.median() > 2 * number.median())
        return false;
    // With no unit, a step of this many seconds is less likely than one of as many milliseconds.
    constexpr double mostSeconds = 20;
    if (!candidate.series->steps.kept.front().hasUnit && number.median() > mostSeconds)
        return false;
    return naming > Naming::EpochTime ||
           (naming == Naming::BareTime && ((counter.counts >= Counting::Batches && counter.rise == 1) ||
                                           dialectBy(&Dialect::line, number.kind->sample)));
}

/// The result has no samples if none of the numbers can be a time.
StepCandidate byNumber(SeriesRef number, Naming naming, const std::optional<StepClock>& clock = {},
                       const std::optional<StepClock>& epochClock = {})
{
    const bool isRate = naming == Naming::StepRate;
    const std::optional<double> unit = unitOf(*number.column);
    const Counting counts = counterOf(*number.kind).counts;
    const std::shared_ptr<RawSeries> series = samplesOfNumber(number, unit, isRate);
    StepCandidate candidate{.key = std::string(seriesKey),
                            .series = series,
                            .source = number,
                            .isOpen = !isRate,
                            .timesEpochs = naming < Naming::StepRate &&
                                           (counts == Counting::Epochs ||
                                            (naming == Naming::EpochTime && counts == Counting::Nothing))};
    if (const Dialect* producer = dialectBy(&Dialect::line, number.kind->sample))
        candidate.key = producer->name;
    else if (const Dialect* named = dialectBy(&Dialect::column, number.column->name))
        candidate.key = named->name;
    // A mean since the start hides the spikes that the clock shows.
    const bool isMean = isRate || hasLogWord(LogWord::Mean, number.column->name);
    if (clock && !isRate && !candidate.timesEpochs && confirm(candidate, *clock))
        candidate.trust = isMean && clock->countsSteps ? Trust::Explicit : Trust::Confirmed;
    else if (candidate.series->steps.count > 0 && isExplicit(candidate, naming))
        candidate.trust = Trust::Explicit;
    // Beside the steps of an epoch, a time may be that of one or of all. Only "iter" and the clock tell.
    if (const SeriesColumn* steps =
            candidate.timesEpochs && naming != Naming::EpochTime ? stepsOfEpoch(*number.kind) : nullptr) {
        if (steps->name == "iter" ||
            (epochClock && agreesWith(*epochClock, number.median() * unit.value_or(nanosInSecond))))
            series->commonIter = countAt(steps, 0);
        else
            std::tie(candidate.trust, candidate.timesEpochs) = std::pair(Trust::None, false);
    }
    if (isMean)
        candidate.remarks.emplace_back("log.caveat.per-step");
    return candidate;
}

void addNumbers(std::vector<StepCandidate>& candidates, const PrintedSeries& printed,
                const std::optional<StepClock>& clock, const std::optional<StepClock>& epochClock)
{
    constexpr std::size_t mostNumbers = 8;
    std::vector<std::pair<Naming, SeriesRef>> named;
    for (const LineSeries& kind : printed.kinds | std::views::filter(mayBeOfTraining)) {
        const bool hasCounter = static_cast<bool>(counterOf(kind));
        for (const SeriesColumn& column : kind.columns) {
            const Naming naming = namingOf({&kind, &column});
            if (naming > Naming::BareTime || (naming > Naming::NoTime && hasCounter))
                named.emplace_back(naming, SeriesRef{&kind, &column});
        }
    }
    std::ranges::stable_sort(named, std::greater(), [](const auto& entry) {
        return std::tuple(entry.first > Naming::EpochTime, entry.second.kind->lines.size(), entry.first);
    });
    for (const auto& [naming, number] : named | std::views::take(mostNumbers))
        candidates.push_back(byNumber(number, naming, clock, epochClock));
}

/// Returns the column that holds the dialect's time, on the most frequent kind of line that has it.
SeriesRef columnOfDialect(const PrintedSeries& printed, const Dialect& dialect)
{
    for (const LineSeries& kind : printed.kinds) {
        Pattern::Groups found;
        if (!dialect.time || dialect.addsUp || !dialect.time->find(kind.sample, found))
            continue;
        const auto column =
            std::ranges::find(kind.columns, found[1].data() - kind.sample.data(), &SeriesColumn::from);
        if (column != kind.columns.end())
            return {&kind, &*column};
    }
    return {};
}

/// A run that was resumed prints its first loss late in its epochs, and its totals count steps that it never
/// took.
bool wasResumed(const PrintedSeries& printed)
{
    return std::ranges::any_of(printed.kinds, [](const LineSeries& kind) {
        const SeriesColumn* epochs = printsLoss(kind) ? columnWith(kind, LogWord::Epoch) : nullptr;
        return epochs && kind.lines.size() > 1 &&
               epochs->values[0] > 3 * (epochs->values[1] - epochs->values[0]) + 0.02;
    });
}

void addDialects(std::vector<StepCandidate>& candidates, const TrainingLog& log, const RunOptions& options,
                 const std::optional<StepClock>& clock)
{
    for (std::size_t place = 0; place < log.samples->series.size(); ++place) {
        const auto& [name, series] = log.samples->series[place];
        if (series.steps.count == 0 || placeOfDialect(name) == allDialects().size())
            continue;
        const Dialect& dialect = allDialects()[placeOfDialect(name)];
        const bool isRate = dialect.unit == "samples";
        if (isRate && !options.batchSize)
            continue;
        const bool isInDoubt =
            series.isInDoubt || (dialect.trust == Trust::Total && wasResumed(log.samples->printed));
        StepCandidate& candidate =
            candidates.emplace_back(StepCandidate{.key = name,
                                                  .trust = isInDoubt ? Trust::None : dialect.trust,
                                                  .series = {log.samples, &series},
                                                  .place = static_cast<std::uint8_t>(place),
                                                  .source = columnOfDialect(log.samples->printed, dialect),
                                                  .isOpen = dialect.isOpen || dialect.countsEpochs,
                                                  .timesEpochs = dialect.countsEpochs,
                                                  .batchSize = isRate ? options.batchSize : std::nullopt});
        if (clock && dialect.trust == Trust::Explicit &&
            agreesWith(*clock, static_cast<double>(*candidate.roughMedian())))
            candidate.trust = Trust::Confirmed;
    }
}

void addUsersNumber(std::vector<StepCandidate>& candidates, const PrintedSeries& printed,
                    const std::string& key)
{
    const std::vector<TitledSeries> all = listSeries(printed);
    const auto number = std::ranges::find(all, key.substr(numberPrefix.size()), &TitledSeries::title);
    if (number == all.end())
        return;
    const std::optional<StepClock> clock = stepClockOf(printed, *number);
    candidates.push_back(clock ? byClock(*clock) : byNumber(*number, namingOf(*number)));
    candidates.back().key = key;
}

void applyOptions(StepCandidate& candidate, const RunOptions& options)
{
    if (!candidate.isOpen)
        return;
    candidate.unit = options.timeUnit.value_or(candidate.unit);
    const std::optional<std::int64_t> inferred =
        candidate.series->steps.count > 1 ? candidate.series->commonIter : std::nullopt;
    candidate.stepsPerLine = std::max<std::int64_t>(1, options.stepsPerLine.value_or(inferred.value_or(1)));
    candidate.timesEpochs = candidate.timesEpochs && !options.stepsPerLine && !inferred;
    // Whoever gives the unit or the steps knows that the log prints such a time.
    if ((options.timeUnit || options.stepsPerLine) && !candidate.isClock && !candidate.timesEpochs)
        candidate.trust =
            std::max(candidate.trust, candidate.trust > Trust::None ? Trust::Confirmed : Trust::Clock);
}

/// With no clock to decide, two kinds of line that each claim to time the step leave it open.
void dropContradictions(std::span<StepCandidate> candidates)
{
    const auto isClaim = [](const StepCandidate& each) {
        return each.trust == Trust::Explicit && !each.timesEpochs;
    };
    if (candidates.empty() || !isClaim(candidates.front()))
        return;
    const StepCandidate& first = candidates.front();
    const bool isContradicted = std::ranges::any_of(candidates, [&](const StepCandidate& other) {
        const double ratio = shareOf(other.roughMedian().value(), first.roughMedian().value());
        return isClaim(other) && other.source && other.source.kind != first.source.kind &&
               other.series->steps.count * 5 > first.series->steps.count && (ratio > 1.5 || ratio < 1 / 1.5);
    });
    for (StepCandidate& each : candidates) {
        if (isContradicted && isClaim(each))
            each.trust = Trust::None;
    }
}

void sortByTrust(std::vector<StepCandidate>& candidates)
{
    std::ranges::stable_sort(candidates, std::greater(), [](const StepCandidate& each) {
        return std::tuple(each.trust > Trust::None, !each.timesEpochs, each.trust, each.series->steps.count > 1,
                          !each.source || each.place || printsLoss(*each.source.kind));
    });
}

} // namespace

Nanos StepCandidate::durationOf(const RawStep& step) const
{
    double time = step.value * static_cast<double>(step.hasUnit ? 1 : unit) / static_cast<double>(stepsPerLine);
    if (batchSize)
        time = static_cast<double>(*batchSize) * nanosInSecond / step.value;
    return std::llround(std::clamp(time, 1.0, static_cast<double>(longestDuration)));
}

std::optional<Nanos> StepCandidate::roughMedian(std::uint64_t first, std::uint64_t end) const
{
    const std::deque<RawStep>& steps = series->steps.kept;
    const auto from = std::ranges::lower_bound(steps, first, {}, &RawStep::line);
    const std::ptrdiff_t count = std::ranges::lower_bound(steps, end, {}, &RawStep::line) - from;
    std::vector<Nanos> times;
    for (std::ptrdiff_t index = 0; index < count; index += count / 4096 + 1)
        times.push_back(durationOf(from[index]));
    return times.empty() ? std::nullopt : std::optional(medianOf(times));
}

std::vector<StepCandidate> rankCandidates(const TrainingLog& log, const RunOptions& options)
{
    const PrintedSeries& printed = log.samples->printed;
    const std::optional<StepClock> clock = findStepClock(printed);
    const std::optional<StepClock> epochClock = findStepClock(printed, true);
    std::vector<StepCandidate> candidates;
    addDialects(candidates, log, options, clock);
    if (options.dialect.starts_with(numberPrefix))
        addUsersNumber(candidates, printed, options.dialect);
    if (options.stepPattern.empty()) {
        addNumbers(candidates, printed, options.timeUnit || options.stepsPerLine ? std::nullopt : clock,
                   epochClock);
        for (const std::optional<StepClock>& each : {clock, epochClock}) {
            if (each)
                candidates.push_back(byClock(*each));
        }
    }
    std::erase_if(candidates,
                  [](const StepCandidate& candidate) { return candidate.series->steps.count == 0; });
    for (StepCandidate& candidate : candidates)
        applyOptions(candidate, options);
    sortByTrust(candidates);
    dropContradictions(candidates);
    sortByTrust(candidates);

    const auto chosen = std::ranges::find_if(candidates, [&](const StepCandidate& each) {
        return each.key == options.dialect || (options.dialect == seriesKey && !each.place);
    });
    if (chosen != candidates.end()) {
        chosen->key = options.dialect;
        chosen->trust = Trust::Producer;
        std::rotate(candidates.begin(), chosen, chosen + 1);
    }
    if (candidates.empty() || !clock || !clock->countsSteps || candidates.front().timesEpochs)
        return candidates;
    StepCandidate& first = candidates.front();
    if (const double ratio = shareOf(*first.roughMedian(), clock->median); ratio > 3 || ratio < 1.0 / 3)
        first.remarks.emplace_back("log.clock-disagrees", asDuration(clock->median),
                                   asDuration(*first.roughMedian()));
    return candidates;
}

} // namespace npuscope
