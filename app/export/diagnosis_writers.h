#pragma once

#include "findings/finding.h"
#include "present/catalogue.h"

#include <nlohmann/json_fwd.hpp>

namespace npuscope {

/// Returns an array in the order of the diagnosis.
nlohmann::ordered_json findingsAsJson(const Diagnosis& diagnosis, Translator translate);
std::string diagnosisAsJson(const Diagnosis& diagnosis, Translator translate);
/// Each finding with its evidence and advice, then what was not checked.
std::string diagnosisAsText(const Diagnosis& diagnosis, Translator translate);
/// The numbered title of a finding with its cost, as one line.
std::string findingHeadline(const Finding& finding, std::size_t number, Translator translate);

} // namespace npuscope
