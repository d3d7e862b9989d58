#pragma once

#include "questions/memory_questions.h"

namespace npuscope {

std::string memoryAsJson(const MemoryAnswer& answer, Translator translate);
std::string memoryDifferenceAsJson(const MemoryDifference& answer, Translator translate);

} // namespace npuscope
