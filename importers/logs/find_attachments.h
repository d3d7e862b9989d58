#pragma once

#include "io/run_source.h"

namespace npuscope {

/// The family of the empty capture that a run of attachments alone has.
inline constexpr std::string_view attachmentFamily = "attachments";

enum class AttachmentKind : std::uint8_t {
    Log,
    Snapshot,
    Monitor,
    Side,
    /// A trainer's records, or output that no rule knows, found in a folder. It counts only if there is no
    /// profile and no other log.
    SpareLog
};

struct FoundAttachment {
    Path path;
    AttachmentKind kind = AttachmentKind::Log;
};

/// Tells what kind of attachment a file is, if any. A file that the user named is searched to its end. Others
/// are searched only at their start, and source code, documents and settings are passed over: they quote what
/// logs say.
std::optional<AttachmentKind> attachmentKindOf(const LooseFile& file, bool openedDirectly, Progress& progress);

/// Returns the runs that attachments form where there is no profile: one or, for several logs that are not
/// those of a job's ranks, one for each log and monitor. Several snapshots with no log are a run each.
std::vector<RunSource> runsOfAttachments(const Path& opened, const std::vector<FoundAttachment>& found);

/// Removes the spare logs, or makes logs of them.
void settleSpareLogs(std::vector<FoundAttachment>& found, bool hasProfile);

} // namespace npuscope
