#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>

namespace npuscope {

// The calls that differ between operating systems. posix.cpp and windows.cpp each implement all of them.

/// Makes the standard streams carry bytes unchanged, and a console show them as UTF-8.
void prepareStandardStreams();
/// Has `cleanUp` run before an interrupt, a hang-up or a closed pipe ends the process. Call it before any
/// thread starts.
void cleanUpOnSignals(std::function<void()> cleanUp);

/// Gives freed memory back to the system. glibc would keep much of what a reader has needed only for a moment.
void returnFreeMemory();

bool outputGoesToTerminal();
bool errorsGoToTerminal();
bool hasDisplay();
bool localeIsChinese();
/// libarchive takes this thread's text for UTF-8 until the result is dropped.
std::shared_ptr<void> useUtf8Locale();

/// If `path` is another name for where standard output or standard error leads, returns a new stream on it,
/// which the caller closes. Otherwise returns null.
std::FILE* openIfStandardStream(const std::filesystem::path& path);
std::FILE* openStandardOutput();
/// Whether standard input was redirected from this file.
bool isStandardInput(const std::filesystem::path& file);
/// Waits until what was written is on the disk. Returns false, with `errno` set, if that fails.
bool flushToDisk(std::FILE* file);

/// Makes `path` absolute, and follows every link as far as the path exists.
std::filesystem::path realPath(const std::filesystem::path& path, std::error_code& error);
/// Whether an existing file is marked read-only, or this user may not write it.
bool isReadOnly(const std::filesystem::path& file);

} // namespace npuscope
