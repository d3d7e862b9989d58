#pragma once

#include "io/importer.h"
#include "trace/trace_dialect.h"
#include "trace/trace_reader.h"

namespace npuscope {

/// Chrome trace files, each a capture of its own.
Importer importerOfTraces(TraceDialects dialects);

/// Reads one trace of any producer.
DraftPtr readTraceFile(const Path& path, TraceDialects dialects, const ReadContext& context,
                       std::optional<int> rank = {}, TraceTuning tuning = {});

/// Whether a text that starts with `head` is a trace, as far as that shows.
bool looksLikeTrace(std::string_view head);

} // namespace npuscope
