#include "present/log_facts.h"

#include "base/strings.h"
#include "present/quantities.h"

#include <cassert>
#include <cmath>

#include <fmt/ranges.h>

namespace npuscope {
namespace {

/// A plain "batch size" may be that of one rank or one micro-batch, so only the global one counts.
std::optional<std::int64_t> printedBatchSize(const PrintedSeries& printed)
{
    for (const TitledSeries& series : listSeries(printed)) {
        if (!containsNoCase(replaced(series.column->name, "_", " "), "global batch size"))
            continue;
        const double size = series.median();
        if (size >= 1 && size <= 1e9 &&
            std::ranges::all_of(series.column->values, [&](double each) { return each == size; }))
            return std::llround(size);
    }
    return std::nullopt;
}

Message describeLaunch(const LogFigures& figures, std::size_t place)
{
    const TimedLaunch& launch = figures.launches.at(place);
    const Message text("log.launch", place + 1, launch.firstLine, titleOf(launch.ending));
    return launch.time ? Message(figures.epoch ? "log.launch-epochs" : "log.launch-steps", text,
                                 asDuration(*launch.time))
                       : text;
}

} // namespace

double peakOfSeries(SeriesRef series)
{
    double peak = 0;
    for (const double value : series.column->values) {
        if (std::isfinite(value))
            peak = std::max(peak, value);
    }
    return peak;
}

Message titleOf(Ending ending)
{
    return Message("ending." + std::string(keyOf(ending)));
}

Message describeMissingSteps(const LogFigures& figures)
{
    if (figures.epoch)
        return Message("log.only-epochs", asDuration(*figures.epoch));
    std::vector<Message> times;
    for (const UnconfirmedTime& time : figures.unconfirmed) {
        const bool isNumber = time.key.starts_with(numberPrefix);
        times.emplace_back(isNumber ? "log.number-offered" : "log.dialect-offered",
                           time.key.substr(isNumber ? numberPrefix.size() : 0), asDuration(time.median),
                           time.line);
    }
    return times.empty() ? Message("log.no-times") : Message("log.unconfirmed", joined("; ", times));
}

std::vector<Fact> describeLogSeries(const Run& run)
{
    constexpr std::size_t mostLaunches = 5;
    const TrainingLog& log = *run.log;
    const LogFigures& figures = *run.logFigures;
    std::vector<Fact> facts;
    if (const SeriesRef source = figures.source; !figures.dialect.empty()) {
        const bool isNamed = source && !source.column->name.empty() && source.column->form < NumberForm::Dial;
        facts.emplace_back("summary.read-from",
                           isNamed ? Message("summary.read-from-value", source.column->name, figures.sourceLine)
                                   : Message("summary.read-from-line", figures.sourceLine));
    }
    const std::size_t launches = figures.launches.size();
    for (std::size_t place = launches - std::min(launches, mostLaunches); launches > 1 && place < launches;
         ++place)
        facts.emplace_back("summary.launch", describeLaunch(figures, place));
    if (const std::optional<Nanos> typicalStep = figures.times.typical) {
        std::vector<std::string> parts;
        for (const StepPartSeries& part : findStepParts(log.samples->printed))
            parts.push_back(fmt::format("{} {} ({})", part.name, formatDuration(part.median),
                                        formatShare(shareOf(part.median, *typicalStep), 0)));
        if (!parts.empty())
            facts.emplace_back("summary.step-parts", asText(fmt::format("{}", fmt::join(parts, ", "))));
    }
    const std::optional<ServingSeries> serving = findServingSeries(log.samples->printed);
    if (!serving)
        return facts;
    const std::size_t reports = serving->generatedTokens.kind->lines.size();
    facts.emplace_back("summary.generation", serving->busyMedian ? Message("summary.generation-value",
                                                                           asDecimal(*serving->busyMedian, 1),
                                                                           serving->busyReports, reports)
                                                                 : Message("summary.idle-server", reports));
    for (const auto& [series, id] : {std::pair(serving->running, "summary.most-running"),
                                     {serving->waiting, "summary.most-waiting"},
                                     {serving->cache, "summary.most-cache"}}) {
        if (series && serving->busyMedian)
            facts.emplace_back(id, series == serving->cache
                                       ? asShare(peakOfSeries(series) / 100, 1)
                                       : asText(fmt::format("{:g}", peakOfSeries(series))));
    }
    return facts;
}

Throughput throughputOf(const Run& run)
{
    assert(run.log);
    const LogFigures& figures = *run.logFigures;
    Throughput throughput{run.options.batchSize};
    if (!throughput.batchSize && figures.times.typical && figures.printedThroughput.empty())
        throughput.batchSize = printedBatchSize(run.log->samples->printed);
    if (!throughput.batchSize)
        return {.rates = figures.printedThroughput};
    const auto rateOf = [&](Nanos step) { return samplesPerSecond(*throughput.batchSize, step); };
    std::ranges::transform(figures.steps, std::back_inserter(throughput.rates), rateOf, &Step::duration);
    if (figures.times.typical)
        throughput.typical = rateOf(*figures.times.typical);
    if (run.options.target)
        throughput.target = rateOf(*run.options.target);
    return throughput;
}

Message describeLogSteps(const LogFigures& figures)
{
    const std::size_t warmup = figures.times.warmup.size();
    return countedMessage(warmup > 0 ? "summary.log-steps-warmup" : "summary.log-steps",
                          static_cast<std::int64_t>(figures.sampleCount - warmup), figures.dialect, warmup);
}

Message describePace(Nanos step, const RunOptions& options)
{
    const auto pace = [&](Nanos time) {
        // A target can be missed by less than three digits show.
        std::string millis = fmt::format("{}.{:06}", time / 1'000'000, time % 1'000'000);
        millis.erase(millis.find_last_not_of('0') + 1);
        if (millis.ends_with('.'))
            millis.pop_back();
        return options.batchSize ? Message("pace.with-rate", millis,
                                           fmt::format("{:.1f}", samplesPerSecond(*options.batchSize, time)))
                                 : Message("pace.time", millis);
    };
    if (!options.target)
        return pace(step);
    return Message(step <= *options.target ? "pace.met" : "pace.missed", pace(step), pace(*options.target));
}

} // namespace npuscope
