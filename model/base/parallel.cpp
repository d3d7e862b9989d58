#include "base/parallel.h"
#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace npuscope {

namespace {

std::atomic<unsigned> givenThreadCount = 0;

} // namespace

unsigned defaultThreadCount()
{
    static const unsigned ofMachine = std::max(std::thread::hardware_concurrency(), 1U);
    const unsigned given = givenThreadCount;
    return given > 0 ? given : ofMachine;
}

unsigned threadsForOneFile()
{
    return std::min(defaultThreadCount(), 8U);
}

void setThreadCount(unsigned threads)
{
    givenThreadCount = threads;
}

void runOnThreads(unsigned threads, const std::function<void()>& work)
{
    if (threads <= 1) {
        work();
        return;
    }
    SharedWork shared(threads - 1, std::cref(work));
    work();
    shared.finish();
}

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work)
{
    forEachInParallelIf(true, count, work);
}

void forEachOnThreads(std::size_t threads, std::size_t count, const std::function<void(std::size_t)>& work)
{
    std::atomic<std::size_t> next = 0;
    runOnThreads(static_cast<unsigned>(std::min<std::size_t>({threads, count, defaultThreadCount()})), [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++)
                work(index);
        } catch (...) {
            next = count;
            throw;
        }
    });
}

void forEachInParallelIf(bool isMuchWork, std::size_t count, const std::function<void(std::size_t)>& work)
{
    forEachOnThreads(isMuchWork ? count : 1, count, work);
}

void runSideBySideIf(bool isMuchWork, std::initializer_list<std::function<void()>> tasks)
{
    forEachInParallelIf(isMuchWork, tasks.size(), [&](std::size_t index) { tasks.begin()[index](); });
}

} // namespace npuscope
