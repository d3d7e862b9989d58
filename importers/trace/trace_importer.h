#pragma once

#include "discovery/importer.h"
#include "trace/trace_reader.h"

namespace npuscope {

/// Chrome trace files, each a capture of its own.
extern const Importer traceImporter;

/// Reads one trace of any producer.
NewCapture readTraceFile(const Path& path, Progress& progress, std::optional<int> rank = {},
                         TraceTuning tuning = {});

/// Whether a text that starts with `head` is a trace, as far as that shows.
bool looksLikeTrace(std::string_view head);

} // namespace npuscope
