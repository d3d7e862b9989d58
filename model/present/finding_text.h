#pragma once

#include "findings/finding.h"
#include "present/table.h"

namespace npuscope {

// Findings in words.

Table findingsTable(const Diagnosis& diagnosis);

/// "470 ms a step", "12.0 ms in the capture", "not measured"
Message describeCost(const Finding& finding);

/// Each remedy as one text, with its code.
std::vector<Message> adviceOf(const Finding& finding);
/// What it means that a diagnosis has no finding.
Message describeNoFinding(const Diagnosis& diagnosis);

/// The paragraphs under the title of a finding.
struct FindingText {
    /// The finding's own evidence comes first, then that of its symptoms.
    std::vector<Message> evidence;
    /// The remedies that are not in the plan, each with its order, its gain and what it alters.
    std::vector<std::pair<const Remedy*, Message>> remedies;
};

FindingText explainFinding(const Finding& finding, const Diagnosis& diagnosis);

} // namespace npuscope
