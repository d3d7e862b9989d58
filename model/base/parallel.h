#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <optional>

namespace npuscope {

/// One for each core, up to eight: past that the disk decides.
unsigned defaultThreadCount();

/// Runs `work` on `threads` threads, the caller's among them, and rethrows the first exception.
void runOnThreads(unsigned threads, const std::function<void()>& work);

/// Calls `work` with each index below `count`, in any order.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// Lets threads that took their pieces of work in one order hand in the results in that order.
class Turns {
public:
    /// Runs `work` alone. If it finds a piece, returns the number of the turn to hand it in.
    std::optional<std::size_t> take(const std::function<bool()>& work);
    /// Waits for that turn and runs `work`, unless the work was abandoned.
    void handIn(std::size_t turn, const std::function<void()>& work);

private:
    friend void runInTurns(unsigned threads, std::initializer_list<Turns*> stages,
                           const std::function<void()>& work);
    void abandon();

    std::mutex m_taking;
    std::size_t m_taken = 0;
    std::mutex m_handing;
    std::condition_variable m_turnEnded;
    std::size_t m_handedIn = 0;
    std::atomic<bool> m_abandoned = false;
};

/// As `runOnThreads`. Once a thread fails, nobody waits for its turn in any of `stages`, and nobody takes more.
void runInTurns(unsigned threads, std::initializer_list<Turns*> stages, const std::function<void()>& work);

} // namespace npuscope
