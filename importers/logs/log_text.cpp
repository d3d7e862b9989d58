#include "logs/log_text.h"

#include "base/strings.h"
#include "io/numbers.h"

#include <charconv>
#include <chrono>

namespace npuscope {

std::optional<double> printedNumber(std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<Nanos> civilTime(const std::array<std::string_view, 7>& fields)
{
    namespace chrono = std::chrono;
    const auto number = [&](std::size_t index) { return parseIndex(fields[index]).value_or(0); };
    const chrono::year_month_day date{chrono::year(number(0)), chrono::month(number(1)),
                                      chrono::day(number(2))};
    if (number(0) < 1970 || number(0) > 2095 || !date.ok())
        return std::nullopt;
    const chrono::seconds whole = chrono::sys_days(date).time_since_epoch() + chrono::hours(number(3)) +
                                  chrono::minutes(number(4)) + chrono::seconds(number(5));
    Nanos time = whole.count();
    for (std::size_t digit = 0; digit < 9; ++digit)
        time = time * 10 + (digit < fields[6].size() ? fields[6][digit] - '0' : 0);
    return time;
}

LineOrigin originOf(std::string_view line)
{
    // The group is the last prefix that names a process.
    static const Pattern prefixes(
        R"(^(?: ?(?:(?|\[(?:rank|default|Rank )?(\d+)\]:(?!$)|(?:[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d [\d:]+ \d{4})?\[\d+,(\d+)\]<std\w+>:|\((?:[\w:.\- ]+ )?pid=(\d+)[^)]*\)|(\d{1,5}|\d+(?:\.\d+){3}):(?= ))|(?:ERROR|CRITICAL) \d\d-\d\d [\d:.]+ (?:\[[^\]]+\]|\w+\.py:\d+\])|\d{4}-\d\d-\d\dT[\d:.]+Z))+ ?)");
    Pattern::Groups found;
    if (!prefixes.find(line, found))
        return {line};
    return {line.substr(found[0].size()), found[1].empty() ? 0 : std::hash<std::string_view>()(found[1])};
}

std::optional<int> rankIn(std::string_view line)
{
    static const Pattern rank(
        R"((?:\[[Rr]ank ?|RankID:|Worker\w*_[A-Z]P|VllmWorker(?:-| rank=)|WorkerProc rank=|local_rank: |rank +: |(?:Exception: p|-- P|noticed that p)rocess (?:rank )?)(\d{1,6}))");
    Pattern::Groups found;
    return rank.find(line, found) ? parseIndex(found[1]) : std::nullopt;
}

std::optional<Nanos> timestampIn(std::string_view line)
{
    static const Pattern stamp(R"((\d{4})-(\d\d)-(\d\d)[-T ](\d\d):(\d\d):(\d\d)(?:[.,](\d+)(?:\.(\d{3}))?)?)");
    Pattern::Groups found;
    if (!stamp.find(line, found))
        return std::nullopt;
    return civilTime(
        {found[1], found[2], found[3], found[4], found[5], found[6], std::string(found[7]).append(found[8])});
}

} // namespace npuscope
