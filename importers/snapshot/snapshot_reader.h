#pragma once

#include "io/importer.h"

namespace npuscope {

/// Whether a file is to be read as a memory snapshot. One that the user named needs only to be a pickle, so
/// that the error says what is wrong with it. Checkpoints and data sets in a folder are pickles too.
bool looksLikeSnapshot(const LooseFile& file, bool openedDirectly);

/// Reads what `_dump_snapshot` of torch.cuda or torch_npu wrote, plain or compressed. The result has one
/// snapshot, and perhaps notes on it. Throws `InputError` and `Cancelled`.
Attachments readSnapshot(const Path& path, Progress& progress);

} // namespace npuscope
