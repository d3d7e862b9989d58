#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>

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
    /// This is cheap enough for a loop over events.
    void stopIfCancelled() const
    {
        if (m_cancelled.load(std::memory_order_relaxed))
            throw Cancelled();
    }

private:
    std::atomic<std::uint64_t> m_total = 0;
    std::atomic<std::uint64_t> m_done = 0;
    std::atomic<bool> m_cancelled = false;
};

} // namespace npuscope
