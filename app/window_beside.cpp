#include "window_beside.h"

#include <unistd.h>

#include <filesystem>
#include <system_error>

namespace npuscope {
namespace {

/// Returns only if the program cannot be started, and then says why.
Message becomeWindowProgram(char** argv)
{
    std::error_code error;
    const std::filesystem::path program =
        std::filesystem::read_symlink("/proc/self/exe", error).replace_filename("npuscope-window");
    if (!error) {
        execv(program.c_str(), argv);
        error.assign(errno, std::generic_category());
    }
    return Message("error.window-not-started", program.string(), error.message());
}

} // namespace

WindowCommands commandsOfWindowBeside(char** argv)
{
    const auto handOver = [argv](const auto&...) -> Exit { throw UsageError(becomeWindowProgram(argv)); };
    return {.show = handOver, .screenshot = handOver, .tryToHandOver = [argv] { becomeWindowProgram(argv); }};
}

} // namespace npuscope
