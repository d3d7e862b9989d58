#pragma once

#include "saved/saved_writer.h"

namespace npuscope {

// A whole run in another form. Ranks that are outlines are read again from `source`, one at a time.

/// Chrome JSON for Perfetto, which reads back here to the same figures.
void writeChromeTrace(const Run& run, const RunSource& source, Progress& progress, const ByteSink& sink);
/// The tables that docs/exports.md describes.
void writeSqlite(const Run& run, const RunSource& source, Progress& progress, const ByteSink& sink);

using RunWriter = decltype(&writeSavedRun);
/// By the extension of `file`; null for one that names no form.
RunWriter writerFor(const Path& file);
/// Throws `OutputError`, `InputError` and `Cancelled`, and then leaves an existing file whole.
void writeRun(RunWriter writer, const Path& file, const Run& run, const RunSource& source, Progress& progress);

} // namespace npuscope
