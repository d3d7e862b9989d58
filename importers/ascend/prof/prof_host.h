#pragma once

#include "ascend/job/job_streams.h"
#include "base/number_map.h"

namespace npuscope {

/// A counter of ticks that was read together with the time of day.
struct AnchoredClock {
    TickClock ticks;
    std::uint64_t anchorTick = 0;
    Nanos anchorTime = 0;

    std::optional<TimeRange> range(std::uint64_t from, std::uint64_t to) const;
};

/// A number of `host_start.log` or `dev_start.log`.
std::optional<std::uint64_t> loggedNumber(const Path& log, std::string_view key);
/// The time of day at the moment that `hostStartLog` records; zero if a file is missing.
Nanos timeOfDayAt(const Path& hostStartLog, const Path& startInfo);

/// What the host queued as one task.
struct QueuedTask {
    /// "KERNEL_AIVEC", "EVENT_WAIT"
    StringId kind{};
    /// With no name for a task that is no op. Its times and stream are not set.
    Op op;
    SliceRef launch;
};

/// The host's records of a raw PROF folder, which name the tasks in the devices' logs.
class ProfHost {
public:
    /// Adds the host's calls to `builder` as tracks.
    ProfHost(const Path& prof, CaptureBuilder& builder, Progress& progress);

    /// Whether stream numbers have 15 bits, not 11.
    bool hasExpandedStreams() const { return m_expanded; }
    /// For the `run`-th run of a task, from zero: its own record or, past the last, that one.
    std::optional<QueuedTask> task(int device, TaskKey key, std::size_t run);

private:
    /// A record that belongs to the launch around its time, on its thread.
    template <class T>
    struct Stamped {
        std::uint32_t thread;
        std::uint64_t time;
        T value;

        std::pair<std::uint32_t, std::uint64_t> place() const { return {thread, time}; }
    };
    struct TrackRecord {
        StringId kind, kernel;
    };
    struct LaunchRecord {
        std::uint64_t end;
        StringId name;
        SliceRef slice;
    };
    struct NodeRecord {
        StringId name, type;
        Unit unit;
    };

    void forEachRecord(std::string_view stream, std::size_t size, const std::function<void(Record)>& visit);
    void readDictionaries();
    StringId hashed(std::uint64_t hash);
    StringId typeWord(std::uint64_t level, std::uint64_t type) const;
    void readCalls(const Path& host);
    void readNodes();

    CaptureBuilder& m_builder;
    Progress& m_progress;
    Folder m_data;
    bool m_expanded = false;
    NumberMap<StringId> m_hashes;
    NumberMap<StringId> m_types;
    NumberMap<std::vector<Stamped<TrackRecord>>> m_tracked;
    /// These three are sorted by place.
    std::vector<Stamped<LaunchRecord>> m_launches;
    std::vector<Stamped<NodeRecord>> m_nodes;
    std::vector<Stamped<std::pair<TensorList, TensorList>>> m_tensors;
};

} // namespace npuscope
