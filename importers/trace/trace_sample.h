#pragma once

#include "io/byte_source.h"

namespace npuscope {

/// A trace made of pieces from all over a plain one: its start, its end and, between them, stretches that are
/// cut where events seem to start. Profilers write one kind of event after the other, so the start alone may
/// hold no op.
SourcePtr openSampleOfTrace(const Path& path, Progress& progress);

/// How much of a trace of that size the sample holds.
std::uint64_t bytesOfSample(std::uint64_t traceBytes);

} // namespace npuscope
