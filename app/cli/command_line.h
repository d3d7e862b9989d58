#pragma once

#include "cli/console.h"
#include "cli/window_commands.h"

#include <string>
#include <vector>

namespace npuscope {

/// `arguments` are without the program's name.
Exit runCommandLine(std::vector<std::string> arguments, Console console, const WindowCommands& window = {});

} // namespace npuscope
