#pragma once

#include "findings/finding.h"

#include <nlohmann/json_fwd.hpp>

namespace npuscope {

/// An array, in the order of the diagnosis.
nlohmann::ordered_json findingsAsJson(const Diagnosis& diagnosis);
std::string diagnosisAsJson(const Diagnosis& diagnosis);
/// Each finding with its evidence and advice, then what was not checked.
std::string diagnosisAsText(const Diagnosis& diagnosis);
/// One line for each finding; empty if there is none.
std::string findingTitlesAsText(const Diagnosis& diagnosis);

} // namespace npuscope
