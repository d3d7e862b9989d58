#pragma once

#include "findings/finding.h"
#include "present/catalogue.h"
#include "questions/what_if_question.h"

#include <nlohmann/json_fwd.hpp>

namespace npuscope {

/// Adds the findings, the limit, the plan and the unexplained lines, which summary and diagnosis share.
void addDiagnosis(nlohmann::ordered_json& json, const Diagnosis& diagnosis, Translator translate);
std::string diagnosisAsJson(const Diagnosis& diagnosis, Translator translate);
/// A failure, the plan, the other findings and what to record next. `isVerbose` adds the evidence of findings
/// with no clear gain, and all that was not checked.
std::string diagnosisAsText(const Diagnosis& diagnosis, bool isVerbose, Translator translate);
/// The plan and the findings, with one line for each. It is empty if there are neither.
std::string diagnosisInBrief(const Diagnosis& diagnosis, Translator translate);

std::string whatIfAsJson(const WhatIfAnswer& answer, Translator translate);
std::string whatIfAsText(const WhatIfAnswer& answer, Translator translate);

} // namespace npuscope
