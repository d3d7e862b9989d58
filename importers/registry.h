#pragma once

#include "io/importer.h"
#include "trace/trace_dialect.h"

#include <span>

namespace npuscope {

/// The first that claims a folder or file reads it.
std::span<const Importer* const> importers();

/// The producers of Chrome traces. The first that matches a trace imports it.
TraceDialects traceDialects();

} // namespace npuscope
