#pragma once

#include "io/importer.h"

namespace npuscope {

/// The text exports of msprof, torch_npu and MindSpore 2, in their folders or as loose files.
extern const Importer exportImporter;

/// Takes the files with exporters' names out of `files` if they are one export of at least `fewest`.
std::optional<CaptureSource> takeLooseExport(std::vector<LooseFile>& files, std::size_t fewest);

} // namespace npuscope
