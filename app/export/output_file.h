#pragma once

#include "discovery/find_runs.h"

namespace npuscope {

/// The text names the path, the cause and the remedy.
class OutputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Writes beside `path` and renames, so that a failure leaves an existing file whole. Throws `OutputError`.
void writeFile(const Path& path, std::string_view content);

/// Throws `OutputError` if writing `path` would replace a file of the run.
void refuseIfInput(const Path& path, const RunSource& run);
void refuseIfInput(const Path& path, const Attachments& attachments);

} // namespace npuscope
