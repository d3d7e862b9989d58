#pragma once

#include <cstdio>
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

} // namespace npuscope
