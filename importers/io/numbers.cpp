#include "io/numbers.h"

#include "text/strings.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace npuscope {
namespace {

template <class T>
std::optional<T> parseWhole(std::string_view text)
{
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string_view takeDigits(std::string_view& text)
{
    std::size_t count = 0;
    while (count < text.size() && isDigit(text[count]))
        ++count;
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

bool takeOneOf(std::string_view& text, char first, char second)
{
    const bool found = !text.empty() && (text.front() == first || text.front() == second);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

} // namespace

std::optional<std::int64_t> parseScaled(std::string_view text, int decimals)
{
    const bool negative = text.starts_with('-');
    takeOneOf(text, '-', '+');
    const std::string_view whole = takeDigits(text);
    const std::string_view fraction = takeOneOf(text, '.', ',') ? takeDigits(text) : std::string_view();
    if (whole.empty() && fraction.empty())
        return std::nullopt;
    if (takeOneOf(text, 'e', 'E')) {
        const auto exponent = parseWhole<std::int16_t>(text.substr(text.starts_with('+') ? 1 : 0));
        if (!exponent)
            return std::nullopt;
        decimals += *exponent;
    } else if (!text.empty()) {
        return std::nullopt;
    }

    const std::ptrdiff_t kept = std::ssize(whole) + decimals;
    const auto digitAt = [&](std::size_t index) -> unsigned {
        return index < whole.size()                     ? whole[index] - '0'
               : index - whole.size() < fraction.size() ? fraction[index - whole.size()] - '0'
                                                        : 0;
    };
    std::uint64_t value = 0;
    for (std::ptrdiff_t index = 0; index < kept; ++index) {
        if (value > latestTime / 10)
            return std::nullopt;
        value = value * 10 + digitAt(index);
    }
    if (kept >= 0 && digitAt(kept) >= 5)
        ++value;
    if (value > latestTime)
        return std::nullopt;
    return negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
}

std::optional<std::int64_t> parseInteger(std::string_view text)
{
    return parseWhole<std::int64_t>(text);
}

std::optional<std::uint64_t> parseUnsigned(std::string_view text)
{
    return parseWhole<std::uint64_t>(text);
}

std::optional<int> parseIndex(std::string_view text)
{
    const auto value = parseWhole<int>(text);
    return value && *value >= 0 && *value < std::numeric_limits<int>::max() ? value : std::nullopt;
}

bool isRoundedAway(std::string_view text)
{
    const std::size_t exponent = text.find_first_of("eE");
    return exponent != std::string_view::npos && std::ranges::count_if(text.substr(0, exponent), isDigit) < 12;
}

bool zeroIsFarFrom(TimeRange others)
{
    constexpr Nanos minute = 60'000'000'000;
    return others.start > std::max(minute, others.length());
}

std::optional<double> parseReal(std::string_view text)
{
    std::optional<double> value = parseWhole<double>(text);
    if (!value && contains(text, ","))
        value = parseWhole<double>(replaced(text, ",", "."));
    return value && std::isfinite(*value) ? value : std::nullopt;
}

} // namespace npuscope
