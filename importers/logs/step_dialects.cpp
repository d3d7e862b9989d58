#include "logs/step_dialects.h"

#include "base/strings.h"
#include "logs/log_names.h"
#include "logs/log_text.h"

namespace npuscope {
namespace {

using MaybeReading = std::optional<StepReading>;

/// A number that is out of range gives zero, which is then skipped.
double amountOf(std::string_view text)
{
    return printedNumber(text).value_or(0);
}

double nanosIn(std::string_view unit)
{
    if (unit == "us")
        return 1e3;
    return unit == "ms" ? 1e6 : 1e9;
}

double nanosAtRate(double perSecond)
{
    return perSecond > 0 ? 1e9 / perSecond : 0;
}

MaybeReading readFrameworkLine(std::string_view line, const Cues& cues)
{
    static const std::vector<std::pair<std::size_t, Cue>> rows = [] {
        std::vector<std::pair<std::size_t, Cue>> timed;
        for (std::size_t place = 0; place < allDialects().size(); ++place) {
            if (allDialects()[place].time)
                timed.emplace_back(place, cueOfGram(allDialects()[place].cue));
        }
        return timed;
    }();
    for (const auto& [place, cue] : rows) {
        if (!cues.has(cue))
            continue;
        const Dialect& dialect = allDialects()[place];
        StepReading reading{.dialect = place, .rest = line};
        for (Pattern::Groups found;
             (!reading.value || dialect.addsUp) && dialect.time->find(reading.rest, found);) {
            reading.value = reading.value.value_or(0) + amountOf(found[1]);
            reading.rest.remove_prefix(found[0].data() + found[0].size() - reading.rest.data());
        }
        if (!reading.value)
            continue;
        if (dialect.unit != "samples")
            reading.value = dialect.unit == "per second" ? nanosAtRate(*reading.value)
                                                         : *reading.value * nanosIn(dialect.unit);
        if (Pattern::Groups found; dialect.wait && dialect.wait->find(line, found))
            reading.dataWait = amountOf(found[1]);
        return reading;
    }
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
    static const Pattern bar(R"(\b(\d+)/\1 (?:\[=+\] |(?:━)+ )?(?:- )?(\d+)s\b)");
    static const std::size_t keras = placeOfDialect("keras");
    static const Pattern perStep = logPattern("<N>(us|ms|s)/step");
    Pattern::Groups found;
    if (!hasFullCounter(line) || contains(line, "ETA") || !bar.find(line, found))
        return std::nullopt;
    // A download counts bytes.
    if (constexpr std::size_t mostDigits = 6; found[1].size() > mostDigits)
        return StepReading{keras};
    if (Pattern::Groups rate; perStep.find(line, rate))
        return StepReading{.dialect = keras, .value = amountOf(rate[1]) * nanosIn(rate[2]), .total = found[1]};
    if (contains(line, "/sample"))
        return StepReading{keras};
    const double count = amountOf(found[1]);
    return StepReading{
        .dialect = keras, .value = count > 0 ? amountOf(found[2]) * 1e9 / count : 0, .total = found[1]};
}

MaybeReading readProgressBar(std::string_view line)
{
    static const Pattern tqdm =
        logPattern(R"((\d+)/(\d+) (?:\[|\d+:\d\d).*?<N> ?((?:it|batch|step|iter)/s|s/(?:it|batch|step)))");
    // This matches the titles of bars that count anything but steps.
    static const Pattern otherWork(
        R"((?i)\b(?:loading|download|fetching|captur|compil|resolving|extracting|generating|tokeniz|converting|scanning|caching|saving|writing|copying|unpacking|indexing|processed prompts|adding requests|(?:map|filter)[ :]))");
    static const std::size_t bar = placeOfDialect("tqdm");
    Pattern::Groups found;
    if (!tqdm.find(line, found))
        return std::nullopt;
    const std::string_view title = line.substr(0, found[0].data() - line.data());
    if (otherWork.isFoundIn(title))
        return StepReading{bar};
    const double rate = amountOf(found[3]);
    return StepReading{.dialect = bar,
                       .value = found[4].starts_with('s') ? rate * 1e9 : nanosAtRate(rate),
                       .counter = found[1],
                       .total = found[2],
                       .title = title};
}

} // namespace

std::optional<StepReading> readStepTime(std::string_view line, const Cues& cues)
{
    if (MaybeReading reading = readFrameworkLine(line, cues))
        return reading;
    if (MaybeReading reading = readKerasBar(line))
        return reading;
    return cues.has(Cue::Tqdm, Cue::Phases) ? readProgressBar(line) : std::nullopt;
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
    static const Pattern loss =
        logPattern(R"((?i)(?<![\w./-])loss(?<!val loss|test loss|validation loss))"
                   R"(['"]?(?: is|\s*[:=])?[\s\['"]*((?>-?<N>)(?! ?[mu]?s\b(?! *[:=]))|nan\b|-?inf\b))");
    Pattern::Groups found;
    if (!cues.has(Cue::Loss) || !loss.find(cues.near(line, Cue::Loss), found))
        return std::nullopt;
    return printedNumber(found[1]);
}

std::optional<double> readNamedLoss(std::string_view line, const Cues& cues)
{
    static const Pattern loss = logPattern(
        R"((?i)(?<![\w./-])(?:(?:train/(?:samples/)?)?(?:train(?:ing)?|total|train[_./]total|epoch|batch)[_./-]?loss|loss[_./](?:train|total))['"]?(?: is|\s*[:=])?[\s\['"]*(-?<N>|nan\b|-?inf\b))");
    Pattern::Groups found;
    if (!cues.has(Cue::Loss) || !loss.find(line, found))
        return std::nullopt;
    return printedNumber(found[1]);
}

} // namespace npuscope
