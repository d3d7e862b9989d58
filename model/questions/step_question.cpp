#include "questions/step_question.h"

#include "present/step_remarks.h"
#include "present/step_table.h"

namespace npuscope {
namespace {

bool takesStepsOfLog(const Subject& subject)
{
    const Run& run = *subject.run;
    return run.log && (subject.steps().empty() || (!subject.figures && run.logFigures->times.typical));
}

} // namespace

StepTimes askStepTimes(const Subject& subject)
{
    if (takesStepsOfLog(subject))
        return subject.run->logFigures->times;
    if (subject.figures)
        return subject.figures->steps;
    return analyseSteps(subject.steps(), stepKindFromKey(subject.run->options.reading.stepKind));
}

StepAnswer askSteps(const Subject& subject)
{
    StepAnswer answer{.times = askStepTimes(subject)};
    if (takesStepsOfLog(subject))
        answer.log = subject.run->logFigures;
    const std::vector<Step>& steps = answer.log ? answer.log->steps : subject.steps();
    if (subject.figures && !answer.log) {
        answer.table =
            stepTable(steps, answer.times, subject.figures->stepParts, subject.figures->device->vendor);
        answer.againstStepTable = explainStepTable(*subject.figures);
    } else {
        answer.table = stepTable(steps, answer.times, {}, Vendor::Gpu);
    }
    answer.kinds = figuresByKind(steps);
    if (!answer.times.steady.empty()) {
        const auto [fastest, slowest] = std::ranges::minmax(
            answer.times.steady, {}, [&](std::size_t step) { return steps[step].duration; });
        answer.fastest = steps[fastest];
        answer.slowest = steps[slowest];
    }
    for (const std::size_t step : answer.times.warmup)
        answer.warmupTime += steps[step].duration;
    return answer;
}

} // namespace npuscope
