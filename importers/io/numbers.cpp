#include "io/numbers.h"

#include "base/strings.h"

#include <bit>
#include <cstring>

namespace npuscope {
namespace {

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
    if (found)
        text.remove_prefix(1);
    return found;
}

/// Parses eight digits at once. Returns nothing if they are not all digits.
std::optional<std::uint64_t> eightDigits(const char* text)
{
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t eachByte = 0x0101010101010101;
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text, sizeof bytes);
    bytes ^= '0' * eachByte;
    if (((bytes | (bytes + 6 * eachByte)) & 0xF0 * eachByte) != 0)
        return std::nullopt;
    // Neighbours join into numbers of two digits, then four, then eight.
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF;
    return (bytes * 10'000 + (bytes >> 32)) & 0xFFFFFFFF;
}

/// The slow path of `parseScaled`, which also takes a sign, a decimal comma or an exponent.
[[gnu::noinline]] std::int64_t parseAnySpelling(std::string_view text, int decimals)
{
    const bool negative = text.starts_with('-');
    takeOneOf(text, '-', '+');
    const std::string_view whole = takeDigits(text);
    const std::string_view fraction = takeOneOf(text, '.', ',') ? takeDigits(text) : std::string_view();
    if (whole.empty() && fraction.empty())
        return noScaledNumber;
    if (takeOneOf(text, 'e', 'E')) {
        const auto exponent = parseWhole<std::int16_t>(text.substr(text.starts_with('+') ? 1 : 0));
        if (!exponent)
            return noScaledNumber;
        decimals += *exponent;
    } else if (!text.empty()) {
        return noScaledNumber;
    }

    const std::ptrdiff_t kept = std::ssize(whole) + decimals;
    const auto digitAt = [&](std::size_t index) -> unsigned {
        if (index < whole.size())
            return whole[index] - '0';
        index -= whole.size();
        return index < fraction.size() ? fraction[index] - '0' : 0;
    };
    std::uint64_t value = 0;
    for (std::ptrdiff_t index = 0; index < kept; ++index) {
        if (value > latestTime / 10)
            return noScaledNumber;
        value = value * 10 + digitAt(index);
    }
    if (kept >= 0 && digitAt(kept) >= 5)
        ++value;
    if (value > latestTime)
        return noScaledNumber;
    return negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
}

} // namespace

std::int64_t parsePlainScaled(std::string_view text, int decimals)
{
    constexpr std::size_t safeDigits = 19;
    std::uint64_t value = 0;
    std::size_t at = 0;
    for (; at + 8 <= text.size(); at += 8) {
        const std::optional<std::uint64_t> eight = eightDigits(&text[at]);
        if (!eight)
            break;
        value = value * 100'000'000 + *eight;
    }
    for (; at < text.size() && isDigit(text[at]); ++at)
        value = value * 10 + static_cast<unsigned>(text[at] - '0');
    if (at == 0 || at + decimals > safeDigits || (at < text.size() && text[at] != '.'))
        return -1;
    for (++at; at < text.size(); ++at, --decimals) {
        const auto digit = static_cast<unsigned>(text[at] - '0');
        if (digit > 9)
            return -1;
        // The first digit past the last that is kept rounds.
        if (decimals > 0)
            value = value * 10 + digit;
        else if (decimals == 0 && digit >= 5)
            ++value;
    }
    for (; decimals > 0; --decimals)
        value *= 10;
    return value <= latestTime ? static_cast<std::int64_t>(value) : -1;
}

std::int64_t parseScaledOrNone(std::string_view text, int decimals)
{
    const std::int64_t plain = parsePlainScaled(text, decimals);
    return plain >= 0 ? plain : parseAnySpelling(text, decimals);
}

bool isRoundedAway(std::string_view text)
{
    const std::size_t exponent = std::min(text.find('e'), text.find('E'));
    return exponent != std::string_view::npos && std::ranges::count_if(text.substr(0, exponent), isDigit) < 12;
}

double parseRealOrNan(std::string_view text)
{
    if (const double plain = parseShortRealOrNan(text); !std::isnan(plain))
        return plain;
    std::optional<double> value = parseWhole<double>(text);
    if (!value && contains(text, ","))
        value = parseWhole<double>(replaced(text, ",", "."));
    return value.value_or(std::numeric_limits<double>::quiet_NaN());
}

} // namespace npuscope
