#pragma once

#include "questions/summary_question.h"

namespace npuscope {

std::string summaryAsText(const SummaryAnswer& summary, Translator translate);

} // namespace npuscope
