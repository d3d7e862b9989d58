#include "trace/trace_reader.h"

#include "base/pipeline.h"
#include "base/strings.h"
#include "io/limits.h"
#include "io/text_source.h"
#include "trace/chunk_cutter.h"
#include "trace/tolerant_parser.h"
#include "trace/trace_sample.h"

namespace npuscope {
namespace {

constexpr std::size_t longestTail = std::size_t{4} << 20;

/// What different threads write for each event lies this far apart, so that their caches do not fight over it.
constexpr std::size_t cacheLines = 128;

struct alignas(cacheLines) ParsedChunk {
    Chunk chunk;
    EventBatch batch;
    ParseEnd end;
};

/// What one thread parses with.
struct alignas(cacheLines) ChunkParser {
    ChunkParser(StringPool& strings, TraceDialects dialects) : decoder(strings, dialects) {}

    /// Parses on the guess that the chunk starts at an event. Its arguments stay in `file`, unless that is
    /// null.
    void parse(ParsedChunk& slot, const std::shared_ptr<const Path>& file)
    {
        std::optional<ArgumentOffsets> offsets;
        if (file)
            offsets.emplace(ArgumentOffsets::Entries::JsonObjects, file, slot.chunk.offset, slot.chunk.text());
        decoder.begin(slot.batch, std::move(offsets));
        slot.end = {.used = slot.chunk.size};
        if (!strict.parse(slot.chunk.bytes(), slot.chunk.offset, decoder)) {
            decoder.begin(slot.batch);
            slot.end = parseTolerantly(slot.chunk.text(), slot.chunk.offset, false, slot.chunk.isLast, decoder);
        }
        decoder.end();
    }

    StrictParser strict;
    EventDecoder decoder;
};

/// Adds the parsed chunks of one file in order, and mends those that did not start at an event.
class ChunkJoiner {
public:
    ChunkJoiner(const Path& path, TraceAssembler& assembler)
        : m_path(path), m_assembler(assembler), m_fileBytes(sizeOf(path))
    {
    }

    bool arrayClosed() const { return m_arrayClosed; }
    /// Whether nothing but a comma follows the last whole event.
    bool endsAfterEvent() const
    {
        return !m_recovering && m_rest.find_first_not_of(", \t\r\n") == std::string::npos;
    }
    std::uint64_t events() const { return m_events; }
    /// Where the last whole event ended.
    std::uint64_t restOffset() const { return m_restOffset; }
    /// What follows the array, once it has closed.
    const std::string& rest() const { return m_rest; }

