#pragma once

#include "logs/log_figures.h"
#include "present/table.h"
#include "questions/subject.h"

namespace npuscope {

/// How long each step takes. The steps are the device's, else the log's, else those that the host marked.
struct StepAnswer {
    Table table;
    StepTimes times;
    /// The list is empty unless the steps are those of a serving engine.
    std::vector<KindFigures> kinds;
    /// It is null unless the steps are the log's.
    std::shared_ptr<const LogFigures> log;
    /// The fastest and the slowest of the steady steps. They are set if there is a typical step.
    Step fastest{};
    Step slowest{};
    /// The summed time of the warm-up.
    Nanos warmupTime = 0;
    /// Why the vendor's step table has a shorter step. It may be empty.
    Message againstStepTable{};
};

StepAnswer askSteps(const Subject& subject);
/// Gives only `StepAnswer::times`, which costs less.
StepTimes askStepTimes(const Subject& subject);

} // namespace npuscope
