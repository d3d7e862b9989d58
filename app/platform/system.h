#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>

namespace npuscope {

// The calls that differ between operating systems.

bool errorsGoToTerminal();
bool hasDisplay();
bool localeIsChinese();
/// Waits until what was written is on the disk. False, with `errno` set, if it cannot be.
bool flushToDisk(std::FILE* file);
/// Has `cleanUp` run before an interrupt, a hang-up or a closed pipe ends the process. Call it before any
/// thread starts.
void cleanUpOnSignals(std::function<void()> cleanUp);

/// Standard output or standard error, as a stream of its own to close, if `path` is another name for where it
/// leads. Else null.
std::FILE* openIfStandardStream(const std::filesystem::path& path);
std::FILE* openStandardOutput();

/// Whether an existing file is marked read-only, or this user may not write it.
bool isReadOnly(const std::filesystem::path& file);

} // namespace npuscope
