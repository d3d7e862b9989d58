#pragma once

#include "io/byte_source.h"

namespace npuscope {

/// Whether a file that starts with these four bytes is gzip or zstd.
bool isCompressed(std::string_view head);

/// The bytes of `source` with gzip or zstd undone, if it has either. `path` is for messages.
SourcePtr decompressed(SourcePtr source, const Path& path);

} // namespace npuscope
