#pragma once

#include "job/run.h"
#include "workspace/whole_capture.h"

#include <functional>
#include <list>
#include <map>
#include <tuple>

namespace npuscope {

/// Whole captures, up to a number of bytes. Beyond that it holds only the one that was last asked for of each
/// run. Safe to use from several threads.
class CaptureCache {
public:
    struct Key {
        RunId run = RunId::None;
        std::size_t capture = 0;
        ReadChoice reading;

        bool operator<(const Key& other) const
        {
            return std::tie(run, capture, reading) < std::tie(other.run, other.capture, other.reading);
        }
    };

    /// A capture that is only passed through, to summarise or check it, pushes no other out.
    enum class Use : std::uint8_t { AskedFor, InPassing };

    explicit CaptureCache(std::size_t mostBytes) : m_mostBytes(mostBytes) {}

    /// Also finds a capture that was pushed out but is still in use somewhere. Null if there is none.
    WholePtr find(const Key& key, Use use);
    /// Calls `read`, without holding a lock, if `find` gives nothing.
    WholePtr findOrRead(const Key& key, Use use, const std::function<WholePtr()>& read);
    void forget(RunId run);
    /// The captures that it holds now are never freed. The system takes back a process's memory much faster
    /// than their destructors would.
    void abandon();

    /// The size of the captures that count against the limit.
    std::size_t bytes() const;

private:
    struct Held {
        Key key;
        WholePtr whole;
    };

    struct Entry {
        std::weak_ptr<const WholeCapture> whole;
        std::size_t bytes = 0;
        std::optional<std::list<Held>::iterator> held;
    };

    void hold(const Key& key, Entry& entry, const WholePtr& whole, Use use);
    void release(Entry& entry);

    const std::size_t m_mostBytes;
    mutable std::mutex m_mutex;
    std::map<Key, Entry> m_entries;
    /// The most recently asked for come first.
    std::list<Held> m_held;
    std::size_t m_bytes = 0;
    std::map<RunId, WholePtr> m_lastAskedFor;
};

} // namespace npuscope
