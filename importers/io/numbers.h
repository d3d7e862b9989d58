#pragma once

#include "base/nanos.h"

#include <optional>
#include <string_view>

namespace npuscope {

// Each takes the whole text or nothing. A comma may be the decimal mark.

/// The number times 10^`decimals`, rounded half away from zero, without passing through a double: one is
/// 250 ns coarse at epoch microseconds. Nothing if it passes `latestTime`.
std::optional<std::int64_t> parseScaled(std::string_view text, int decimals);

inline std::optional<Nanos> parseMicros(std::string_view text)
{
    return parseScaled(text, 3);
}

std::optional<std::int64_t> parseInteger(std::string_view text);
std::optional<std::uint64_t> parseUnsigned(std::string_view text);
/// A device, rank or similar id: not negative, and small.
std::optional<int> parseIndex(std::string_view text);
/// Finite values only.
std::optional<double> parseReal(std::string_view text);

/// A spreadsheet shows a long number as 1.73641E+15, and saves what it shows.
bool isRoundedAway(std::string_view text);

/// Whether a start of zero is a lost one, given the range of all other starts. Near them, it is real.
bool zeroIsFarFrom(TimeRange others);

} // namespace npuscope
