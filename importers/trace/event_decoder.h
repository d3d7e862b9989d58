#pragma once

#include "base/loose_json.h"
#include "io/arguments_in_file.h"
#include "io/interner.h"
#include "trace/event_batch.h"
#include "trace/trace_dialect.h"

namespace npuscope {

/// The raw values of one event, as either JSON front end finds them.
struct EventFields {
    std::string_view phase;
    std::string_view name;
    std::string_view category;
    std::string_view pid;
    std::string_view tid;
    std::string_view time;
    std::string_view duration;
    std::string_view id;
    /// The whole `args` object.
    std::string_view args;

    /// One by one: GCC zeroes the whole with a string instruction, which takes as long as reading an event.
    void clear()
    {
        [](auto&... values) { ((values = {}), ...); }(phase, name, category, pid, tid, time, duration, id,
                                                      args);
    }

    /// Where the value of `key` belongs; null for a key that is not needed.
    std::string_view* slot(std::string_view key)
    {
        switch (key.size()) {
        case 2: return key == "ph" ? &phase : key == "ts" ? &time : key == "id" ? &id : nullptr;
        case 3:
            return key == "pid"   ? &pid
                   : key == "tid" ? &tid
                   : key == "cat" ? &category
                   : key == "dur" ? &duration
                                  : nullptr;
        case 4: return key == "name" ? &name : key == "args" ? &args : nullptr;
        default: return nullptr;
        }
    }
};

/// Turns events into the records of a batch. One for each thread.
class EventDecoder {
public:
    EventDecoder(StringPool& strings, TraceDialects dialects);

    /// Starts `batch` afresh. With `places`, arguments are noted there and not packed.
    void begin(EventBatch& batch, std::optional<ArgumentPlaces> places = std::nullopt);
    /// `args` are the members of `fields.args`; `offset` is the event's place in the text.
    [[gnu::noinline]] void add(const EventFields& fields, std::span<const JsonMember> args,
                               std::uint64_t offset);
    void fault(ProblemKind kind, std::uint64_t offset) { m_batch->faults.push_back({kind, offset}); }
    void end();

private:
    void addSlice(char phase, const EventFields& fields, std::span<const JsonMember> args, Nanos start,
                  Nanos duration);
    void addSamples(const EventFields& fields, std::span<const JsonMember> args, Nanos time);
    void addMetadata(const EventFields& fields, std::span<const JsonMember> args);
    /// False if the event is not about memory.
    bool addMemory(const EventFields& fields, std::span<const JsonMember> args, Nanos time);
    void addFlowEnd(const EventFields& fields, char phase, Nanos time);
    void addAsyncEdge(char phase, const EventFields& fields, std::span<const JsonMember> args, Nanos time);
    /// The number of their entry in the batch; zero if there are none.
    std::uint32_t keepArguments(const EventFields& fields, std::span<const JsonMember> args);
    LaneKey laneOf(const EventFields& fields);

    /// Null for a key that no dialect needs.
    const ArgumentKey* findKey(std::string_view key) const;

    TraceDialects m_dialects;
    /// The dialects' keys, by their length modulo its size.
    std::array<std::vector<ArgumentKey>, 32> m_keys;
    /// For each of those, a bit for the first letter of each key. Most keys fail this test.
    std::array<std::uint64_t, 32> m_firstLetters{};
    std::string m_joinedDetail;
    Interner m_pids;
    Interner m_tids;
    Interner m_names;
    Interner m_categories;
    Interner m_details;
    Interner m_series;
    ArgsPacker m_packer;
    std::optional<ArgumentPlaces> m_places;
    EventBatch* m_batch = nullptr;
};

} // namespace npuscope
