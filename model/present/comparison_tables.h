#pragma once

#include "compare/comparison.h"
#include "compare/module_differences.h"
#include "present/table.h"

namespace npuscope {

// The tables of a comparison.

Table causeTable(std::span<const Cause> causes);

/// With a `matching`, the rows are named for a reader, and not by their keys.
Table opDifferenceTable(std::span<const OpDifference> rows, std::optional<Matching> matching = {});
/// This narrower table has both sides of a count or a rate in one cell.
Table briefDifferenceTable(std::span<const OpDifference> rows, Matching matching);
/// The largest change comes first. Where the sides did different work, the ops that both ran come before the
/// rest.
std::vector<OpDifference> rowsForReading(const Comparison& comparison, const OpDifferences& differences);
/// A row for each node but the root, depth first.
Table moduleDifferenceTable(const ModuleDifferences& modules);

/// Both sides' kernels under one key, the base's first.
Table kernelTable(const OpDifference& row);

/// The pipelines of the mean call on both sides, which must have them. Where a side did not record the time on
/// the core, only the shares are given.
Table pipelineTable(const OpDifference& row);

Table traitTable(const std::vector<Trait>& traits);

} // namespace npuscope
