#pragma once

#include "findings/rule.h"

namespace npuscope {

/// Adds the op types, or the host calls, that make `more` take `excess` longer than `less`, as far as they are
/// known.
void addExcessOps(Finding& finding, const RankSummary& more, const RankSummary& less, Nanos excess);

/// Adds how the rank at `index` differs from a typical one of its stage, and the way to compare the two.
void addWhyRankIsBehind(Finding& finding, const Evidence& evidence, std::size_t index);

} // namespace npuscope
