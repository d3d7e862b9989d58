#include "ascend/job/job_streams.h"

#include "base/keys.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "io/repeated_file.h"
#include "io/text_source.h"
#include "io/zero_watch.h"

#include <ranges>

namespace npuscope {
namespace {

constexpr std::size_t streamBlockBytes = std::size_t{256} << 10;
constexpr std::size_t longestStreamLine = std::size_t{16} << 20;
/// No record has more zeros in a row.
constexpr std::size_t longestPadding = 511;

std::optional<StreamKind> kindOfStem(std::string_view stem)
{
    using enum StreamKind;
    if (stem.starts_with("Framework.")) {
        constexpr std::pair<std::string_view, StreamKind> endings[] = {{"task_desc_info", Descriptors},
                                                                       {"single_op_task_info", Descriptors},
                                                                       {"graph_desc_info", GraphTensors},
                                                                       {"tensor_data_info", TensorRecords},
                                                                       {"hash_dic", Hashes},
                                                                       {"point", MarkNames}};
        return valueWhere(endings, [&](std::string_view ending) { return stem.ends_with(ending); });
    }
    if (stem.starts_with("DATA_PREPROCESS.") && stem.ends_with(".AICPU"))
        return AiCpu;
    constexpr std::pair<std::string_view, StreamKind> beginnings[] = {{"hwts.log.data", TaskLog},
                                                                      {"hwts.data", TaskLog},
                                                                      {"training_trace", TrainingTrace},
                                                                      {"ts_track.data", TsTrack},
                                                                      {"aicore.data", Counters}};
    return valueWhere(beginnings, [&](std::string_view start) { return stem.starts_with(start); });
}

/// Whether the stream records times. The others describe tasks, and may do so twice in a sound recording.
bool holdsTimes(const JobStream& stream)
{
    return !stream.stem.starts_with("Framework.") && !contains(stream.stem, "_dic");
}

struct SliceName {
    StreamKind kind;
    std::string stem;
    int device;
    std::uint64_t number;
};

std::optional<SliceName> parseSliceName(std::string_view name)
{
    constexpr std::string_view marker = ".slice_";
    const std::size_t slice = name.rfind(marker);
    if (slice == std::string_view::npos || slice == 0)
        return std::nullopt;
    const std::size_t dot = name.rfind('.', slice - 1);
    if (dot == std::string_view::npos)
        return std::nullopt;
    const auto number = parseUnsigned(name.substr(slice + marker.size()));
    const auto device = parseIndex(name.substr(dot + 1, slice - dot - 1));
    const auto kind = kindOfStem(name.substr(0, dot));
    if (!number || !device || !kind)
        return std::nullopt;
    return SliceName{*kind, std::string(name.substr(0, dot)), *device, *number};
}

} // namespace

std::optional<std::uint64_t> sizeWritten(const Path& file)
{
    return parseUnsigned(digitsAfter(textHead(file.string() + ".done", 256), "filesize:"));
}

std::vector<const JobStream*> JobFolder::ofKind(StreamKind kind) const
{
    std::vector<const JobStream*> found;
    for (const JobStream& stream : streams) {
        if (stream.kind == kind)
            found.push_back(&stream);
    }
    return found;
}

std::vector<JobFolder> findJobStreams(const Folder& folder)
{
    // Either folder may hold a data set of any size, so the lists are not copied.
    const Folder data = listFolder(folder.path / "data");
    const std::array fileLists{std::span(folder.files), std::span(data.files)};
    std::map<int, std::map<std::string, JobStream>> devices;
    for (const Path& file : std::views::join(fileLists)) {
        const std::optional<SliceName> name = parseSliceName(nameOf(file));
        if (!name)
            continue;
        JobStream& stream = devices[name->device][name->stem];
        stream.kind = name->kind;
        stream.stem = name->stem;
        // A slice can be in both folders; a copy that was cut short is the smaller.
        Path& slice = stream.slices[name->number];
        if (slice.empty() || sizeOf(file) > sizeOf(slice))
            slice = file;
    }

    std::vector<JobFolder> jobs;
    for (auto& [device, streams] : devices) {
        JobFolder job{folder.path, device};
        for (auto& [stem, stream] : streams) {
            if (std::ranges::any_of(stream.slices, [](const auto& slice) { return sizeOf(slice.second) > 0; }))
                job.streams.push_back(std::move(stream));
        }
        if (!job.streams.empty())
            jobs.push_back(std::move(job));
    }
    return jobs;
}

StreamReader::StreamReader(const JobStream& stream, CaptureBuilder& builder)
    : m_stream(stream), m_builder(builder), m_file(stream.file())
{
}

std::string StreamReader::head() const
{
    std::string head;
    for (auto slice = m_stream.slices.begin(); slice != m_stream.slices.end() && head.size() < 64; ++slice)
        openFile(slice->second, nullptr)->append(head, 64);
    return head;
}

bool StreamReader::forEachText(const std::function<std::size_t(std::string_view, bool)>& consume)
{
    std::uint64_t expected = 0;
    for (const auto& [number, path] : m_stream.slices) {
        bool afterGap = number != expected;
        if (afterGap) {
            m_builder.report(
                {ProblemKind::MissingSlice, m_stream.file(), Position::slice(expected), number - expected});
            m_rest.clear();
        }
        expected = number + 1;
        m_file = path.string();
        m_textOffset = -std::ssize(m_rest);
        const std::optional<std::uint64_t> written = sizeWritten(path);
        const bool mayBeRepeated = holdsTimes(m_stream) && written != sizeOf(path);
        const SourcePtr source =
            openFile(path, &m_builder.progress(), mayBeRepeated ? bytesOfOneCopy(path, m_builder) : wholeFile);
        ZeroWatch zeros(longestPadding + 1);
        for (bool more = true; more; afterGap = false) {
            const std::size_t kept = m_rest.size();
            more = source->append(m_rest, std::max(streamBlockBytes, kept));
            zeros.watch(std::string_view(m_rest).substr(kept));
            const std::size_t used = consume(m_rest, afterGap);
            m_rest.erase(0, used);
            m_textOffset += static_cast<std::int64_t>(used);
            if (m_rest.size() > longestStreamLine)
                throw InputError("error.event-too-large", path, std::max<std::int64_t>(m_textOffset, 0),
                                 asBytes(longestStreamLine));
        }
        if (const std::optional<Problem> zeroed = zeros.problemIn(m_file))
            m_builder.report(*zeroed);
        if (written > sizeOf(path))
            m_builder.report({ProblemKind::Truncated, m_file, Position::byte(sizeOf(path))});
    }
    const Path next = m_file.substr(0, m_file.rfind('_') + 1) + std::to_string(expected);
    if (sizeWritten(next) > 0U)
        m_builder.report({ProblemKind::MissingSlice, m_stream.file(), Position::slice(expected)});
    m_position = 0;
    return m_rest.empty();
}

void StreamReader::forEachRecord(std::size_t size, const std::function<void(Record)>& visit,
                                 const std::function<bool(Record)>& isRecord)
{
    bool searching = false;
    const bool whole = forEachText([&](std::string_view text, bool afterGap) {
        m_position = 0;
        searching = isRecord && (searching || afterGap);
        while (searching && m_position + size <= text.size() &&
               !isRecord(Record(text.substr(m_position, size))))
            ++m_position;
        for (; m_position + size <= text.size(); m_position += size) {
            searching = false;
            const Record record(text.substr(m_position, size));
            if (!isRecord || isRecord(record))
                visit(record);
            else
                report(ProblemKind::BadRecord);
        }
        return m_position;
    });
    if (!whole)
        report(ProblemKind::Truncated);
}

void StreamReader::forEachSizedRecord(std::size_t headBytes, std::uint32_t (*lengthOf)(Record head),
                                      const std::function<void(Record)>& visit)
{
    // After a gap or an absurd length, nothing shows where the next record starts.
    bool isLost = false;
    const bool whole = forEachText([&](std::string_view text, bool afterGap) {
        isLost = isLost || afterGap;
        for (m_position = 0; !isLost && m_position + headBytes <= text.size();) {
            const std::size_t size = headBytes + lengthOf(Record(text.substr(m_position, headBytes)));
            isLost = size > longestStreamLine;
            if (isLost)
                report(ProblemKind::Truncated);
            if (m_position + size > text.size())
                break;
            visit(Record(text.substr(m_position, size)));
            m_position += size;
        }
        return isLost ? text.size() : m_position;
    });
    if (!whole)
        report(ProblemKind::Truncated);
}

void StreamReader::forEachLine(const std::function<void(std::string_view, bool)>& visit)
{
    forEachText([&](std::string_view text, bool) {
        m_position = 0;
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] != '\n' && text[at] != '\0')
                continue;
            if (const std::string_view line = trimmed(text.substr(m_position, at - m_position)); !line.empty())
                visit(line, true);
            m_position = at + 1;
        }
        return m_position;
    });
    if (!trimmed(m_rest).empty())
        visit(trimmed(m_rest), false);
}

