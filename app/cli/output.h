#pragma once

#include "cli/console.h"

#include <initializer_list>
#include <string>

namespace npuscope {

enum class Format : std::uint8_t { Text, Json, Csv, Markdown };

struct OutputOptions {
    std::string format;
    /// Empty for standard output.
    std::string file;
};

/// By `--format`, else by the file's extension. Throws `UsageError` if it is none of `allowed`.
Format chooseFormat(const OutputOptions& output, std::initializer_list<Format> allowed);

/// Throws `OutputError`.
void deliver(const std::string& result, const OutputOptions& output, const Console& console);

} // namespace npuscope
