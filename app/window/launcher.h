#pragma once

#include "cli/command_line.h"

namespace npuscope {

/// Each starts Qt if it is not running yet.
WindowCommands windowCommands();

} // namespace npuscope
