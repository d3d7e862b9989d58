#pragma once

#include "ascend/prof/prof_clock.h"
#include "base/number_map.h"

namespace npuscope {

/// What a host record says, with its stamp: the thread that wrote it and the host's counter then. The record
/// belongs to the calls that this thread was in at that time.
template <class T>
struct Stamped {
    std::uint32_t thread;
    std::uint64_t time;
    T value;

    std::pair<std::uint32_t, std::uint64_t> stamp() const { return {thread, time}; }
};

template <class T>
Stamped<T> stamped(Record record, T value)
{
    return {record.u32(8), record.u64(16), std::move(value)};
}

template <class T>
void sortByStamp(std::vector<Stamped<T>>& records)
{
    std::ranges::stable_sort(records, {}, &Stamped<T>::stamp);
}

/// Returns the records that belong to a call. They must be sorted by stamp, and the call must have an `end`.
template <class T, class Call>
std::span<const Stamped<T>> recordsIn(const std::vector<Stamped<T>>& records, const Stamped<Call>& call)
{
    const auto first = std::ranges::lower_bound(records, call.stamp(), {}, &Stamped<T>::stamp);
    return {first, std::ranges::upper_bound(first, records.end(), std::pair(call.thread, call.value.end), {},
                                            &Stamped<T>::stamp)};
}

/// Returns the call that a record belongs to, or null. The calls must be sorted by stamp and must not nest.
template <class Call, class T>
const Stamped<Call>* callAround(const std::vector<Stamped<Call>>& calls, const Stamped<T>& record)
{
    const auto after = std::ranges::upper_bound(calls, record.stamp(), {}, &Stamped<Call>::stamp);
    if (after == calls.begin())
        return nullptr;
    const Stamped<Call>& call = *std::prev(after);
    return call.thread == record.thread && call.value.end >= record.time ? &call : nullptr;
}

/// The streams in `host/data` of a raw PROF folder, and the dictionaries that their records refer to.
class HostStreams {
public:
    HostStreams(const Path& prof, CaptureBuilder& builder);

    void forEachRecord(std::string_view stream, std::size_t size, const std::function<void(Record)>& visit);
    /// Visits the records of a stream in which each says how long it is.
    void forEachSizedRecord(std::string_view stream, const std::function<void(Record)>& visit);

    /// A hash that the dictionary lacks is spelled as its number.
    StringId hashed(std::uint64_t hash);
    StringId typeWord(std::uint64_t level, std::uint64_t type) const;

    CaptureBuilder& builder() const { return m_builder; }
    const std::optional<AnchoredClock>& clock() const { return m_clock; }

private:
    void readDictionaries();

    CaptureBuilder& m_builder;
    Folder m_data;
    std::optional<AnchoredClock> m_clock;
    NumberMap<StringId> m_hashes;
    NumberMap<StringId> m_types;
};

} // namespace npuscope
