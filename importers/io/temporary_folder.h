#pragma once

#include "io/input_error.h"
#include <cstdio>

namespace npuscope {

/// A folder that only its owner can enter, removed with all in it.
class TemporaryFolder {
public:
    /// Throws `InputError` about `input`, for which it is needed.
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

/// A new file that an interrupt does not leave behind. Null, with `errno` set, if it cannot be made.
std::FILE* createTemporaryFile(const Path& path);
/// Does nothing unless the path was made as a temporary one.
void removeTemporaryPath(const Path& path);

/// For a process that is told to stop. No such file or folder can be made or removed afterwards.
void removeAllTemporaryPaths();

} // namespace npuscope
