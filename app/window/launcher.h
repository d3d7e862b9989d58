#pragma once

#include "cli/command_line.h"

namespace npuscope {

/// Each starts Qt if it is not running yet.
WindowCommands windowCommands();

/// Shows a prompt of ssh, and prints the answer. Returns the exit status that ssh expects.
int askForSsh(const std::string& prompt);

} // namespace npuscope
