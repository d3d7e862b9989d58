#include "logs/launches.h"

#include "base/strings.h"
#include "logs/step_clock.h"

#include <charconv>

namespace npuscope {

namespace {

/// Whether the last value of a number such as "3/90" is within `rise` of its total.
bool isAtTotal(const LineSeries& kind, const SeriesColumn& column, std::int64_t rise)
{
    const std::string total =
        replaced(replaced(kind.sample.substr(column.from + column.length, 16), ",", ""), " ", "");
    double last = 0;
    if (column.form != NumberForm::Fraction || total.empty() ||
        std::from_chars(total.data() + 1, total.data() + total.size(), last).ec != std::errc())
        return false;
    // A count from zero ends one below its total.
    return column.values.back() + static_cast<double>(rise) + (column.values.front() == 0 ? 1 : 0) > last;
}

/// Whether the counters reached the totals that are printed with them, which a run does with no word of its
/// end.
bool reachesTotals(const PrintedSeries& printed, std::uint64_t firstLine)
{
    std::optional<bool> isLastEpoch;
    std::optional<bool> isLastStep;
    bool stepsStartAgain = false;
    for (const LineSeries& kind : printed.kinds) {
        if (printed.isThinned || kind.lines.back() < firstLine || !mayBeOfTraining(kind))
            continue;
        for (const SeriesColumn& column : kind.columns) {
            if (!isLastEpoch && column.form == NumberForm::Fraction && hasLogWord(LogWord::Epoch, column.name))
                isLastEpoch = isAtTotal(kind, column, 1);
        }
        const LineCounter counter = counterOf(kind);
        if (!isLastStep && counter.counts > Counting::Epochs && counter.column->form == NumberForm::Fraction &&
            printsLoss(kind)) {
            isLastStep = isAtTotal(kind, *counter.column, counter.rise);
            stepsStartAgain = !std::ranges::is_sorted(counter.column->values);
        }
    }
    return isLastEpoch.value_or(isLastStep && !stepsStartAgain) && isLastStep.value_or(true);
}

void addRestarts(std::vector<TimedLaunch>& launches, const StepCandidate& candidate)
{
    constexpr std::size_t mostLaunches = 100;
    const std::deque<RawStep>& steps = candidate.series->steps.kept;
    std::vector<std::uint64_t> starts{0};
    for (std::size_t at = 1; at < steps.size() && starts.size() < mostLaunches; ++at) {
        // A rank may print its line a little after the others have gone on.
        const RawStep& before = steps[at - 1];
        const RawStep& step = steps[at];
        if (step.epoch >= 0 && (step.epoch + 1 < before.epoch ||
                                (step.epoch == before.epoch && step.step >= 0 && step.step < before.step / 4)))
            starts.push_back(before.line + 1);
    }
    starts.push_back(UINT64_MAX);
    for (std::size_t at = 1; at + 1 < starts.size(); ++at) {
        const std::optional<Nanos> before = candidate.roughMedian(starts[at - 1], starts[at]);
        const std::optional<Nanos> after = candidate.roughMedian(starts[at], starts[at + 1]);
        const auto next = std::ranges::upper_bound(launches, starts[at], {}, &JobLaunch::firstLine);
        if (before && after && differInPace(*before, *after) && next != launches.begin() &&
            (next == launches.end() || candidate.roughMedian(starts[at], next->firstLine)) &&
            candidate.roughMedian(std::prev(next)->firstLine, starts[at]))
            launches.insert(next, {{starts[at], std::exchange(std::prev(next)->ending, Ending::Unfinished)}});
    }
}

} // namespace

bool differInPace(Nanos time, Nanos other)
{
    return shareOf(std::max(time, other), std::min(time, other)) > 1.2;
}

std::vector<TimedLaunch> timeLaunches(const TrainingLog& log, std::span<const StepCandidate> candidates)
{
    std::vector<TimedLaunch> launches;
    launches.reserve(log.launches.size());
    for (const JobLaunch& launch : log.launches)
        launches.push_back({launch});
    const auto trusted =
        std::span(candidates.begin(), std::ranges::find(candidates, Trust::None, &StepCandidate::trust));
    for (const StepCandidate& candidate : trusted)
        addRestarts(launches, candidate);
    for (std::size_t at = 0; at < launches.size(); ++at) {
        TimedLaunch& launch = launches[at];
        if (at + 1 < launches.size())
            launch.endLine = launches[at + 1].firstLine;
        for (std::size_t place = 0; place < trusted.size() && !launch.time; ++place) {
            launch.candidate = place;
            if (trusted[place].timesEpochs == trusted.front().timesEpochs)
                launch.time = trusted[place].roughMedian(launch.firstLine, launch.endLine);
        }
    }
    if (JobLaunch& last = launches.back();
        last.ending == Ending::Unfinished && reachesTotals(log.samples->printed, last.firstLine))
        last.ending = Ending::Finished;
    return launches;
}

} // namespace npuscope
