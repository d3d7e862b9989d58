#pragma once

#include "cli/window_commands.h"

namespace npuscope {

/// The commands of a program without Qt, beside which lies `npuscope-window`. Each turns the process into that
/// program, with the same `argv`.
WindowCommands commandsOfWindowBeside(char** argv);

} // namespace npuscope
