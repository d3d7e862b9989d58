#pragma once

#include "saved/saved_writer.h"
#include "workspace/workspace.h"

namespace npuscope {

// A whole run in another form.

/// Chrome JSON for Perfetto, which reads back here to the same figures.
void writeChromeTrace(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink);
/// The tables that docs/exports.md describes.
void writeSqlite(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink);

using RunWriter = decltype(&writeSavedRun);
/// By the extension of `file`; null for one that names no form.
RunWriter writerFor(const Path& file);
/// Of the run's devices it writes `ranks`. Throws `OutputError`, `InputError` and `Cancelled`, and then leaves
/// an existing file whole.
void writeRun(RunWriter writer, const Path& file, Workspace& workspace, const Run& run,
              std::span<const RankPtr> ranks, Progress& progress);

} // namespace npuscope
