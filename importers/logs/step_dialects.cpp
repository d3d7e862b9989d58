#include "logs/step_dialects.h"

#include "base/strings.h"
#include "logs/log_text.h"

namespace npuscope {
namespace {

using MaybeReading = std::optional<StepReading>;

/// Zero, which is skipped, if it is out of range.
double amountOf(std::string_view text)
{
    return printedNumber(text).value_or(0);
}

double nanosIn(std::string_view unit)
{
    return unit == "us" ? 1e3 : unit == "ms" ? 1e6 : 1e9;
}

double nanosAtRate(double perSecond)
{
    return perSecond > 0 ? 1e9 / perSecond : 0;
}

std::optional<double> amountIn(const Pattern& pattern, std::string_view line)
{
    Pattern::Groups found;
    return pattern.find(line, found) ? std::optional(amountOf(found[1])) : std::nullopt;
}

MaybeReading readFrameworkLine(std::string_view line, const Cues& cues)
{
    static const Pattern mindFormers = logPattern("per_step_time: *<N> *ms");
    static const Pattern mindSpore = logPattern("per step time: *<N> *ms");
    static const Pattern megatron = logPattern(R"(elapsed time per iteration \(ms\): *<N>)");
    static const Pattern paddle = logPattern("batch_cost: *<N>");
    static const Pattern paddleWait = logPattern("reader_cost: *<N>");
    static const Pattern mmEngine = logPattern(R"(\btime: <N>,? +data(?:_time)?: <N>)");
    static const Pattern imageNet = logPattern(R"(Epoch: ?\[.*\bTime +<N> +\()");
    static const Pattern imageNetWait = logPattern("Data +<N>");
    static const Pattern estimator = logPattern("global_step/sec: *<N>");
    Pattern::Groups found;
    if (cues.has(Cue::StepTime) && mindFormers.find(line, found))
        return StepReading{LogDialect::MindFormers, amountOf(found[1]) * 1e6};
    if (cues.has(Cue::StepTime) && mindSpore.find(line, found))
        return StepReading{LogDialect::MindSpore, amountOf(found[1]) * 1e6};
    if (cues.has(Cue::Megatron) && megatron.find(line, found))
        return StepReading{LogDialect::Megatron, amountOf(found[1]) * 1e6};
    if (cues.has(Cue::BatchCost) && paddle.find(line, found))
        return StepReading{LogDialect::Paddle, amountOf(found[1]) * 1e9, true, amountIn(paddleWait, line)};
    if (cues.has(Cue::Time) && cues.has(Cue::Data) && mmEngine.find(line, found))
        return StepReading{LogDialect::MmEngine, amountOf(found[1]) * 1e9, true, amountOf(found[2])};
    if (cues.has(Cue::Time) && cues.has(Cue::Epoch) && imageNet.find(line, found))
        return StepReading{LogDialect::ImageNet, amountOf(found[1]) * 1e9, true, amountIn(imageNetWait, line)};
    if (cues.has(Cue::PerSecond) && estimator.find(line, found))
        return StepReading{LogDialect::Estimator, nanosAtRate(amountOf(found[1]))};
    return std::nullopt;
}

/// Whether some slash has the same digits on both sides. No four bytes give that away.
bool hasFullCounter(std::string_view line)
{
    for (std::size_t slash = line.find('/'); slash != std::string_view::npos;
         slash = line.find('/', slash + 1)) {
        std::size_t start = slash;
        while (start > 0 && isDigit(line[start - 1]))
            --start;
        if (start < slash && line.substr(slash + 1).starts_with(line.substr(start, slash - start)))
            return true;
    }
    return false;
}

MaybeReading readKerasBar(std::string_view line)
{
    static const Pattern bar(R"(\b(\d+)/\1\b.*? (\d+)s\b)");
    static const Pattern perStep = logPattern("<N>(us|ms|s)/step");
    Pattern::Groups found;
    if (!hasFullCounter(line) || contains(line, "ETA") || !bar.find(line, found))
        return std::nullopt;
    if (Pattern::Groups rate; perStep.find(line, rate))
        return StepReading{LogDialect::Keras, amountOf(rate[1]) * nanosIn(rate[2])};
    if (contains(line, "/sample"))
        return StepReading{LogDialect::Keras};
    const double count = amountOf(found[1]);
    return StepReading{LogDialect::Keras, count > 0 ? amountOf(found[2]) * 1e9 / count : 0};
}

MaybeReading readScriptLine(std::string_view line, const Cues& cues)
{
    static const Pattern perStep = logPattern(R"(<N> ?(ms|sec|s)/(?:step|batch|iter)\b)");
    static const Pattern perBatch = logPattern("time per batch:? *<N>");
    static const Pattern keyword = logPattern(
        R"((?<![\w-])(?<![Ee]poch )(duration|cost|step_time|time) *[:=] *<N> *(us|ms|sec|s)?(?![A-Za-z0-9.:]))");
    static const Pattern tqdm = logPattern(R"((\d+)/(\d+) \[.*?<N>(it/s|s/it))");
    // The titles of bars that count anything but steps.
    static const Pattern otherWork(
        R"((?i)\b(?:loading|download|fetching|captur|compil|resolving|extracting|generating|tokeniz|converting|processed prompts|adding requests|(?:map|filter)[ :]))");
    static const Pattern rateAfter = logPattern("(?:examples/s|FPS): *<N>");
    static const Pattern rateBefore = logPattern("<N> ?(?:samples|examples|images)/s");
    Pattern::Groups found;
    if (cues.has(Cue::PerStep) && (perStep.find(line, found) || perBatch.find(line, found)))
        return StepReading{LogDialect::PerStep, amountOf(found[1]) * nanosIn(found[2])};
    const bool namesStep = cues.has(Cue::Step, Cue::Iter) ||
                           (cues.has(Cue::Epoch) && containsNoCase(line, "epoch")) ||
                           (cues.has(Cue::Batch) && containsNoCase(line, "batch"));
    if (namesStep && cues.has(Cue::Keyword, Cue::Time) &&
        keyword.find(cues.near(line, Cue::Keyword, Cue::Time), found)) {
        const auto dialect =
            static_cast<LogDialect>(std::ranges::find(logDialectKeys, found[1]) - logDialectKeys.begin());
        const bool hasUnit = !found[3].empty();
        return StepReading{dialect, amountOf(found[2]) * (hasUnit ? nanosIn(found[3]) : 1), hasUnit};
    }
    if (cues.has(Cue::Tqdm) && tqdm.find(line, found)) {
        if (otherWork.isFoundIn(line.substr(0, found[0].data() - line.data())))
            return StepReading{LogDialect::Tqdm};
        const double rate = amountOf(found[3]);
        return StepReading{.dialect = LogDialect::Tqdm,
                           .value = found[4] == "it/s" ? nanosAtRate(rate) : rate * 1e9,
                           .counter = found[1],
                           .total = found[2]};
    }
    if (cues.has(Cue::Throughput) && (rateAfter.find(line, found) || rateBefore.find(line, found)))
        return StepReading{LogDialect::Throughput, amountOf(found[1])};
    return std::nullopt;
}

} // namespace

std::optional<StepReading> readStepTime(std::string_view line, const Cues& cues)
{
    if (MaybeReading reading = readFrameworkLine(line, cues))
        return reading;
    if (MaybeReading reading = readKerasBar(line))
        return reading;
    return readScriptLine(line, cues);
}

bool isEvaluation(std::string_view line, const Cues& cues)
{
    constexpr auto marks =
        std::to_array<std::string_view>({"[EVAL]", "[Eval]", "(val)", "(test)", "Test:", "END epoch"});
    return cues.has(Cue::Evaluation) &&
           std::ranges::any_of(marks, [&](std::string_view mark) { return contains(line, mark); });
}

std::optional<double> readLoss(std::string_view line, const Cues& cues)
{
    static const Pattern loss = logPattern(R"((?i)(?<![\w./-])loss(?<!val loss|test loss|validation loss))"
                                           R"('?(?: is|\s*[:=])?[\s\[]*(-?<N>|nan\b|-?inf\b))");
    Pattern::Groups found;
    return cues.has(Cue::Loss) && loss.find(cues.near(line, Cue::Loss), found) ? printedNumber(found[1])
                                                                               : std::nullopt;
}

} // namespace npuscope
