#include "replay/host_threads.h"

#include "base/statistics.h"
#include "ops/names.h"

#include <map>
#include <set>

namespace npuscope {

HostThreads::HostThreads(const DeviceFigures& figures, const ReplayWindow& window)
    : m_capture(*figures.device.capture)
{
    for (std::uint32_t track = 0; track < m_capture.tracks.size(); ++track) {
        const SliceTable& slices = m_capture.tracks[track].slices;
        if (m_capture.tracks[track].device)
            continue;
        for (Row row = 0; row < slices.size() && slices.start[row] <= window.reach.end; ++row) {
            if (slices.range(row).end >= window.reach.start && !isPythonCall(slices.role[row]))
                m_calls.push_back({track, row});
        }
    }
    numberThreads(figures);
    for (const Edge& edge : queueEdgesOf(m_capture, window.reach))
        m_queue.push_back({edge.from.asSlice(), edge.to.asSlice()});
    std::ranges::stable_sort(m_queue, {},
                             [this](const QueueEntry& entry) { return rangeOf(entry.dequeue).start; });
    for (const QueueEntry& entry : m_queue) {
        if (of(entry.dequeue) != main)
            m_dequeuing[of(entry.dequeue)].add(rangeOf(entry.dequeue));
    }
    m_byEnqueue = m_queue;
    std::ranges::stable_sort(m_byEnqueue, {}, &QueueEntry::enqueue);
}

void HostThreads::numberThreads(const DeviceFigures& figures)
{
    const std::vector<Track>& tracks = m_capture.tracks;
    auto isBackward = namesWith(NameTrait::BackwardCall, m_capture.strings);
    std::set<std::string_view> ofMain;
    std::map<std::string_view, std::size_t> forwardCalls;
    for (const SliceRef call : m_calls) {
        const Track& track = tracks[call.track];
        if (roleOf(call) == SliceRole::Backward ||
            (roleOf(call) == SliceRole::FrameworkOp && isBackward(track.slices.name[call.row])))
            ofMain.insert(track.name);
        else if (roleOf(call) == SliceRole::FrameworkOp || roleOf(call) == SliceRole::Launch)
            ++forwardCalls[track.name];
    }
    // Without marks, the main thread is the busiest one that is no thread of the backward pass. The runtime's
    // calls on the queue's thread are fewer than the framework's ops.
    std::erase_if(forwardCalls, [&](const auto& entry) { return ofMain.contains(entry.first); });
    if (figures.host.mainThread)
        ofMain.insert(tracks[*figures.host.mainThread].name);
    else if (!forwardCalls.empty())
        ofMain.insert(largestEntry(forwardCalls).first);

    std::map<std::string_view, std::uint32_t> numbers;
    for (const Track& track : tracks) {
        if (track.device || ofMain.contains(track.name))
            m_threadOfTrack.push_back(main);
        else
            m_threadOfTrack.push_back(numbers.try_emplace(track.name, numbers.size() + 1).first->second);
    }
    m_dequeuing.resize(numbers.size() + 1);
}

std::vector<SliceRef> HostThreads::dequeuesOf(SliceRef call) const
{
    std::vector<SliceRef> dequeues;
    auto entry = std::ranges::lower_bound(m_byEnqueue, call, {}, &QueueEntry::enqueue);
    for (; entry != m_byEnqueue.end() && entry->enqueue.track == call.track &&
           rangeOf(entry->enqueue).start < rangeOf(call).end;
         ++entry)
        dequeues.push_back(entry->dequeue);
    return dequeues;
}

} // namespace npuscope
