#pragma once

#include <cstdint>
#include <iostream>
#include <ostream>
#include <stdexcept>

namespace npuscope {

struct Console {
    /// Results.
    std::ostream& out;
    /// Problems, errors and progress.
    std::ostream& err;
    bool showProgress = false;
    /// What the path `-` reads.
    std::istream* in = &std::cin;
};

enum class Exit : std::uint8_t { Done = 0, GateFailed = 1, Usage = 2, Unreadable = 3 };

/// The command was called wrongly. The text is safe to print, and may have several lines.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace npuscope
