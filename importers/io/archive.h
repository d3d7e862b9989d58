#pragma once

#include "base/progress.h"
#include "io/mount.h"

namespace npuscope {

/// Whether a file must be unpacked to be read: zip, 7z or tar, or compressed data that cannot be streamed.
/// `head` is its `textHead`.
bool isArchive(const Path& file, std::string_view head);

/// Unpacks the plain files of an archive. Names are made safe: nothing can land outside the temporary folder.
/// Throws `InputError` and `Cancelled`.
std::shared_ptr<Mount> mountArchive(const Path& file, Progress& progress);

/// The relative path under which an entry is unpacked. It never leads up, and is empty for the entries that
/// macOS adds to an archive.
Path safeEntryName(std::string_view raw);

} // namespace npuscope
