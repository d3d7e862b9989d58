#pragma once

#include "cli/input.h"
#include "cli/output.h"
#include "hotspots/hotspots.h"
#include "store/attachments.h"

#include <CLI/CLI.hpp>

namespace npuscope {

// The flags that several commands share. Where CLI11 takes a description, it is given an id of the catalogue.

CLI::Validator notNegative();

/// Accepts the `keyOf` of each value.
template <class Values>
CLI::Validator oneOfKeys(const Values& values)
{
    std::vector<std::string> keys;
    keys.reserve(values.size());
    for (const auto value : values)
        keys.emplace_back(keyOf(value));
    return CLI::IsMember(keys);
}

/// The flags of a command that reads one run and writes one result.
struct RunFlags {
    InputOptions input;
    OutputOptions output;
};

/// The path, `--rank`, `--device`, `--with` and the flags about logs.
void addInputFlags(CLI::App& parser, InputOptions& input);
void addOutputFlags(CLI::App& parser, OutputOptions& output,
                    const std::string& formatHelp = "help.table-format");
/// Adds the flags of both the input and the output.
void addRunFlags(CLI::App& parser, RunFlags& flags);
void addWithFlag(CLI::App& parser, const std::string& name, InputOptions& input);
/// Each of the flags sets its option for all `runs`.
void addLogFlags(CLI::App& parser, const std::vector<RunOptions*>& runs);

/// The flags of a command that lists some of a device's ops.
struct OpChoiceFlags : RunFlags {
    std::string by = "type";
    std::string unit;
    std::string filter;
    std::optional<std::int64_t> step;
};

void addOpChoiceFlags(CLI::App& parser, OpChoiceFlags& flags);
/// Throws `UsageError` for a step that has no ops.
HotspotQuery queryOf(const OpChoiceFlags& flags, const Subject& subject);

} // namespace npuscope