void StreamReader::report(ProblemKind kind, std::uint64_t count)
{
    const std::int64_t offset = std::max<std::int64_t>(0, m_textOffset + static_cast<std::int64_t>(m_position));
    m_builder.report({kind, m_file, Position::byte(offset), count});
}

std::optional<Nanos> TickClock::nanos(std::uint64_t ticks) const
{
    constexpr std::uint64_t second = 1'000'000'000;
    if (m_wholeNanos - 1 < 1000 && ticks < latestTime / 1000)
        return static_cast<Nanos>(ticks * m_wholeNanos);
    if (ticks / m_rate >= latestTime / second)
        return std::nullopt;
    return static_cast<Nanos>(ticks / m_rate * second + (ticks % m_rate * second + m_rate / 2) / m_rate);
}

std::optional<TimeRange> TickClock::range(std::uint64_t from, std::uint64_t to) const
{
    if (to < from)
        return std::nullopt;
    const std::optional<Nanos> start = nanos(from);
    const std::optional<Nanos> length = nanos(to - from);
    if (!start || !length || *length > longestDuration)
        return std::nullopt;
    return TimeRange{*start, *start + *length};
}

bool isRawProf(const Path& folder)
{
    return !findProfStreams(listFolder(folder / "host" / "data"), ".compact.task_track").empty();
}

std::vector<JobStream> findProfStreams(const Folder& folder, std::string_view part)
{
    constexpr std::string_view marker = ".slice_";
    std::vector<JobStream> streams;
    for (const Path& file : folder.files) {
        const std::string name = nameOf(file);
        const std::size_t at = name.rfind(marker);
        if (at == std::string::npos || !contains(name, part))
            continue;
        const auto number = parseUnsigned(name.substr(at + marker.size()));
        if (!number)
            continue;
        if (streams.empty() || streams.back().stem != name.substr(0, at))
            streams.push_back({StreamKind::Other, name.substr(0, at)});
        streams.back().slices[*number] = file;
    }
    return streams;
}

} // namespace npuscope
