#pragma once

#include "base/parallel.h"
#include "io/input_error.h"
#include "io/read_context.h"
#include "trace/trace_assembler.h"
#include "trace/trace_dialect.h"

namespace npuscope {

/// These settings change only the speed of reading, never its result.
struct TraceTuning {
    /// A chunk is small enough to stay in the processor's cache from reading to parsing.
    std::size_t chunkBytes = std::size_t{256} << 10;
    unsigned threads = threadsForOneFile();
};

/// Reads Chrome trace JSON, plain or gzip, on several threads and in bounded memory.
///
/// Workers cut and parse chunks on the guess that each starts at an event. Chunks are then added in order.
/// One that follows a chunk which did not end at an event is parsed again, joined to that remainder.
class TraceReader {
public:
    /// The reader decodes the arguments that `dialects` ask for.
    TraceReader(CaptureBuilder& builder, const ReadContext& context, TraceDialects dialects,
                TraceTuning tuning = {});

    /// Adds the file's events to those read so far. Throws `InputError` if it has no event array.
    void read(const Path& path);
    /// Whether the last file, which was reported as cut off, is a bare array of whole events.
    bool lacksOnlyBracket() const { return m_lacksOnlyBracket; }
    RawTrace finish() &&;

private:
    CaptureBuilder& m_builder;
    ReadContext m_context;
    TraceDialects m_dialects;
    TraceTuning m_tuning;
    TraceAssembler m_assembler;
    bool m_lacksOnlyBracket = false;
};

/// The raw value of a key outside the event array; empty if `header` lacks it.
std::string_view headerValue(std::string_view header, std::string_view key);

} // namespace npuscope
