#pragma once

#include "discovery/importer.h"

namespace npuscope {

/// The SQLite export of Nsight Systems.
extern const Importer nsightImporter;

/// The export of the same stem beside a `.nsys-rep` or `.qdrep`; else `file` itself.
Path exportBeside(const Path& file);

} // namespace npuscope
