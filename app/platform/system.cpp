#include "platform/system.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace npuscope {

bool errorsGoToTerminal()
{
    return isatty(STDERR_FILENO) == 1;
}

bool hasDisplay()
{
    const auto isSet = [](const char* name) {
        const char* value = std::getenv(name);
        return value && *value != '\0';
    };
    return isSet("DISPLAY") || isSet("WAYLAND_DISPLAY");
}

bool flushToDisk(std::FILE* file)
{
    // Pipes and devices have no disk behind them.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL || errno == EROFS);
}

} // namespace npuscope
