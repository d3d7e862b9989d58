#pragma once

#include "base/loose_json.h"
#include "io/input_error.h"
#include "store/capture_builder.h"
#include "trace/raw_trace.h"

namespace npuscope {

/// What the reader does with an event's argument, besides keeping it for the details panel.
enum class ArgumentUse : std::uint8_t {
    /// Becomes `RawLane::detail`.
    Detail,
    /// Becomes `RawLane::detail` up to a `#`. What follows it differs in every step.
    DetailBeforeHash,
    /// Joins the detail, after `detailSeparator`.
    SecondDetail,
    /// Joins the detail after `SecondDetail`, in the same way.
    ThirdDetail,
    /// Becomes `RawLane::link`.
    Link,
    Device,
    Stream,
    /// Makes the slice a `StepMark`.
    StepNumber,
    /// Tells counters of one name apart, and is no value.
    CounterInstance,
};

inline constexpr char detailSeparator = '\x1f';

struct ArgumentKey {
    std::string_view key;
    ArgumentUse use = ArgumentUse::Detail;
    /// The argument is used only in events of this category, or in all if it is empty.
    std::string_view category;
    /// The argument is used only in events whose name passes this test, or in all if it is null.
    bool (*isWantedIn)(std::string_view name) = nullptr;
};

/// A trace before it is read.
struct TraceFile {
    Path path;
    std::string_view head;
    /// The file's index among the traces of its folder, and their count.
    std::size_t index = 0;
    std::size_t count = 1;
};

/// One producer of Chrome traces. Which one wrote a file shows only once all of it is read, so the arguments of
/// all of them are decoded.
struct TraceDialect {
    /// Becomes `Capture::format`.
    std::string_view format;
    Framework framework = Framework::Unknown;
    bool (*matches)(const RawTrace& trace, const StringPool& strings) = nullptr;
    void (*import)(RawTrace trace, CaptureBuilder& builder) = nullptr;
    std::vector<ArgumentKey> arguments;
    /// Instant events of this name report memory and are no slices. `readMemory` gives nothing for those of the
    /// host or of another producer.
    std::string_view memoryEvent;
    std::optional<MemoryEvent> (*readMemory)(std::span<const JsonMember> arguments) = nullptr;
    /// Returns the rank, if it shows without reading the events. It may be null.
    std::optional<int> (*findRank)(const TraceFile& file) = nullptr;
    /// A sample may miss the metadata. This names the processes that it knows by their events. It may be null.
    void (*nameProcessesOfSample)(RawTrace& trace, const StringPool& strings) = nullptr;
};

using TraceDialects = std::span<const TraceDialect* const>;

} // namespace npuscope
