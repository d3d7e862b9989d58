#pragma once

#include <functional>

namespace npuscope {

/// The threads that work is shared among: one for each core.
unsigned defaultThreadCount();
/// A file is read by eight threads at most, since past that its one stream of bytes decides.
unsigned threadsForOneFile();
/// Sets the size of the pool, before any parallel work. Zero stands for the machine's number.
void setThreadCount(unsigned threads);

/// Runs `work` here and on up to `threads - 1` idle threads of the pool, and rethrows the first exception.
void runOnThreads(unsigned threads, const std::function<void()>& work);

/// Calls `work` with each index below `count`, in any order.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);
/// The same, with no more than `threads` calls at a time.
void forEachOnThreads(std::size_t threads, std::size_t count, const std::function<void(std::size_t)>& work);
/// Waking a thread takes longer than a little work does: unless `isMuchWork`, the caller's does it all.
void forEachInParallelIf(bool isMuchWork, std::size_t count, const std::function<void(std::size_t)>& work);

/// Runs tasks that do not depend on each other.
void runSideBySideIf(bool isMuchWork, std::initializer_list<std::function<void()>> tasks);

} // namespace npuscope
