#pragma once

#include <cstdio>

namespace npuscope {

// The calls that differ between operating systems.

bool errorsGoToTerminal();
bool hasDisplay();
/// Waits until what was written is on the disk. False, with `errno` set, if it cannot be.
bool flushToDisk(std::FILE* file);

} // namespace npuscope
