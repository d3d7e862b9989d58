#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <utility>

namespace npuscope {

struct Cancelled : std::exception {
    const char* what() const noexcept override { return "cancelled"; }
};

/// How far some work has come, and whether it is still wanted. The work and whoever waits for it share one, on
/// any threads. Cancelled work ends by throwing `Cancelled`.
class Progress {
public:
    void expect(std::uint64_t bytes) { m_total += bytes; }
    /// Throws `Cancelled` once `cancel` was called.
    void advance(std::uint64_t bytes)
    {
        m_done += bytes;
        stopIfCancelled();
    }
    double fraction() const
    {
        return m_total == 0 ? 0 : std::min(1.0, static_cast<double>(m_done) / static_cast<double>(m_total));
    }

    void cancel() { m_cancelled = true; }
    void stopIfCancelled() const
    {
        if (m_cancelled)
            throw Cancelled();
    }

private:
    std::atomic<std::uint64_t> m_total = 0;
    std::atomic<std::uint64_t> m_done = 0;
    std::atomic<bool> m_cancelled = false;
};

/// While it lives, `stopIfCancelled` on this thread obeys `progress`. So a loop deep in an analysis can be
/// cancelled without a parameter of its own.
class CancelScope {
public:
    explicit CancelScope(const Progress* progress) : m_outer(std::exchange(innermost(), progress)) {}
    CancelScope(const CancelScope&) = delete;
    CancelScope& operator=(const CancelScope&) = delete;
    ~CancelScope() { innermost() = m_outer; }

    /// Null outside any scope.
    static const Progress* current() { return innermost(); }

private:
    static const Progress*& innermost()
    {
        thread_local const Progress* progress = nullptr;
        return progress;
    }

    const Progress* m_outer;
};

/// Throws `Cancelled` if the work of this thread's `CancelScope` was cancelled. A tight loop passes its
/// counter, and only every 16,384th turn looks.
inline void stopIfCancelled(std::size_t turn = 0)
{
    if (turn % 16'384 == 0 && CancelScope::current())
        CancelScope::current()->stopIfCancelled();
}

} // namespace npuscope
