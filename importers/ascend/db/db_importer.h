#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// The SQLite exports of msprof, torch_npu and MindSpore. One wins over the text files beside it, unless it
/// is damaged or has no ops.
extern const Importer databaseImporter;

} // namespace npuscope
