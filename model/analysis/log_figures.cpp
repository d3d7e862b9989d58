#include "analysis/log_figures.h"

#include "analysis/statistics.h"
#include "run/raw_samples.h"

namespace npuscope {
namespace {

constexpr Nanos logSecond = 1'000'000'000;
constexpr Nanos logMillisecond = 1'000'000;

std::vector<LogDialect> usableDialects(const TrainingLog& log, const RunOptions& options)
{
    std::vector<LogDialect> usable;
    for (std::size_t index = 0; log.samples && index < logDialectKeys.size(); ++index) {
        const auto dialect = static_cast<LogDialect>(index);
        if (!log.samples->of(dialect).steps.empty() && (dialect != LogDialect::Throughput || options.batchSize))
            usable.push_back(dialect);
    }
    return usable;
}

std::string_view dialectKey(LogDialect dialect)
{
    return logDialectKeys[static_cast<std::size_t>(dialect)];
}

/// The samples that count, and how their numbers become times.
struct ChosenSeries {
    LogDialect dialect = LogDialect::Clock;
    const RawSeries* series = nullptr;
    Nanos unit = logSecond;
    std::int64_t stepsPerLine = 1;
    bool stepsInferred = false;
    std::int64_t batchSize = 1;

    Nanos durationOf(const RawStep& step) const
    {
        const double time =
            dialect == LogDialect::Throughput
                ? static_cast<double>(batchSize) * 1e9 / step.value
                : step.value * static_cast<double>(step.hasUnit ? 1 : unit) / static_cast<double>(stepsPerLine);
        return std::llround(std::clamp(time, 1.0, static_cast<double>(longestDuration)));
    }
};

ChosenSeries chooseSeries(const TrainingLog& log, const RunOptions& options)
{
    const std::vector<LogDialect> usable = usableDialects(log, options);
    if (usable.empty())
        return {};
    auto found = std::ranges::find(usable, options.dialect, dialectKey);
    if (found == usable.end())
        found = std::ranges::find_if(
            usable, [&](LogDialect dialect) { return log.samples->of(dialect).steps.size() > 1; });
    const LogDialect dialect = found == usable.end() ? usable.front() : *found;
    ChosenSeries chosen{.dialect = dialect,
                        .series = &log.samples->of(dialect),
                        .unit = options.timeUnit.value_or(logSecond),
                        .batchSize = options.batchSize.value_or(1)};
    if (isOpenToAssumptions(dialect)) {
        chosen.stepsInferred =
            !options.stepsPerLine && chosen.series->steps.size() > 1 && chosen.series->commonIter > 1;
        chosen.stepsPerLine = chosen.stepsInferred
                                  ? *chosen.series->commonIter
                                  : std::max<std::int64_t>(1, options.stepsPerLine.value_or(1));
    }
    return chosen;
}

/// Calls `visit(loss, index of its step sample)` for each loss that counts.
template <class Visit>
void forEachLoss(const RawSamples& raw, const ChosenSeries& chosen, Visit visit)
{
    const std::deque<RawStep> none;
    const std::deque<RawStep>& steps = chosen.series ? chosen.series->steps : none;
    const auto walk = [&](auto each) {
        auto next = steps.begin();
        std::size_t passed = 0;
        std::optional<std::uint32_t> piece;
        for (const RawLoss& loss : raw.losses) {
            for (; next != steps.end() && next->piece <= loss.piece; ++next, ++passed)
                piece = next->piece;
            each(loss, std::max<std::size_t>(passed, 1) - 1, piece == loss.piece);
        }
    };
    std::size_t onSamples = 0;
    walk([&](const RawLoss&, std::size_t, bool onSample) { onSamples += onSample ? 1 : 0; });
    const bool all = chosen.dialect == LogDialect::Clock || onSamples * 2 < steps.size();
    walk([&](const RawLoss& loss, std::size_t step, bool onSample) {
        if (all || onSample)
            visit(loss, step);
    });
}

void addStepFigures(LogSummary& summary, const ChosenSeries& chosen)
{
    const std::deque<RawStep>& steps = chosen.series->steps;
    std::vector<Nanos> durations;
    const auto medianFrom = [&](std::size_t first) {
        durations.resize(steps.size() - first);
        std::transform(steps.begin() + static_cast<std::ptrdiff_t>(first), steps.end(), durations.begin(),
                       [&](const RawStep& step) { return chosen.durationOf(step); });
        return medianOf(durations);
    };
    const Nanos median = medianFrom(0);
    const std::size_t limit = std::min(std::max<std::size_t>(3, steps.size() / 10), steps.size() - 1);
    while (summary.warmupSamples < limit &&
           chosen.durationOf(steps[summary.warmupSamples]) > median + median / 2)
        ++summary.warmupSamples;
    summary.stepSamples = steps.size();
    summary.firstStep = chosen.durationOf(steps.front());
    summary.lastStep = chosen.durationOf(steps.back());
    summary.medianStep = summary.warmupSamples == 0 ? median : medianFrom(summary.warmupSamples);
}

std::optional<std::int64_t> usualJump(const std::deque<RawStep>& steps)
{
    std::vector<std::int64_t> jumps;
    for (std::size_t index = 1; index < std::min<std::size_t>(steps.size(), 4096); ++index) {
        if (steps[index - 1].step >= 0 && steps[index].step > steps[index - 1].step)
            jumps.push_back(steps[index].step - steps[index - 1].step);
    }
    const std::int64_t jump = jumps.empty() ? 1 : medianOf(jumps);
    return jump > 1 ? std::optional(jump) : std::nullopt;
}

void checkAgainstClock(LogSummary& summary, const ChosenSeries& chosen, bool unitIsOpen)
{
    std::vector<Nanos> wallTimes = chosen.series->wallTimes;
    if (wallTimes.empty())
        return;
    const Nanos wall = medianOf(wallTimes);
    const double ratio = shareOf(*summary.medianStep, wall);
    const auto fits = [](double value) { return value <= 3 && value >= 1.0 / 3; };
    if (fits(ratio))
        return;
    Message message{"log.clock-disagrees", {formatDuration(wall), formatDuration(*summary.medianStep)}};
    const Nanos otherUnit = chosen.unit == logSecond ? logMillisecond : logSecond;
    const double perLine = ratio * static_cast<double>(chosen.stepsPerLine);
    const bool jumpFits = summary.counterJump && fits(perLine / static_cast<double>(*summary.counterJump));
    if (!jumpFits && unitIsOpen && fits(ratio * shareOf(otherUnit, chosen.unit))) {
        message.id = "log.clock-suggests-unit";
        message.arguments.emplace_back(otherUnit == logSecond ? "s" : "ms");
    } else if (jumpFits || perLine >= 0.5) {
        message.id = "log.clock-suggests-steps";
        message.arguments.push_back(std::to_string(jumpFits ? *summary.counterJump : std::llround(perLine)));
    }
    summary.assumptions.push_back(std::move(message));
}

void addAssumptions(LogSummary& summary, const ChosenSeries& chosen, const RunOptions& options)
{
    std::vector<Message>& said = summary.assumptions;
    const RawSeries& series = *chosen.series;
    if (summary.takesAssumptions) {
        const bool unitIsOpen =
            std::ranges::any_of(series.steps, [](const RawStep& step) { return !step.hasUnit; });
        if (unitIsOpen)
            said.push_back(options.timeUnit ? Message{"log.unit-given", {chosen.unit == logSecond ? "s" : "ms"}}
                                            : Message{"log.unit-assumed"});
        summary.counterJump = usualJump(series.steps);
        if (options.stepsPerLine || chosen.stepsInferred)
            said.push_back(countedMessage(chosen.stepsInferred ? "log.steps-inferred" : "log.steps-given",
                                          chosen.stepsPerLine));
        else if (summary.counterJump)
            said.push_back({"log.steps-jump", {std::to_string(*summary.counterJump)}});
        else
            said.push_back({"log.steps-assumed"});
        checkAgainstClock(summary, chosen, unitIsOpen);
    } else if (options.stepsPerLine || options.timeUnit) {
        said.push_back({"log.options-unused", {summary.dialect}});
    }
    if (const std::string caveat = "log.caveat." + summary.dialect; hasWording(caveat))
        said.push_back({caveat, {std::to_string(chosen.batchSize)}});
    if (series.runningMeans)
        said.push_back({"log.running-means"});
    if (series.includesValidation)
        said.push_back({"log.includes-validation"});
    if (series.skipped > 0)
        said.push_back(countedMessage("log.skipped", static_cast<std::int64_t>(series.skipped)));
}

/// Whether every sample prints this number, and it tells them apart.
template <class Number>
bool numbersSamples(const std::deque<RawStep>& steps, Number number)
{
    return std::ranges::all_of(steps, [&](const RawStep& step) { return number(step) >= 0; }) &&
           (steps.size() == 1 || std::ranges::any_of(steps, [&](const RawStep& step) {
                return number(step) != number(steps.front());
            }));
}

void addEachStep(LogFigures& figures, const ChosenSeries& chosen)
{
    const RawSeries& series = *chosen.series;
    const bool byStep = numbersSamples(series.steps, [](const RawStep& step) -> int { return step.step; });
    const bool byEpoch = numbersSamples(series.steps, [](const RawStep& step) -> int { return step.epoch; });
    figures.steps.reserve(series.steps.size());
    figures.samples.reserve(series.steps.size());
    for (const RawStep& step : series.steps) {
        const std::size_t index = figures.steps.size();
        const Nanos wait = index < series.dataWaits.size() ? series.dataWaits[index] : -1;
        const std::int64_t number = byStep ? step.step : byEpoch ? step.epoch : std::ssize(figures.steps) + 1;
        figures.steps.push_back({.number = number, .duration = chosen.durationOf(step)});
        figures.samples.push_back({step.line, wait < 0 ? std::nullopt : std::optional(wait)});
    }
}

} // namespace

std::vector<std::string> dialectsOf(const TrainingLog& log, const RunOptions& options)
{
    const std::vector<LogDialect> usable = usableDialects(log, options);
    std::vector<std::string> keys(usable.size());
    std::ranges::transform(usable, keys.begin(), dialectKey);
    return keys;
}

LogSummary summariseLog(const TrainingLog& log, const RunOptions& options)
{
    LogSummary summary{.dialects = dialectsOf(log, options)};
    if (!log.samples)
        return summary;
    const ChosenSeries chosen = chooseSeries(log, options);
    if (chosen.series) {
        summary.dialect = dialectKey(chosen.dialect);
        summary.stepsPerLine = chosen.stepsPerLine;
        summary.takesAssumptions = isOpenToAssumptions(chosen.dialect);
        addStepFigures(summary, chosen);
        addAssumptions(summary, chosen, options);
    }
    if (chosen.dialect == LogDialect::Clock && !options.batchSize &&
        !log.samples->of(LogDialect::Throughput).steps.empty())
        summary.assumptions.push_back({"log.needs-batch-size"});
    forEachLoss(*log.samples, chosen, [&](const RawLoss& loss, std::size_t) {
        if (!std::isfinite(loss.value))
            return;
        ++summary.lossSamples;
        summary.firstLoss = summary.firstLoss.value_or(loss.value);
        summary.lastLoss = loss.value;
    });
    return summary;
}

LogFigures analyseLog(const TrainingLog& log, const RunOptions& options)
{
    LogSummary summary = summariseLog(log, options);
    LogFigures figures{.dialect = std::move(summary.dialect),
                       .dialects = std::move(summary.dialects),
                       .stepsPerLine = summary.stepsPerLine,
                       .takesAssumptions = summary.takesAssumptions,
                       .assumptions = std::move(summary.assumptions),
                       .counterJump = summary.counterJump};
    if (!log.samples)
        return figures;
    const ChosenSeries chosen = chooseSeries(log, options);
    if (chosen.series) {
        addEachStep(figures, chosen);
        figures.times = analyseSteps(figures.steps);
        figures.times.typical = summary.medianStep;
        figures.times.representative = std::ranges::min(figures.times.steady, {}, [&](std::size_t index) {
            return std::abs(figures.steps[index].duration - *summary.medianStep);
        });
    } else {
        const std::deque<RawStep>& rates = log.samples->of(LogDialect::Throughput).steps;
        figures.printedThroughput.resize(rates.size());
        std::ranges::transform(rates, figures.printedThroughput.begin(), &RawStep::value);
    }
    figures.losses.reserve(summary.lossSamples);
    forEachLoss(*log.samples, chosen, [&](const RawLoss& loss, std::size_t step) {
        figures.losses.push_back({loss.line, step, loss.value});
    });
    return figures;
}

std::shared_ptr<const TrainingLog> mainLog(const Run& run)
{
    if (run.attachments.logs.empty())
        return nullptr;
    return *std::ranges::max_element(run.attachments.logs, {},
                                     [&](const std::shared_ptr<const TrainingLog>& log) {
                                         const ChosenSeries chosen = chooseSeries(*log, run.options);
                                         return chosen.series ? chosen.series->steps.size() : 0;
                                     });
}

} // namespace npuscope
