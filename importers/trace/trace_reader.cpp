#include "trace/trace_reader.h"

#include "base/strings.h"
#include "io/limits.h"
#include "trace/chunk_cutter.h"
#include "trace/tolerant_parser.h"

#include <condition_variable>

namespace npuscope {
namespace {

constexpr std::size_t longestTail = std::size_t{4} << 20;

struct ParsedChunk {
    Chunk chunk;
    EventBatch batch;
    ParseEnd end;
    bool ready = false;
};

/// The reading of one file. Chunk n lives in slot n modulo the number of slots until it is added.
/// There are enough slots for the other workers to go on while one is in a damaged chunk.
class Pipeline {
public:
    Pipeline(const Path& path, ChunkCutter& cutter, TraceAssembler& assembler, StringPool& strings,
             unsigned threads)
        : m_path(path), m_cutter(cutter), m_assembler(assembler), m_strings(strings), m_slots(6 * threads + 1)
    {
    }

    void work()
    {
        try {
            StrictParser strict;
            EventDecoder decoder(m_strings);
            while (ParsedChunk* slot = cutNext()) {
                parse(*slot, strict, decoder);
                addReady(*slot, decoder);
            }
        } catch (...) {
            const std::scoped_lock lock(m_mutex);
            m_failed = true;
            m_slotFreed.notify_all();
            throw;
        }
    }

    bool arrayClosed() const { return m_arrayClosed; }
    std::uint64_t events() const { return m_events; }
    /// Where the last whole event ended.
    std::uint64_t restOffset() const { return m_restOffset; }
    /// What follows the array, once it has closed.
    const std::string& rest() const { return m_rest; }

private:
    ParsedChunk* cutNext()
    {
        const std::scoped_lock reading(m_cutMutex);
        {
            std::unique_lock lock(m_mutex);
            m_slotFreed.wait(lock, [this] { return m_failed || m_cut - m_added < m_slots.size(); });
            if (m_failed)
                return nullptr;
        }
        ParsedChunk& slot = m_slots[m_cut % m_slots.size()];
        if (!m_cutter.next(slot.chunk))
            return nullptr;
        ++m_cut;
        return &slot;
    }

    static void parse(ParsedChunk& slot, StrictParser& strict, EventDecoder& decoder)
    {
        decoder.begin(slot.batch);
        slot.end = {.used = slot.chunk.size};
        if (!strict.parse(slot.chunk.bytes(), slot.chunk.offset, decoder)) {
            decoder.begin(slot.batch);
            slot.end = parseTolerantly(slot.chunk.text(), slot.chunk.offset, false, slot.chunk.isLast, decoder);
        }
        decoder.end();
    }

    /// Whoever finds the next chunk ready adds it, and those after it; no worker waits for its turn.
    void addReady(ParsedChunk& parsed, EventDecoder& decoder)
    {
        std::unique_lock lock(m_mutex);
        parsed.ready = true;
        if (m_adding)
            return;
        m_adding = true;
        while (m_slots[m_added % m_slots.size()].ready) {
            ParsedChunk& slot = m_slots[m_added % m_slots.size()];
            lock.unlock();
            add(slot, decoder);
            lock.lock();
            slot.ready = false;
            ++m_added;
            m_slotFreed.notify_all();
        }
        m_adding = false;
    }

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
                throw InputError("error.event-too-large", m_path, m_restOffset, formatBytes(largestEvent));
            text = m_rest += text;
            decoder.begin(slot.batch);
            slot.end = parseTolerantly(text, m_restOffset, m_recovering, slot.chunk.isLast, decoder);
            decoder.end();
        }
        m_events += slot.batch.events;
        m_assembler.add(slot.batch);
        m_rest = std::string(text.substr(slot.end.used));
        m_restOffset += slot.end.used;
        m_recovering = slot.end.recovering;
        m_arrayClosed = slot.end.arrayClosed;
    }

    const Path& m_path;
    ChunkCutter& m_cutter;
    TraceAssembler& m_assembler;
    StringPool& m_strings;
    std::vector<ParsedChunk> m_slots;

    std::mutex m_cutMutex;
    std::size_t m_cut = 0;

    std::mutex m_mutex;
    std::condition_variable m_slotFreed;
    std::size_t m_added = 0;
    bool m_adding = false;
    bool m_failed = false;

    // Used only by the worker that is adding.
    std::string m_rest;
    std::uint64_t m_restOffset = 0;
    std::uint64_t m_events = 0;
    bool m_recovering = false;
    bool m_arrayClosed = false;
};

} // namespace

TraceReader::TraceReader(CaptureBuilder& builder, Progress& progress, TraceTuning tuning)
    : m_builder(builder), m_progress(progress), m_tuning(tuning), m_assembler(builder)
{
}

void TraceReader::read(const Path& path)
{
    ChunkCutter cutter(path, m_progress, m_tuning.chunkBytes);
    m_assembler.beginFile(path.string());
    Pipeline pipeline(path, cutter, m_assembler, m_builder.strings(), m_tuning.threads);
    try {
        runOnThreads(m_tuning.threads, [&] { pipeline.work(); });
    } catch (const NestedTooDeep&) {
        throw InputError("error.json-too-deep", path, deepestJson);
    }

    const bool bareArray = trimmed(cutter.head()) == "[";
    if (pipeline.events() == 0 && (bareArray || !pipeline.arrayClosed()))
        throw InputError(pipeline.arrayClosed() ? "error.no-events" : "error.cut-before-events", path);
    m_assembler.addHeader(cutter.head());
    if (pipeline.arrayClosed())
        m_assembler.addHeader(pipeline.rest());
    if (!pipeline.arrayClosed() || cutter.brokeOff())
        m_builder.report({ProblemKind::Truncated, path.string(), Position::byte(pipeline.restOffset())});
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
