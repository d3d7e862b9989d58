#pragma once

#include "present/catalogue.h"
#include "saved/saved_writer.h"
#include "workspace/workspace.h"

namespace npuscope {

// A whole run in another form.

/// Chrome JSON for Perfetto, which reads back here to the same figures.
void writeChromeTrace(const Run& run, const CaptureReader& read, const ByteSink& sink, Translator translate);
/// The tables that docs/exports.md describes.
void writeSqlite(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink);

enum class RunFormat : std::uint8_t { Saved, ChromeTrace, Sqlite };

/// The format that the extension of `file` names, if it names one.
std::optional<RunFormat> runFormatOf(const Path& file);
/// Writes only the devices in `ranks`. Throws `OutputError`, `InputError` and `Cancelled`, and then leaves an
/// existing file whole.
void writeRun(RunFormat format, const Path& file, Workspace& workspace, const Run& run,
              std::span<const RankPtr> ranks, Progress& progress, Translator translate);
/// Writes a `.npuscope` file of whole runs that opens on `view`. It fails as `writeRun` does.
void writeRunsWithView(const Path& file, Workspace& workspace, std::span<const Run> runs, const SavedView& view,
                       Progress& progress);

} // namespace npuscope
