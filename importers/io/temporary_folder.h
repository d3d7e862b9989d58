#pragma once

#include "io/input_error.h"
#include <cstdio>

namespace npuscope {

/// A folder that only its owner can enter, removed with all in it.
class TemporaryFolder {
public:
    /// Throws `InputError` about `input`, the file for which the folder is needed.
    explicit TemporaryFolder(Path input);
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const Path& path() const { return m_path; }
    [[noreturn]] void failToWrite(std::error_code cause) const;

private:
    Path m_input;
    Path m_path;
};

/// This is no `InputError`, so that no reader takes it for damage and goes on with less.
struct WritingForbidden : std::exception {
    explicit WritingForbidden(Path file) : input(std::move(file)) {}

    Path input;
};

/// From now on, making a `TemporaryFolder` throws `WritingForbidden`. It is for a process on a server.
void forbidTemporaryFolders();

/// Creates a file that an interrupt does not leave behind. Returns null, with `errno` set, if it cannot be
/// made.
std::FILE* createTemporaryFile(const Path& path);
/// Does nothing unless the path was made as a temporary one.
void removeTemporaryPath(const Path& path);

/// Cleans up for a process that is told to stop. No temporary file or folder can be made or removed afterwards.
void removeAllTemporaryPaths();

} // namespace npuscope
