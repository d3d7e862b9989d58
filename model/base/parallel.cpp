#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace npuscope {

unsigned defaultThreadCount()
{
    return std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
}

void runOnThreads(unsigned threads, const std::function<void()>& work)
{
    // A future of std::async waits for its thread when destroyed, so none outlives an exception.
    std::vector<std::future<void>> others;
    for (unsigned thread = 1; thread < threads; ++thread)
        others.push_back(std::async(std::launch::async, std::cref(work)));
    work();
    for (std::future<void>& other : others)
        other.get();
}

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work)
{
    std::atomic<std::size_t> next = 0;
    runOnThreads(static_cast<unsigned>(std::min<std::size_t>(defaultThreadCount(), count)), [&] {
        for (std::size_t index = next++; index < count; index = next++)
            work(index);
    });
}

std::optional<std::size_t> Turns::take(const std::function<bool()>& work)
{
    const std::scoped_lock lock(m_taking);
    return !m_abandoned && work() ? std::optional(m_taken++) : std::nullopt;
}

void Turns::handIn(std::size_t turn, const std::function<void()>& work)
{
    std::unique_lock lock(m_handing);
    m_turnEnded.wait(lock, [&] { return m_abandoned || m_handedIn == turn; });
    if (!m_abandoned)
        work();
    ++m_handedIn;
    m_turnEnded.notify_all();
}

void Turns::abandon()
{
    const std::scoped_lock lock(m_handing);
    m_abandoned = true;
    m_turnEnded.notify_all();
}

void runInTurns(unsigned threads, std::initializer_list<Turns*> stages, const std::function<void()>& work)
{
    runOnThreads(threads, [&] {
        try {
            work();
        } catch (...) {
            for (Turns* stage : stages)
                stage->abandon();
            throw;
        }
    });
}

} // namespace npuscope
