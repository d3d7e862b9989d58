#pragma once

#include "discovery/find_runs.h"

#include <cstdio>

namespace npuscope {

/// The text names the path, the cause and the remedy.
class OutputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Writes beside its path and renames on `commit`, so that a failure leaves an existing file whole. All of it
/// throws `OutputError`.
class OutputFile {
public:
    explicit OutputFile(Path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail(std::error_code cause) const;

    Path m_path;
    /// Both are empty for a device such as /dev/stdout, which must be written to and not replaced.
    Path m_target;
    Path m_temporary;
    std::FILE* m_file = nullptr;
};

void writeFile(const Path& path, std::string_view content);

/// Throws `OutputError` if writing `path` would replace a file of the run.
void refuseIfInput(const Path& path, const RunSource& run);
void refuseIfInput(const Path& path, const Attachments& attachments);

} // namespace npuscope
