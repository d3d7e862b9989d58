#pragma once

#include "io/digest_origin.h"
#include "job/run.h"
#include "store/saved_view.h"

namespace npuscope {

using ByteSink = std::function<void(std::string_view)>;

/// Gives one of a run's captures whole. A writer asks for one at a time.
using CaptureReader = std::function<CapturePtr(const CaptureSummary&)>;

/// Writes the whole run as a `.npuscope` file.
void writeSavedRun(const Run& run, const CaptureReader& read, Progress& progress, const ByteSink& sink);

struct RunToSave {
    Run run;
    CaptureReader read;
};

/// Writes the runs, and a view that names them by their places among `runs`.
void writeSavedView(const SavedView& view, std::span<const RunToSave> runs, Progress& progress,
                    const ByteSink& sink);

/// Writes a saved run of one capture, with no name and no attachments.
void writeSavedCapture(const Capture& capture, Progress& progress, const ByteSink& sink);

/// Writes a saved run of the one capture that `digestOf` gave.
void writeDigest(const Capture& digest, const DigestOrigin& origin, Progress& progress, const ByteSink& sink);

} // namespace npuscope
