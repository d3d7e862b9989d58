#pragma once

#include "support/files.h"

namespace npuscope::test {

/// Of the device's log. `a` and `b` are stream and task, unless flag bits say otherwise.
std::string starsRecord(unsigned kind, unsigned a, unsigned b, std::uint64_t tick);

/// The head of a record of thread 77.
Bytes hostRecord(std::size_t size, std::uint64_t time);

/// The host's record of a task on stream 5. Kinds are numbered by the dictionary of `rawProfFiles`.
std::string queued(std::uint64_t time, unsigned task, unsigned kind, std::uint64_t kernel = 0);

/// A raw PROF folder `P`, whose device ticks every 20 ns. Task 1 has a launch, a node and tensors; 2 only a
/// kernel name, swapped ids and a sub-task; 3 is a wait.
Files rawProfFiles();

} // namespace npuscope::test
