#pragma once

#include "support/files.h"

#include <nlohmann/json.hpp>

namespace npuscope::test {

/// Runs a command with `--format json`.
inline nlohmann::json jsonOf(std::vector<std::string> arguments)
{
    arguments.insert(arguments.end(), {"--format", "json"});
    const CommandResult result = runCommand(std::move(arguments));
    if (result.status != 0)
        throw std::runtime_error(result.err);
    return nlohmann::json::parse(result.out);
}

} // namespace npuscope::test
