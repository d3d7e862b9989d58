#include "logs/line_numbers.h"

#include "base/strings.h"
#include "logs/log_text.h"

#include <cmath>
#include <utility>

namespace npuscope {

namespace {

bool isAsciiLetter(char c)
{
    return toLower(c) >= 'a' && toLower(c) <= 'z';
}

bool continuesWord(char c)
{
    return isAsciiLetter(c) || isDigit(c) || c == '_' || c == '@';
}

/// The last few words of the text between two numbers.
std::string_view nameAtEndOf(std::string_view gap)
{
    for (std::size_t before = 0; std::exchange(before, gap.size()) != gap.size();) {
        gap = gap.substr(0, gap.find_last_not_of(" \t:=#[('\"<>") + 1);
        for (const std::string_view filler : {"：", " is", "tensor", "np.float32", "np.float64"}) {
            if (gap.ends_with(filler))
                gap.remove_suffix(filler.size());
        }
    }
    // A unit in brackets belongs to the name.
    std::size_t end = gap.size();
    if (const std::size_t open = gap.find_last_of("(["); open != std::string_view::npos && open > 1 &&
                                                         gap.size() - open <= 12 &&
                                                         (gap.back() == ')' || gap.back() == ']'))
        end = open;
    std::size_t start = gap.substr(0, end).find_last_of(",;|{}[]()\t:='\"") + 1;
    for (const std::string_view separator : {" - ", "，", "：", "  "}) {
        if (const std::size_t at = gap.substr(0, end).rfind(separator); at != std::string_view::npos)
            start = std::max(start, at + separator.size());
    }
    if (trimmed(gap.substr(start, end - start)).empty())
        return {};
    std::string_view name = gap.substr(start);
    constexpr int mostWords = 5;
    while (std::ranges::count(name, ' ') > mostWords)
        name.remove_prefix(name.find(' ') + 1);
    return name.substr(std::min(name.find_first_not_of(" -/%*."), name.size()));
}

double amountOrZero(std::string_view digits)
{
    return printedNumber(digits).value_or(0);
}

double tenToMinus(std::size_t digits)
{
    return std::pow(10.0, -static_cast<double>(digits));
}

// Each reader below takes what `rest` starts with, and returns its length, or zero if it is something else.

std::size_t readDialOrStamp(std::string_view rest, LineNumber& number)
{
    static const Pattern dial(
        R"(^(?:(?|(?:(\d{4})[-/.])?(\d\d?)[-/.](\d\d?)(?:[-/.]\d{2,4})?[ T_,-]+|([IWEF])(\d\d)(\d\d) )|\d{1,4} days?, )?(\d{1,4}):(\d\d)(?::(\d\d))?(?:[.,:](\d{1,9})(?:\.(\d{3}))?)?(?!\d))");
    Pattern::Groups found;
    if (!dial.find(rest, found))
        return 0;
    const std::string fraction = std::string(found[7]).append(found[8]);
    const bool hasHours = !found[6].empty() || !found[2].empty();
    double minutes = amountOrZero(found[4]);
    std::string_view seconds = found[5];
    if (hasHours) {
        const double days = contains(found[0], "day") ? amountOrZero(rest.substr(0, rest.find(' '))) : 0;
        minutes = (days * 24 + minutes) * 60 + amountOrZero(found[5]);
        seconds = found[6];
    }
    number.resolution = seconds.empty() ? 60e9 : 1e9 * tenToMinus(fraction.size());
    number.value =
        std::round((minutes * 60 + amountOrZero(seconds)) * 1e9 + amountOrZero(fraction) * number.resolution);
    // Without a year in front, day and month may be either way round. glog has its level there, and a leap year
    // has every date.
    std::optional<Nanos> stamp;
    if (!found[1].empty())
        stamp = civilTime({found[1].size() == 1 ? "2000" : found[1], found[2], found[3], found[4], found[5],
                           found[6], fraction});
    number.form = stamp ? NumberForm::Stamp : NumberForm::Dial;
    number.stamp = stamp.value_or(0);
    return found[0].size();
}

/// Reads a time such as "1h 2m 3s".
std::size_t readTimeInParts(std::string_view rest, LineNumber& number)
{
    static const Pattern parts(
        R"(^(?=\d+(?:d|h|m|min):? ?\d)(?:(\d+)d:? ?)?(?:(\d+)h:? ?)?(?:(\d+)m(?:in)?:? ?)?(?:(\d+(?:\.\d+)?)s)?(?<![ :])(?!\w))");
    Pattern::Groups found;
    if (!parts.find(rest, found) || found[0].empty())
        return 0;
    number.form = NumberForm::Time;
    number.value =
        (((amountOrZero(found[1]) * 24 + amountOrZero(found[2])) * 60 + amountOrZero(found[3])) * 60 +
         amountOrZero(found[4])) *
        1e9;
    number.resolution = found[4].empty() ? 60e9 : 1e9;
    return found[0].size();
}

std::size_t readDecimal(std::string_view rest, LineNumber& number)
{
    static const Pattern decimal(
        R"(^(?:(\d{1,3}(?:,\d{3})+)(?=[ /\]]|$)|-?\d++(?:\.(\d++))?+([eE][-+]?\d++)?+)(?!\.\d|[A-Za-z_]+\d))");
    Pattern::Groups found;
    if (!decimal.find(rest, found))
        return 0;
    number.value = found[1].empty() ? amountOrZero(found[0]) : amountOrZero(replaced(found[1], ",", ""));
    number.resolution = tenToMinus(found[2].size());
    if (!found[3].empty())
        number.resolution *= std::pow(10.0, amountOrZero(replaced(found[3].substr(1), "+", "")));
    return found[0].size();
}

/// Reads what follows a decimal number: a total, or a unit.
std::size_t readSuffix(std::string_view rest, LineNumber& number)
{
    static const Pattern suffix(
        R"(^(?:( */ *\d[\d,]*(?<!,)(?![.\d]))| ?(?:(us|µs|ms|msec|毫秒|s|secs?|seconds?|秒|mins?|minutes?)((?: ?/ ?| per )[A-Za-z]+)?|([A-Za-z]*/[A-Za-z]+))(?![\w/]|\s*[:=])))");
    Pattern::Groups found;
    if (!suffix.find(rest, found))
        return 0;
    const std::string_view unit = found[2];
    if (!found[1].empty())
        number.form = NumberForm::Fraction;
    if (!found[3].empty() || !found[4].empty())
        number.suffix = trimmed(found[0]);
    if (!unit.empty()) {
        double nanos = 1e9;
        if (unit == "us" || unit == "µs")
            nanos = 1e3;
        else if (unit.starts_with("ms") || unit == "毫秒")
            nanos = 1e6;
        else if (unit.starts_with("min"))
            nanos = 60e9;
        number.form = NumberForm::Time;
        number.value *= nanos;
        number.resolution *= nanos;
    }
    return found[0].size();
}

std::size_t readLineNumber(std::string_view rest, LineNumber& number)
{
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size() - 1);
    const char next = rest[digits];
    std::size_t length = 0;
    if (next == ':' || next == '-' || next == '/' || (next == '.' && digits == 4) ||
        rest.substr(digits).starts_with(" day"))
        length = readDialOrStamp(rest, number);
    else if (next == 'd' || next == 'h' || next == 'm')
        length = readTimeInParts(rest, number);
    if (length > 0) {
        number.text = rest.substr(0, length);
        return length;
    }
    length = readDecimal(rest, number);
    number.text = rest.substr(0, length);
    return length == 0 ? 0 : length + readSuffix(rest.substr(length), number);
}

/// Returns the word that `rest` starts with. It ends before the digits of "step100", but includes those of
/// "top1".
std::string_view wordAt(std::string_view rest)
{
    const std::string_view letters =
        rest.substr(0, std::ranges::find_if_not(rest, isAsciiLetter) - rest.begin());
    if (letters.size() < rest.size() && isDigit(rest[letters.size()]) &&
        std::ranges::any_of(std::array{"step", "iter", "epoch", "batch"},
                            [&](const char* counter) { return equalsNoCase(letters, counter); }))
        return letters;
    std::size_t length = 1;
    while (length < rest.size() &&
           (continuesWord(rest[length]) || (rest[length] == '.' && isDigit(rest[length - 1]))))
        ++length;
    return rest.substr(0, length);
}

/// The word that names the number before it, as in "100 steps" or "第100步".
std::string_view wordAfter(std::string_view rest)
{
    if (rest.starts_with("步") || rest.starts_with("轮"))
        return rest.substr(0, 3);
    if (rest.starts_with(' '))
        rest.remove_prefix(1);
    if (rest.empty() || !isAsciiLetter(rest.front()))
        return {};
    const std::string_view word = wordAt(rest);
    // A word that ends no clause is the name of the next number.
    const std::size_t next = rest.find_first_not_of(' ', word.size());
    const bool endsClause = next == std::string_view::npos || contains(",;|)].", rest.substr(next, 1));
    if (endsClause || word == "steps" || word == "iters")
        return word;
    return {};
}

} // namespace

