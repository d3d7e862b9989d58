#pragma once

#include "io/importer.h"
#include "trace/trace_dialect.h"

#include <span>

namespace npuscope {

/// The first that claims a folder or file reads it.
std::span<const Importer* const> importers();

/// The producers of Chrome traces. The first that matches a trace imports it.
TraceDialects traceDialects();

/// Whether any format takes this folder, or this file, for a part of the capture around it.
bool isPartOfCapture(const Path& path, bool isFolder);

} // namespace npuscope
