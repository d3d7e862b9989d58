#pragma once

#include "cli/console.h"
#include "cli/window_commands.h"

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <span>

namespace npuscope {

/// Runs a command once its flags are parsed. Throws `UsageError`, `InputError` or `OutputError`.
using CommandAction = std::function<Exit(const Console& console)>;

/// One subcommand of the program.
struct Command {
    /// The catalogue describes the command under `help.<name>`.
    const char* name;

    /// Arguments to show in its help.
    const char* example;
    /// Adds its flags to the parser. The action holds what they are parsed into.
    std::function<CommandAction(CLI::App& parser, const WindowCommands& window)> declare;
};

/// Lists the commands in the order of the help.
std::span<const Command* const> allCommands();

/// A command that parses its flags into a `Flags` and then calls `execute` with them.
template <class Flags>
Command commandOf(const char* name, const char* example, void (*addFlags)(CLI::App&, Flags&),
                  Exit (*execute)(const Flags&, const Console&))
{
    const auto declare = [=](CLI::App& parser, const WindowCommands&) -> CommandAction {
        const auto flags = std::make_shared<Flags>();
        addFlags(parser, *flags);
        return [=](const Console& console) { return execute(*flags, console); };
    };
    return {name, example, declare};
}

} // namespace npuscope
