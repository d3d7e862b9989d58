#pragma once

#include "findings/finding.h"
#include "job/run.h"
#include "present/table.h"
#include "questions/step_question.h"
#include "questions/tree_question.h"

namespace npuscope {

// The keys of these documents are a contract: add to them, never change or remove one.
// A value that is unknown is left out.

std::string summaryAsJson(const Run& run, std::span<const RankPtr> ranks, const Diagnosis& diagnosis,
                          Translator translate);
std::string tableAsJson(const Table& table, Translator translate);
std::string treeAsJson(const TreeAnswer& answer, Translator translate);
std::string stepsAsJson(const StepAnswer& steps, const RunOptions& options, Translator translate);

} // namespace npuscope
