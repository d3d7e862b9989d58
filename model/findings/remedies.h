#pragma once

#include "device/device_figures.h"
#include "findings/finding.h"

namespace npuscope {

/// Looks at one step or, without steps, at the first ops.
RunFacts establishFacts(const DeviceFigures& figures);

/// Returns the finding's own advice as remedies, followed by the rows of `resources/knowledge/remedies.json`
/// that its signs and the facts allow. Where the framework is unknown, a row for one framework says so.
std::vector<Remedy> remediesFor(const Finding& finding, const RunFacts& facts, Framework framework,
                                bool onAscend);

/// The text of the table's first remedy for that sign of a finding. There must be one, with no gap to fill.
Message remedyForSign(std::string_view findingId, std::string_view sign);

} // namespace npuscope
