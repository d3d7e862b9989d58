#pragma once

#include "present/catalogue.h"
#include "present/wording.h"

#include <cstdint>
#include <iostream>
#include <ostream>

namespace npuscope {

struct Console {
    /// Results.
    std::ostream& out;
    /// Problems, errors and progress.
    std::ostream& err;
    bool showProgress = false;
    /// Whether the process ends with the command, which then need not free what it has read.
    bool endsProcess = false;
    /// The path `-` reads this stream.
    std::istream* in = &std::cin;
    /// `runCommandLine` sets it from `--lang` or the locale.
    Translator translate{};

    /// Writes a line to `err`, after the program's name.
    void warn(const Message& message) const { err << textLines({message}, translate, "npuscope: "); }
};

enum class Exit : std::uint8_t { Done = 0, GateFailed = 1, Usage = 2, Unreadable = 3 };

/// The command was called wrongly.
class UsageError : public MessageError {
public:
    using MessageError::MessageError;
};

} // namespace npuscope
