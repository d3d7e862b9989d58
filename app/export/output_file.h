#pragma once

#include "io/input_error.h"

#include <cstdio>

namespace npuscope {

inline constexpr std::string_view standardOutputName = "-";

/// The text names the path, the cause and the remedy.
class OutputError : public MessageError {
public:
    using MessageError::MessageError;
};

/// Writes beside its path and renames on `commit`, so that a failure leaves an existing file whole. It never
/// replaces a profile, a log or the file that standard input reads, and a saved run only with another. All of
/// it throws `OutputError`.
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
    /// Both are empty for a device and for wherever standard output leads, which must be written to and not
    /// replaced.
    Path m_target;
    Path m_temporary;
    std::FILE* m_file = nullptr;
};

void writeFile(const Path& path, std::string_view content);

/// Throws the `OutputError` that says that writing `path` would replace a file of the run.
[[noreturn]] void refuseAsInput(const Path& path);

} // namespace npuscope
