#pragma once

#include "job/run.h"
#include "ops/activity.h"
#include "present/catalogue.h"
#include "steps/step_times.h"

namespace npuscope {

// Phrases that the window and the command line share.

/// "48 steady steps, after 2 warm-up"
Message describeSteps(const StepTimes& times);
/// "48 steady steps", "12 decode steps"
Message describeSteadySteps(const StepTimes& times);
/// "12 steps, typically 9.80 ms · 32 requests · 32 tokens · 3,265 tokens/s generated"
Message describeKind(const KindFigures& kind);
/// "Ascend 910 · raw job"
Message describeSource(const Run& run);
/// The words that mark a run as synthetic or incomplete. There may be none.
std::vector<Message> labelsOfRun(const Run& run);

/// A part is elapsed time, so it never shares its name with a unit, whose time is summed.
Message titleOf(Part part);

Message titleOf(Unit unit);
/// The words for a value of `--by`, such as `framework-op`, inside a sentence.
Message nameOfGrouping(std::string_view key);

Message titleOf(Pipe pipe);

/// "float32 [32, 3, 224, 224] NCHW" for each tensor.
std::vector<std::string> describeTensors(const Capture& capture, TensorList list, Translator translate);

Message describe(Position position);

/// What happened, without the file and position.
Message describeCause(const Problem& problem);

Message describe(const Problem& problem);

/// "Ascend 910B", or the vendor where the name was not recorded.
Message productName(const DeviceFacts& device);

/// Names the file and, for a problem in a database, the table.
Message fileOf(const Problem& problem);

/// Puts each message on a line of its own, safe to print.
std::string textLines(const std::vector<Message>& messages, Translator translate, std::string_view indent = {});

/// The text is safe to print, and may have several lines.
std::string describeError(const std::exception& error, Translator translate);

} // namespace npuscope
