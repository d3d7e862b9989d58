#pragma once

#include <stdexcept>

namespace npuscope {

/// The user's step pattern is of no use. The text is safe to print, and may have several lines.
class PatternError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace npuscope
