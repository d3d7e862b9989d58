#pragma once

#include "io/input_error.h"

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

    /// For a process that is told to stop. No folder can be made or destroyed afterwards.
    static void removeAll();

private:
    Path m_input;
    Path m_path;
};

} // namespace npuscope
