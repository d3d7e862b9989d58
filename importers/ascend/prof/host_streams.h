#pragma once

#include "ascend/prof/prof_clock.h"
#include "base/number_map.h"

namespace npuscope {

/// What a host record says, with the thread that wrote it and the host's counter then. It belongs to the calls
/// around that place.
template <class T>
struct Stamped {
    std::uint32_t thread;
    std::uint64_t time;
    T value;

    std::pair<std::uint32_t, std::uint64_t> place() const { return {thread, time}; }
};

template <class T>
Stamped<T> stamped(Record record, T value)
{
    return {record.u32(8), record.u64(16), std::move(value)};
}

template <class T>
void sortByPlace(std::vector<Stamped<T>>& records)
{
    std::ranges::stable_sort(records, {}, &Stamped<T>::place);
}

/// The records that belong to a call. They are sorted by place, and the call has an `end`.
template <class T, class Call>
std::span<const Stamped<T>> recordsIn(const std::vector<Stamped<T>>& records, const Stamped<Call>& call)
{
    const auto first = std::ranges::lower_bound(records, call.place(), {}, &Stamped<T>::place);
    return {first, std::ranges::upper_bound(first, records.end(), std::pair(call.thread, call.value.end), {},
                                            &Stamped<T>::place)};
}

/// The call that a record belongs to, of some that do not nest; null if none.
template <class Call, class T>
const Stamped<Call>* callAround(const std::vector<Stamped<Call>>& calls, const Stamped<T>& record)
{
    const auto after = std::ranges::upper_bound(calls, record.place(), {}, &Stamped<Call>::place);
    const Stamped<Call>* call = after == calls.begin() ? nullptr : &*std::prev(after);
    return call && call->thread == record.thread && call->value.end >= record.time ? call : nullptr;
}

/// The streams in `host/data` of a raw PROF folder, and the dictionaries that their records refer to.
class HostStreams {
public:
    HostStreams(const Path& prof, CaptureBuilder& builder, Progress& progress);

    void forEachRecord(std::string_view stream, std::size_t size, const std::function<void(Record)>& visit);
    /// For a stream whose records say how long they are.
    void forEachSizedRecord(std::string_view stream, const std::function<void(Record)>& visit);

    /// A hash that the dictionary lacks is spelled as its number.
    StringId hashed(std::uint64_t hash);
    StringId typeWord(std::uint64_t level, std::uint64_t type) const;

    CaptureBuilder& builder() const { return m_builder; }
    const std::optional<AnchoredClock>& clock() const { return m_clock; }

private:
    void readDictionaries();

    CaptureBuilder& m_builder;
    Progress& m_progress;
    Folder m_data;
    std::optional<AnchoredClock> m_clock;
    NumberMap<StringId> m_hashes;
    NumberMap<StringId> m_types;
};

} // namespace npuscope
