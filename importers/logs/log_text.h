#pragma once

#include "base/nanos.h"
#include "base/pattern.h"

#include <optional>

namespace npuscope {

/// Reads `nan` and `inf` too.
std::optional<double> printedNumber(std::string_view text);

/// `fields` are the digits of year, month, day, hour, minute and second, and those after the decimal mark.
std::optional<Nanos> civilTime(const std::array<std::string_view, 7>& fields);

/// A line, and the process that wrote it as the prefixes of launchers and loggers tell.
struct LineOrigin {
    /// The line without those prefixes. It keeps its own indentation.
    std::string_view text;
    /// The same for all lines of one process, and for all lines that do not name theirs.
    std::uint64_t process = 0;
};

LineOrigin originOf(std::string_view line);
std::optional<int> rankIn(std::string_view line);
/// Returns the first date and time of a line.
std::optional<Nanos> timestampIn(std::string_view line);

} // namespace npuscope