void findNumbers(std::string_view line, std::vector<LineNumber>& numbers)
{
    constexpr std::size_t mostNumbers = 160;
    numbers.clear();
    std::size_t gapStart = 0;
    for (std::size_t at = 0; at < line.size() && numbers.size() < mostNumbers;) {
        const std::string_view rest = line.substr(at);
        const bool isNegative = rest.front() == '-' && rest.size() > 1 && isDigit(rest[1]) &&
                                (at == 0 || !continuesWord(line[at - 1]));
        if (!isNegative && !continuesWord(rest.front())) {
            ++at;
            continue;
        }
        LineNumber number;
        std::size_t length = isNegative || isDigit(rest.front()) ? readLineNumber(rest, number) : 0;
        if (rest.size() > 5 && rest[5] == ' ' && contains("IWEF", rest.substr(0, 1))) {
            length = readDialOrStamp(rest, number);
            number.text = rest.substr(0, length);
        }
        if (length == 0) {
            number.text = wordAt(rest);
            length = number.text.size();
            if (!equalsNoCase(number.text, "nan") && !equalsNoCase(number.text, "inf")) {
                at += length;
                continue;
            }
            number.value = printedNumber(number.text).value_or(0);
        }
        if (number.form != NumberForm::Stamp)
            number.name = nameAtEndOf(line.substr(gapStart, at - gapStart));
        at += length;
        gapStart = at;
        if ((number.name.empty() || number.name.ends_with("第")) && number.form <= NumberForm::Fraction &&
            number.suffix.empty())
            number.name = wordAfter(line.substr(at));
        numbers.push_back(number);
    }
}

} // namespace npuscope
