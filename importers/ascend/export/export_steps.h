#pragma once

#include "ascend/export/op_rows.h"
#include "io/csv_reader.h"

namespace npuscope {

/// Steps by model, then by number. Every file of an export may repeat all steps; the first entry stays.
using StepsByModel = std::map<std::int64_t, std::map<std::int64_t, Step>>;

/// Returns the steps of the model that took most time, since a job runs small graphs beside its training graph.
std::vector<Step> stepsOfLongestModel(const StepsByModel& models);

/// Adds the rows of a `step_trace*.csv`. Steps whose marks are clock ticks get no start.
void readStepTable(const Path& path, std::optional<int> device,
                   std::map<std::optional<int>, StepsByModel>& steps, CaptureBuilder& builder);

/// Each step runs from its first op to the first op of the next step or, where that step was not recorded, to
/// the end of its own last op. The rows are sorted.
std::vector<Step> stepsOfOpColumn(const OpRows& rows);

/// Starts each step that has no start at the first op with its number.
void placeStepsAtOps(std::vector<Step>& steps, const OpRows& rows);

} // namespace npuscope
