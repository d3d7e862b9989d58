#pragma once

#include "io/folder.h"
#include "io/lines.h"
#include "store/capture_builder.h"

#include <bit>
#include <cstring>
#include <functional>

namespace npuscope {

enum class StreamKind : std::uint8_t {
    TaskLog,
    TrainingTrace,
    TsTrack,
    Descriptors,
    GraphTensors,
    TensorRecords,
    Hashes,
    MarkNames,
    AiCpu,
    Counters,
    /// A stream that only raw PROF folders have.
    Other
};

/// One recording of a raw job, in files named `<stem>.<device>.slice_<n>`.
struct JobStream {
    StreamKind kind{};
    std::string stem;
    /// The files of the stream, by slice number.
    std::map<std::uint64_t, Path> slices;

    std::string file() const { return slices.begin()->second.string(); }
};

/// The raw files of one device.
struct JobFolder {
    Path path;
    int device = 0;
    std::vector<JobStream> streams;

    std::vector<const JobStream*> ofKind(StreamKind kind) const;
};

/// The streams in `folder` and in its `data`, for each device that has one.
std::vector<JobFolder> findJobStreams(const Folder& folder);

/// The collector ends each file with another, `<file>.done`, that holds "filesize:N".
std::optional<std::uint64_t> sizeWritten(const Path& file);

/// A little-endian record.
class Record {
public:
    explicit Record(std::string_view bytes) : m_bytes(bytes) {}

    template <class T>
    T at(std::size_t offset) const
    {
        static_assert(std::endian::native == std::endian::little);
        T value = 0;
        std::memcpy(&value, m_bytes.data() + offset, sizeof value);
        return value;
    }
    std::uint8_t u8(std::size_t offset) const { return at<std::uint8_t>(offset); }
    std::uint16_t u16(std::size_t offset) const { return at<std::uint16_t>(offset); }
    std::uint32_t u32(std::size_t offset) const { return at<std::uint32_t>(offset); }
    std::uint64_t u64(std::size_t offset) const { return at<std::uint64_t>(offset); }
    std::size_t size() const { return m_bytes.size(); }
    std::string_view bytes() const { return m_bytes; }
    /// Returns the text of a field, up to its first NUL.
    std::string_view text(std::size_t offset, std::size_t size) const
    {
        const std::string_view field = m_bytes.substr(offset, size);
        return field.substr(0, field.find('\0'));
    }

private:
    std::string_view m_bytes;
};

/// Reads a stream's slices as one, since a record or line can straddle two, and reports what is missing.
class StreamReader {
public:
    StreamReader(const JobStream& stream, CaptureBuilder& builder);

    /// Returns the first bytes of the stream, which tell its form.
    std::string head() const;
    /// `isRecord`, if given, finds the start of a record again after a missing slice.
    void forEachRecord(std::size_t size, const std::function<void(Record)>& visit,
                       const std::function<bool(Record)>& isRecord = {});
    /// Visits records whose head tells how many bytes follow it. `visit` gets the head as well.
    void forEachSizedRecord(std::size_t headBytes, std::uint32_t (*lengthOf)(Record head),
                            const std::function<void(Record)>& visit);
    /// Lines end at a newline or NUL; empty ones are passed over. The flag is false for a last line that
    /// has no end and so may be cut.
    void forEachLine(const std::function<void(std::string_view, bool ended)>& visit);
    /// Calls `consume` with growing text; it returns how much it used. Returns true if nothing was left over.
    bool forEachText(const std::function<std::size_t(std::string_view text, bool afterGap)>& consume);

    /// Counts the record or line being visited as skipped.
    void report(ProblemKind kind, std::uint64_t count = 1);
    /// Tells `report` where the current record starts in the text that `forEachText` gave.
    void setPosition(std::size_t inText) { m_position = inText; }

private:
    const JobStream& m_stream;
    CaptureBuilder& m_builder;
    std::string m_file;
    /// Where the text being consumed starts in the current slice; negative if it began in the slice before.
    std::int64_t m_textOffset = 0;
    std::size_t m_position = 0;
    std::string m_rest;
};

/// The tick counter that all streams of a device share.
class TickClock {
public:
    explicit TickClock(std::int64_t ticksPerSecond)
        : m_rate(static_cast<std::uint64_t>(ticksPerSecond)),
          m_wholeNanos(1'000'000'000 % m_rate == 0 ? 1'000'000'000 / m_rate : 0)
    {
    }

    /// Converts ticks to the nearest nanosecond. Returns nothing for a count too large to be real.
    std::optional<Nanos> nanos(std::uint64_t ticks) const;
    /// The ticks are subtracted before they are rounded.
    std::optional<TimeRange> range(std::uint64_t from, std::uint64_t to) const;

private:
    std::uint64_t m_rate;
    /// The nanoseconds in a tick, or zero if that is no whole number.
    std::uint64_t m_wholeNanos;
};

/// A task's stream and number, cut to the bits on which all files agree.
struct TaskKey {
    std::uint16_t stream = 0;
    std::uint16_t task = 0;

    static TaskKey of(std::uint64_t stream, std::uint64_t task)
    {
        return {static_cast<std::uint16_t>(stream & 0x7FF), static_cast<std::uint16_t>(task)};
    }
    /// Scrambles the key one to one, so that the result can be its own hash.
    std::uint32_t hashed() const { return std::rotl((std::uint32_t{stream} << 16 | task) * 0x9E3779B1U, 16); }
};

/// Whether `folder` is a `PROF_*` folder of 2023 or later.
bool isRawProf(const Path& folder);

/// The streams in `folder` whose stem holds `part`; `aging.` and `unaging.` are one each.
std::vector<JobStream> findProfStreams(const Folder& folder, std::string_view part);

} // namespace npuscope
