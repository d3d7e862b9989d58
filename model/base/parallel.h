#pragma once

#include <functional>

namespace npuscope {

/// One for each core, up to eight: past that the disk decides.
unsigned defaultThreadCount();
/// For the whole process, in place of that. Zero takes the limit back.
void setThreadCount(unsigned threads);

/// Runs `work` on `threads` threads, the caller's among them, and rethrows the first exception.
void runOnThreads(unsigned threads, const std::function<void()>& work);

/// Calls `work` with each index below `count`, in any order.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);
/// Starting a thread takes longer than a little work does: unless `isMuchWork`, the caller's does it all.
void forEachInParallelIf(bool isMuchWork, std::size_t count, const std::function<void(std::size_t)>& work);

/// Runs jobs that do not depend on each other.
void runSideBySide(std::initializer_list<std::function<void()>> jobs);
void runSideBySideIf(bool isMuchWork, std::initializer_list<std::function<void()>> jobs);

} // namespace npuscope