    void add(ParsedChunk& slot, EventDecoder& decoder)
    {
        std::string_view text = slot.chunk.text();
        if (m_arrayClosed) {
            if (m_rest.size() < longestTail)
                m_rest += text;
            return;
        }
        if (m_rest.empty())
            m_restOffset = slot.chunk.offset;
        if (!m_rest.empty() || m_recovering) {
            if (m_rest.size() >= largestEvent)
                throw InputError("error.event-too-large", m_path, m_restOffset, asBytes(largestEvent));
            text = m_rest += text;
            decoder.begin(slot.batch);
            slot.end = parseTolerantly(text, m_restOffset, m_recovering, slot.chunk.isLast, decoder);
            decoder.end();
        }
        m_events += slot.batch.events;
        m_assembler.add(slot.batch);
        // Room is reserved on the guess that the file goes on as it began.
        if (const std::uint64_t sample = std::max<std::uint64_t>(m_fileBytes / 32, 4 << 20);
            slot.chunk.offset >= sample && !std::exchange(m_expectsGrowth, true))
            m_assembler.expectGrowth(m_fileBytes * 5 / 4 / sample);
        m_rest = std::string(text.substr(slot.end.used));
        m_restOffset += slot.end.used;
        m_recovering = slot.end.recovering;
        m_arrayClosed = slot.end.arrayClosed;
    }

private:
    const Path& m_path;
    TraceAssembler& m_assembler;
    std::uint64_t m_fileBytes;
    bool m_expectsGrowth = false;
    std::string m_rest;
    std::uint64_t m_restOffset = 0;
    std::uint64_t m_events = 0;
    bool m_recovering = false;
    bool m_arrayClosed = false;
};

} // namespace

TraceReader::TraceReader(CaptureBuilder& builder, const ReadContext& context, TraceDialects dialects,
                         TraceTuning tuning)
    : m_builder(builder), m_context(context), m_dialects(dialects), m_tuning(tuning), m_assembler(builder)
{
}

void TraceReader::read(const Path& path)
{
    Progress& progress = m_context.progress;
    ChunkCutter cutter(path,
                       m_context.samplesTraces ? openSampleOfTrace(path, progress) : openText(path, &progress),
                       m_tuning.chunkBytes);
    m_assembler.beginFile(path.string());
    const std::shared_ptr<const Path> keeper = keeperOfArguments(path, m_context);
    ChunkJoiner joiner(path, m_assembler);
    // A damaged chunk takes several times as long as a whole one.
    std::vector<ParsedChunk> chunks(6 * m_tuning.threads + 1);
    // Each thread makes its own parser, which so lies in that thread's part of the heap.
    std::vector<std::optional<ChunkParser>> parsers(m_tuning.threads);
    const auto parserOf = [&](unsigned thread) -> ChunkParser& {
        return parsers[thread] ? *parsers[thread] : parsers[thread].emplace(m_builder.strings(), m_dialects);
    };
    try {
        runPipeline({.threads = m_tuning.threads,
                     .slots = chunks.size(),
                     .take = [&](std::size_t slot) { return cutter.next(chunks[slot].chunk); },
                     .prepare = [&](std::size_t slot,
                                    unsigned thread) { parserOf(thread).parse(chunks[slot], keeper); },
                     .stages = {[&](std::size_t slot, unsigned thread) {
                         joiner.add(chunks[slot], parserOf(thread).decoder);
                     }}});
    } catch (const NestedTooDeep&) {
        throw InputError("error.json-too-deep", path, deepestJson);
    }

    const bool bareArray = trimmed(cutter.head()) == "[";
    if (joiner.events() == 0 && (bareArray || !joiner.arrayClosed()))
        throw InputError(joiner.arrayClosed() ? "error.no-events" : "error.cut-before-events", path);
    m_assembler.addHeader(cutter.head());
    if (joiner.arrayClosed())
        m_assembler.addHeader(joiner.rest());
    reportZeroedBlocks(cutter.source(), m_builder);
    m_lacksOnlyBracket =
        bareArray && !joiner.arrayClosed() && joiner.endsAfterEvent() && !cutter.source().brokeOff();
    if (!joiner.arrayClosed() || cutter.source().brokeOff())
        m_builder.report({ProblemKind::Truncated, path.string(), Position::byte(joiner.restOffset())});
}

RawTrace TraceReader::finish() &&
{
    RawTrace trace = std::move(m_assembler).finish();
    for (const TraceDialect* dialect : m_dialects) {
        if (m_context.samplesTraces && dialect->nameProcessesOfSample)
            dialect->nameProcessesOfSample(trace, m_builder.strings());
    }
    return trace;
}

std::string_view headerValue(std::string_view header, std::string_view key)
{
    const std::string quoted = '"' + std::string(key) + '"';
    for (std::size_t at = header.find(quoted); at != std::string_view::npos; at = header.find(quoted, at + 1)) {
        const std::size_t colon = header.find_first_not_of(" \t\r\n", at + quoted.size());
        std::string_view value;
        if (colon != std::string_view::npos && header[colon] == ':' &&
            LooseJson(header, colon + 1).value(value) == LooseJson::Status::Ok)
            return value;
    }
    return {};
}

} // namespace npuscope
