#include "logs/sample_collector.h"

#include "base/strings.h"
#include "io/text_source.h"
#include "logs/log_names.h"
#include "logs/log_text.h"

#include <charconv>
#include <cmath>
#include <tuple>
#include <utility>

namespace npuscope {
namespace {

constexpr std::size_t candidateCount = 3;

std::int32_t counterOf(std::string_view digits)
{
    std::int32_t number = -1;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number < (1 << 30) ? number : -1;
}

std::int32_t counterIn(const Pattern& pattern, std::string_view text)
{
    Pattern::Groups found;
    return pattern.find(text, found) ? counterOf(found[1]) : -1;
}

std::int32_t epochIn(std::string_view text)
{
    static const Pattern epoch(R"((?i)epoch[ :=\[]+(\d+))");
    return counterIn(epoch, text);
}

bool isStepTime(double value)
{
    return value > 0 && value <= static_cast<double>(longestDuration);
}

/// A plain `loss` that is printed fewer times than this is a summary's.
constexpr std::size_t fewestLosses = 8;
/// The user's pattern comes first in the table.
constexpr std::size_t patternPlace = 0;

/// Whether the line has a counter and a time, which makes its file a log of training whatever they mean.
bool tellsOfSteps(std::string_view text, const Cues& cues)
{
    static const Pattern timed(
        R"((?i)\d ?(?:ms|sec|s)/(?:step|batch|iter)|time per batch|\bloss *: *\d|^(?=.*(?:step|iter|epoch|batch)).*(?<![\w-])(?:duration|cost|step_time|time) *[:=] *[\d.]++(?!:)|\d\d:\d\d[,.]\d.*\b(?:step|iter|iteration)[ :=]+\d)");
    return cues.has(Cue::Step, Cue::Iter, Cue::Time, Cue::Keyword, Cue::Tqdm, Cue::Loss) &&
           timed.isFoundIn(text.substr(0, 1000));
}

} // namespace

Message faultOfPattern(const std::string& stepPattern)
{
    try {
        return Pattern(stepPattern).groupCount() == 0 ? Message("pattern.no-group", stepPattern) : Message();
    } catch (const std::invalid_argument& error) {
        return Message("pattern.invalid", stepPattern, error.what());
    }
}

SampleCollector::SampleCollector(const std::string& stepPattern)
    : m_byPattern(!stepPattern.empty()), m_patternFault(m_byPattern ? faultOfPattern(stepPattern) : Message())
{
    if (m_byPattern && m_patternFault.empty())
        m_pattern.emplace(stepPattern);
    for (const Dialect& dialect : allDialects())
        m_raw->series.push_back({dialect.name, {}});
    m_levels.resize(allDialects().size());
}

Advance SampleCollector::add(const TextLine& line, const Cues& cues)
{
    static const std::size_t keras = placeOfDialect("keras");
    static const std::size_t bar = placeOfDialect("tqdm");
    ++m_piece;
    if (isEvaluation(line.text, cues))
        return Advance::None;
    const std::optional<StepReading> reading =
        m_byPattern ? readByPattern(line.text, cues) : readStepTime(line.text, cues);
    m_sawAny = m_sawAny || reading || tellsOfSteps(line.text, cues);
    // Under this line an old Keras counts samples, and still calls them steps.
    m_kerasCountsSamples =
        m_kerasCountsSamples || (line.text.starts_with("Train on ") && contains(line.text, " samples"));
    static const Pattern heading(R"(^Epoch \d+/\d+\s*$)");
    if (line.text.starts_with("Epoch ") && heading.isFoundIn(line.text))
        m_openEpochs = std::min(m_openEpochs.value_or(0) + 1, 64);
    if (reading && reading->dialect == keras && !isKerasTraining(*reading, line.text))
        return Advance::None;
    const bool isBar = reading && reading->dialect == bar;
    const bool isSample = reading && isStepTime(reading->value.value_or(0));
    const bool hasMoved = isBar && isSample && keepBar(*reading, line);
    // Processes that write at once run their records together.
    for (auto next = reading; !isBar && next && next->value && next->dialect == reading->dialect;
         next = next->rest.empty() ? std::nullopt : readStepTime(next->rest, cues))
        keep(*next, line, cues);

    std::optional<double> loss = readLoss(line.text, cues);
    if (loss) {
        keepLoss(*loss, line, isSample ? std::optional<std::uint8_t>(reading->dialect) : std::nullopt);
    } else if (m_raw->allLosses.count < fewestLosses) {
        loss = readNamedLoss(line.text, cues);
        if (loss) {
            m_namedLosses.add({.value = *loss,
                               .line = static_cast<std::uint32_t>(line.number),
                               .piece = m_piece,
                               .notable = !std::isfinite(*loss)});
            m_namedTally.add(*loss);
        }
        m_sawAny = m_sawAny || m_namedTally.count > 1;
    }
    if (m_runningBar && (loss || (isBar && cues.has(Cue::Loss))))
        creditBar(line.text);
    if (isBar && reading->counter == reading->total)
        m_runningBar = nullptr;
    // A bar is drawn once more as its process ends.
    if (isBar)
        return hasMoved ? Advance::Bar : Advance::None;
    return isSample || loss ? Advance::Step : Advance::None;
}

/// `predict` draws a bar with no figures. `evaluate` draws one under no epoch's heading, and mostly a shorter
/// one.
bool SampleCollector::isKerasTraining(const StepReading& reading, std::string_view text)
{
    if (m_kerasCountsSamples || !contains(text, ": ") || (m_openEpochs == 0 && !contains(text, "val_")))
        return false;
    if (m_openEpochs > 0)
        --*m_openEpochs;
    const std::int32_t total = counterOf(reading.total);
    if (total < 0)
        return true;
    if (total / 2 >= m_kerasTotal && m_kerasTotal > 0) {
        seriesAt(reading.dialect) = {};
        m_levels[reading.dialect] = {};
        for (RawLoss& loss : m_raw->losses.kept) {
            if (loss.dialect == reading.dialect)
                loss.dialect.reset();
        }
    }
    m_kerasTotal = std::max(m_kerasTotal, total);
    return total > m_kerasTotal / 2;
}

void SampleCollector::keepLoss(double loss, const TextLine& line, std::optional<std::uint8_t> dialect)
{
    const bool standsOut =
        !std::isfinite(loss) || std::abs(loss) > 4 * std::abs(m_raw->allLosses.last.value_or(loss));
    m_raw->losses.add({loss, static_cast<std::uint32_t>(line.number), m_piece, 0, dialect, standsOut});
    m_raw->allLosses.add(loss);
    if (dialect)
        seriesAt(*dialect).losses.add(loss);
    m_sawAny = true;
}

std::optional<StepReading> SampleCollector::readByPattern(std::string_view text, const Cues& cues)
{
    static const Pattern timeLike(R"((?i)(?:time|cost|duration|elapsed)\w*\W{1,4}\d|\d ?(?:ms|sec|s)\b)");
    static const Pattern decimal(R"(\d\.\d)");
    text = text.substr(0, 4096);
    if (m_raw->candidates.size() < candidateCount && seriesAt(patternPlace).steps.count == 0) {
        if (cues.has(Cue::Step, Cue::Iter, Cue::Epoch, Cue::Loss) && timeLike.isFoundIn(text))
            m_raw->candidates.push_back(keptText(text));
        else if (m_weakCandidates.size() < candidateCount && decimal.isFoundIn(text))
            m_weakCandidates.push_back(keptText(text));
    }
    Pattern::Groups found;
    // The pattern was typed in Unicode, whatever the log was saved in.
    const std::string decoded = decodeText(text);
    const Pattern::Outcome outcome = m_pattern ? m_pattern->search(decoded, found) : Pattern::Outcome::NotFound;
    // The limit bounds one line; reaching it on every line of a large log would take hours.
    if (outcome == Pattern::Outcome::GaveUp && ++m_timesGivenUp == 20) {
        m_pattern.reset();
        m_patternFault = Message("pattern.too-costly");
    }
    if (outcome != Pattern::Outcome::Found)
        return std::nullopt;
    return StepReading{patternPlace, printedNumber(trimmed(found[1])).value_or(0)};
}

void SampleCollector::keep(const StepReading& reading, const TextLine& line, const Cues& cues)
{
    static const Pattern stepNumber(R"((?i)(?<![a-z/])(?<!per[ _])(?:step|iter|iteration)[ :=\[]+(\d+))");
    static const Pattern iterCount(R"(\biter[ :=]+(\d+))");
    RawSeries& series = seriesAt(reading.dialect);
    if (!isStepTime(*reading.value)) {
        ++series.skipped;
        return;
    }
    RawStep step{.value = *reading.value,
                 .line = static_cast<std::uint32_t>(line.number),
                 .piece = m_piece,
                 .hasUnit = !m_byPattern};
    if (cues.has(Cue::Step, Cue::Iter))
        step.step = counterIn(stepNumber, cues.near(line.text, Cue::Step, Cue::Iter));
    if (cues.has(Cue::Epoch))
        step.epoch = epochIn(line.text.substr(cues.firstOf(Cue::Epoch)));

    if (m_byPattern && (series.steps.count == 0 || series.commonIter)) {
        const std::int64_t iter = counterIn(iterCount, line.text);
        const bool same = iter > 1 && series.commonIter.value_or(iter) == iter;
        series.commonIter = same ? std::optional(iter) : std::nullopt;
    }
    if (reading.dataWait && *reading.dataWait * 1e9 <= static_cast<double>(longestDuration))
        step.dataWait = std::llround(*reading.dataWait * 1e9);
    const std::string& name = m_raw->series[reading.dialect].first;
    series.runningMeans |= name == "paddle" && contains(line.text, "ppcls");
    series.includesValidation |= name == "keras" && contains(line.text, "val_");

    double& level = m_levels[reading.dialect];
    step.notable = step.value > 2 * level;
    level += (step.value - level) / static_cast<double>(std::min<std::uint64_t>(series.steps.count + 1, 64));
    series.steps.add(step);
}

/// Returns whether the bar has moved on.
bool SampleCollector::keepBar(const StepReading& reading, const TextLine& line)
{
    static const Pattern number(R"(\d+(?![\d%]))");
    // YOLO's title is the epoch and the memory in use.
    static const Pattern ofTraining(R"((?i)train|epoch|step|iter|^ *\d+/\d+ +[\d.]+G )");
    static const Pattern ofEpochs(R"((?i)epochs?(?: progress)?: +\d+%)");
    constexpr std::size_t mostBars = 32;
    const bool isOfEvaluation = !reading.title.empty() && hasLogWord(LogWord::OtherWork, reading.title);
    const std::string key = std::string(reading.total) + (isOfEvaluation ? "e" : "");
    if (m_bars.size() == mostBars && !m_bars.contains(key))
        m_bars.erase(
            std::ranges::min_element(m_bars, {}, [](const auto& entry) { return entry.second.lines; }));
    Bar& bar = m_bars[key];
    m_runningBar = &bar;
    if (++bar.lines == 1) {
        bar.isOfEvaluation = isOfEvaluation;
        bar.isOfTraining = ofTraining.isFoundIn(reading.title);
        bar.isTitledEpochs = ofEpochs.isFoundIn(reading.title);
    }
    Pattern::Groups found;
    const std::string epoch(number.find(reading.title, found) ? found[0] : "");
    // A terminal keeps only the finished bar of each epoch.
    const bool isNextEpoch = std::exchange(bar.epoch, epoch) != epoch && reading.counter == reading.total;
    const std::optional<RawStep> before =
        std::exchange(bar.drawn, RawStep{reading.value.value(), static_cast<std::uint32_t>(line.number),
                                         m_piece, counterOf(reading.counter)});
    if (before && before->step == bar.drawn->step && !isNextEpoch)
        return false;
    if (before)
        bar.steps.add(*before);
    return true;
}

/// A loss that is printed while a bar runs shows that the bar is training's.
void SampleCollector::creditBar(std::string_view text)
{
    ++m_runningBar->losses;
    if (const std::int32_t epoch = epochIn(text);
        epoch > 0 && std::abs(epoch - m_runningBar->drawn.value().step) < 2)
        ++m_runningBar->epochLosses;
}

void SampleCollector::keepBestBar(bool ofEpochs)
{
    const auto mayBe = [&](const Bar& bar) { return !bar.isOfEvaluation && bar.countsEpochs() == ofEpochs; };
    const auto best = std::ranges::max_element(m_bars, {}, [&](const auto& entry) {
        const Bar& bar = entry.second;
        return std::tuple(mayBe(bar), bar.isOfTraining || bar.losses > 0, bar.losses, bar.lines);
    });
    if (best == m_bars.end() || !mayBe(best->second))
        return;
    Bar& bar = best->second;
    const std::size_t place = placeOfDialect(ofEpochs ? "epoch-bar" : "tqdm");
    RawSeries& series = seriesAt(place);
    series.steps = bar.steps;
    series.steps.add(bar.drawn.value());
    series.isInDoubt = !bar.isOfTraining && bar.losses == 0;
    // Only now is it known which drawings count, and with them their losses.
    if (ofEpochs || series.steps.level > 0 || m_raw->losses.level > 0)
        return;
    series.losses = {};
    for (RawLoss& loss : m_raw->losses.kept) {
        if (loss.dialect == place &&
            std::ranges::binary_search(series.steps.kept, loss.piece, {}, &RawStep::piece))
            series.losses.add(loss.value);
        else if (loss.dialect == place)
            loss.dialect.reset();
    }
}

std::shared_ptr<RawSamples> SampleCollector::finish() &&
{
    if (m_raw->allLosses.count < fewestLosses && m_namedTally.count > m_raw->allLosses.count) {
        m_raw->losses = std::move(m_namedLosses);
        m_raw->allLosses = m_namedTally;
        for (auto& [name, series] : m_raw->series)
            series.losses = {};
    }
    keepBestBar(false);
    keepBestBar(true);
    if (m_raw->candidates.empty())
        m_raw->candidates = std::move(m_weakCandidates);
    return std::move(m_raw);
}

} // namespace npuscope
