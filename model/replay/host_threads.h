#pragma once

#include "replay/replay_window.h"

namespace npuscope {

/// An entry of the launch queue.
struct QueueEntry {
    SliceRef enqueue;
    SliceRef dequeue;
};

/// The threads of the host, as far as a replay needs them. The framework and the runtime may each have a track
/// for one thread. The threads of the backward pass count as the main thread, which sleeps while they work.
class HostThreads {
public:
    static constexpr std::uint32_t main = 0;

    HostThreads(const DeviceFigures& figures, const ReplayWindow& window);

    std::uint32_t count() const { return static_cast<std::uint32_t>(m_dequeuing.size()); }
    std::uint32_t of(SliceRef call) const { return m_threadOfTrack[call.track]; }
    TimeRange rangeOf(SliceRef call) const { return m_capture.rangeOf(call); }
    std::string_view nameOf(SliceRef call) const { return m_capture.strings[m_capture.nameOf(call)]; }
    SliceRole roleOf(SliceRef call) const { return m_capture.roleOf(call); }

    /// The host's calls that overlap the window's reach, by track and then in order of start.
    std::span<const SliceRef> calls() const { return m_calls; }
    /// The entries whose dequeue overlaps the window's reach, in the order of their dequeues.
    std::span<const QueueEntry> queue() const { return m_queue; }
    /// The time in which a thread is inside a dequeue. It is empty for any thread but the queue's.
    const Coverage& dequeuing(std::uint32_t thread) const { return m_dequeuing[thread]; }
    /// The dequeues of what was enqueued inside `call`.
    std::vector<SliceRef> dequeuesOf(SliceRef call) const;

private:
    void numberThreads(const DeviceFigures& figures);

    const Capture& m_capture;
    std::vector<SliceRef> m_calls;
    std::vector<std::uint32_t> m_threadOfTrack;
    std::vector<QueueEntry> m_queue;
    /// `m_queue` in the order of the enqueues' tracks and rows.
    std::vector<QueueEntry> m_byEnqueue;
    std::vector<Coverage> m_dequeuing;
};

/// Whether a range shares an instant with `reach`, even if it has no length.
inline bool touches(TimeRange range, TimeRange reach)
{
    return range.start <= reach.end && range.end >= reach.start;
}

} // namespace npuscope
