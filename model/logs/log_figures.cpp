#include "logs/log_figures.h"

#include "base/statistics.h"
#include "logs/crash.h"
#include "logs/step_clock.h"

namespace npuscope {
namespace {

/// Returns the median step time of the samples from index `first` on.
Nanos medianStep(const StepCandidate& chosen, std::size_t first)
{
    const std::deque<RawStep>& steps = chosen.series->steps.kept;
    std::vector<Nanos> durations(steps.size() - first);
    std::transform(steps.begin() + static_cast<std::ptrdiff_t>(first), steps.end(), durations.begin(),
                   [&](const RawStep& step) { return chosen.durationOf(step); });
    return medianOf(durations);
}

void addAssumptions(std::vector<Message>& said, const StepCandidate& chosen, const RunOptions& options)
{
    const RawSeries& series = *chosen.series;
    if (chosen.isOpen) {
        const bool unitIsOpen = !std::ranges::all_of(series.steps.kept, &RawStep::hasUnit);
        if (unitIsOpen && options.timeUnit)
            said.emplace_back("log.unit-given", chosen.unit == 1'000'000 ? "ms" : "s");
        else if (unitIsOpen)
            said.emplace_back("log.unit-assumed");
        if (chosen.timesEpochs)
            said.emplace_back("log.epochs");
        else if (options.stepsPerLine || chosen.stepsPerLine > 1)
            said.push_back(countedMessage(options.stepsPerLine ? "log.steps-given" : "log.steps-inferred",
                                          chosen.stepsPerLine));
        else if (chosen.trust != Trust::Explicit)
            said.emplace_back("log.steps-assumed");
    } else if (options.stepsPerLine || options.timeUnit) {
        said.emplace_back("log.options-unused", chosen.key);
    }
    said.insert(said.end(), chosen.remarks.begin(), chosen.remarks.end());
    if (chosen.place && allDialects()[placeOfDialect(chosen.key)].hasCaveat)
        said.emplace_back("log.caveat." + chosen.key, chosen.batchSize.value_or(1));
    if (series.runningMeans)
        said.emplace_back("log.running-means");
    if (series.includesValidation)
        said.emplace_back("log.includes-validation");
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

void addEachStep(LogFigures& figures, const StepCandidate& chosen)
{
    const std::deque<RawStep>& steps = chosen.series->steps.kept;
    const bool byStep = numbersSamples(steps, [](const RawStep& step) { return step.step; });
    figures.countsEpochs = !byStep && numbersSamples(steps, [](const RawStep& step) { return step.epoch; });
    figures.sampleCount = chosen.series->steps.count;
    for (const RawStep& step : steps) {
        std::int64_t number = static_cast<std::int64_t>(step.index) + 1;
        if (byStep)
            number = step.step;
        else if (figures.countsEpochs)
            number = step.epoch;
        figures.steps.push_back({.number = number, .duration = chosen.durationOf(step)});
        figures.samples.push_back({step.line, step.dataWait < 0 ? std::nullopt : std::optional(step.dataWait)});
    }
    figures.times = analyseSteps(figures.steps);
    const Nanos median = medianStep(chosen, figures.times.warmup.size());
    figures.times.typical = median;
    figures.times.representative = std::ranges::min(figures.times.steady, {}, [&](std::size_t index) {
        return std::abs(figures.steps[index].duration - median);
    });
}

/// Returns the launch that the user chose or else the last that has a pace. Launches at one pace count
/// together.
std::optional<std::size_t> chooseLaunch(std::span<const TimedLaunch> launches, const RunOptions& options)
{
    if (options.launch > 0 && options.launch <= std::ssize(launches))
        return *options.launch - 1;
    for (std::size_t last = launches.size(); last-- > 0;) {
        if (!launches[last].time)
            continue;
        const bool differs = std::ranges::any_of(launches, [&](const TimedLaunch& each) {
            return each.time && differInPace(*each.time, launches[last].time.value());
        });
        return differs || last + 1 < launches.size() ? std::optional(last) : std::nullopt;
    }
    return std::nullopt;
}

void keepLaunch(StepCandidate& chosen, const TimedLaunch& launch)
{
    const auto series = std::make_shared<RawSeries>(*chosen.series);
    series->steps = {};
    for (const RawStep& step : chosen.series->steps.kept) {
        if (step.line >= launch.firstLine && step.line < launch.endLine)
            series->steps.add(step);
    }
    chosen.series = series;
}

/// Where most step samples have a loss on their line, the other lines repeat or evaluate.
void addLosses(LogFigures& figures, const RawSamples& samples, const StepCandidate* chosen)
{
    const bool isOfLine = chosen && chosen->source && !chosen->place && !chosen->isClock &&
                          printsLoss(*chosen->source.kind) && !samples.printed.isThinned;
    const bool isOfDialect =
        chosen && chosen->place && chosen->series->losses.count * 2 >= chosen->series->steps.count;
    const TimedLaunch launch = figures.launch ? figures.launches[*figures.launch] : TimedLaunch();
    for (const RawLoss& loss : samples.losses.kept) {
        if ((isOfDialect && loss.dialect != chosen->place) || loss.line < launch.firstLine ||
            loss.line >= launch.endLine ||
            (isOfLine && !std::ranges::binary_search(chosen->source.kind->lines, loss.line)))
            continue;
        figures.losses.push_back({loss.line, loss.value});
        figures.lossTally.add(loss.value);
    }
    if (samples.losses.level > 0 && !figures.launch && !isOfLine)
        figures.lossTally = isOfDialect ? chosen->series->losses : samples.allLosses;
}

void addUnconfirmed(LogFigures& figures, const RawSamples& samples, std::span<const StepCandidate> candidates)
{
    const std::vector<TitledSeries> titled = listSeries(samples.printed);
    for (const StepCandidate& each : candidates) {
        const auto series = std::ranges::find(titled, each.source.column, &SeriesRef::column);
        if (each.trust == Trust::None && !each.timesEpochs)
            figures.unconfirmed.push_back(
                {series == titled.end() ? each.key : std::string(numberPrefix) + series->title,
                 each.series->steps.kept.front().line, each.roughMedian().value()});
    }
    for (const auto& [name, series] : samples.series) {
        if (name == "throughput")
            std::ranges::transform(series.steps.kept, std::back_inserter(figures.printedThroughput),
                                   &RawStep::value);
    }
    if (!figures.printedThroughput.empty())
        figures.assumptions.emplace_back("log.needs-batch-size");
}

} // namespace

LogFigures analyseLog(const TrainingLog& log, const RunOptions& options)
{
    std::vector<StepCandidate> candidates = rankCandidates(log, options);
    LogFigures figures{.launches = timeLaunches(log, candidates), .framework = log.framework};
    for (const StepCandidate& candidate : candidates) {
        if (std::ranges::find(figures.dialects, candidate.key) == figures.dialects.end())
            figures.dialects.push_back(candidate.key);
    }
    figures.launch = chooseLaunch(figures.launches, options);
    const TimedLaunch* launch = figures.launch ? &figures.launches[*figures.launch] : nullptr;
    if (candidates.empty() || candidates.front().trust == Trust::None || (launch && !launch->time)) {
        addUnconfirmed(figures, *log.samples, candidates);
        addLosses(figures, *log.samples, nullptr);
        return figures;
    }

    StepCandidate& chosen = candidates[launch ? launch->candidate : 0];
    addLosses(figures, *log.samples, &chosen);
    const bool isThinned = chosen.series->steps.level > 0 || (!chosen.place && log.samples->printed.isThinned);
    if (launch) {
        keepLaunch(chosen, *launch);
        figures.assumptions.emplace_back("log.one-launch", *figures.launch + 1, figures.launches.size());
    }
    figures.dialect = chosen.key;
    figures.source = chosen.source;
    figures.sourceLine = chosen.series->steps.kept.front().line;
    figures.stepsPerLine = chosen.stepsPerLine;
    figures.takesAssumptions = chosen.isOpen;
    addAssumptions(figures.assumptions, chosen, options);
    if (isThinned)
        figures.assumptions.emplace_back("log.thinned-median", asCount(std::ssize(chosen.series->steps.kept)));
    if (chosen.timesEpochs)
        figures.epoch = medianStep(chosen, 0);
    else
        addEachStep(figures, chosen);
    return figures;
}

std::shared_ptr<const TrainingLog> mainLog(const Attachments& attachments, const RunOptions& options)
{
    if (attachments.logs.empty())
        return nullptr;
    if (attachments.logs.size() == 1)
        return attachments.logs.front();
    const auto failed = findFirstFailure(attachments.logs).log;
    std::vector<std::pair<std::size_t, bool>> merits;
    merits.reserve(attachments.logs.size());
    for (const std::shared_ptr<const TrainingLog>& log : attachments.logs)
        merits.emplace_back(analyseLog(*log, options).sampleCount, log == failed);
    return attachments.logs[std::ranges::max_element(merits) - merits.begin()];
}

} // namespace npuscope
