#pragma once

#include "findings/finding.h"
#include "present/table.h"

namespace npuscope {

// Findings in words.

Table findingsTable(const Diagnosis& diagnosis);

/// "470 ms a step", "12.0 ms in the capture", "not measured"
Message describeCost(const Finding& finding);

/// The paragraphs under the title of a finding.
struct FindingText {
    /// The finding's own evidence comes first, then that of its symptoms.
    std::vector<Message> evidence;
    std::vector<Message> advice;
};

FindingText explainFinding(const Finding& finding, const Diagnosis& diagnosis);

} // namespace npuscope
