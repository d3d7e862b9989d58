#include "cli/run_comparison.h"

#include "base/keys.h"
#include "io/numbers.h"
#include "logs/log_device.h"
#include "present/log_facts.h"

namespace npuscope {

namespace {

CompareWindow chooseWindow(const FiguresPtr& figures, const CompareSideOptions& side)
{
    const std::string_view spec = side.window;
    const std::string_view value = spec.substr(spec.find(':') + 1);
    if (const auto number = spec.starts_with("step:") ? parseInteger(value) : std::nullopt)
        return stepWindow(figures, coveredStep(*figures->device.device, *number, side.input.path));
    if (spec.starts_with("range:") && !value.empty()) {
        if (auto window = namedWindow(figures, value))
            return *window;
        throw UsageError(Message("usage.no-range", side.input.path, value));
    }
    if (const StepKind kind = stepKindFromKey(spec); kind != StepKind::Plain) {
        if (!hasStepsOf(*figures, kind))
            throw UsageError(Message("usage.no-kind", side.input.path, nameOfKind(kind)));
        return typicalWindow(figures, kind);
    }
    if (!spec.empty() && spec != "typical" && spec != "all")
        throw UsageError(Message("usage.window", spec));
    if (spec == "typical" && !figures->steps.typical)
        throw UsageError(Message("usage.no-steps", side.input.path));
    if (auto window = spec == "all" ? wholeWindow(figures) : defaultWindow(figures))
        return *window;
    throw InputError("error.nothing-to-compare", side.input.path);
}

ManualPairs parsePairs(const std::vector<std::string>& specs)
{
    ManualPairs pairs;
    for (const std::string& spec : specs) {
        const std::size_t equals = spec.find('=');
        if (equals == std::string::npos)
            throw UsageError(Message("usage.pair", spec));
        pairs[spec.substr(equals + 1)] = spec.substr(0, equals);
    }
    return pairs;
}

std::optional<StatedWork> statedWorkOf(const CompareSideOptions& base, const CompareSideOptions& other)
{
    const bool hasBatch = base.batch || other.batch;
    const bool hasTokens = base.tokens || other.tokens;
    if (!hasTokens && base.batch && other.batch)
        return StatedWork{WorkUnit::Sample, *base.batch, *other.batch};
    if (!hasBatch && base.tokens && other.tokens)
        return StatedWork{WorkUnit::Token, *base.tokens, *other.tokens};
    if (hasBatch || hasTokens)
        throw UsageError(Message("usage.stated-work"));
    return std::nullopt;
}

} // namespace

FiguresPtr comparableFigures(Inputs& inputs, const Run& run, const InputOptions& input,
                             std::optional<int> preferredRank)
{
    if (FiguresPtr figures = inputs.subjectOf(run, input, preferredRank).figures)
        return figures;
    if (FiguresPtr log = figuresOfLog(*run.logFigures))
        return log;
    if (run.log)
        throw InputError("error.log-without-steps", input.path, describeMissingSteps(*run.logFigures));
    throw InputError("error.nothing-to-compare", input.path);
}

ComparedRuns compareRuns(Inputs& inputs, const CompareOptions& options, bool wantsFindings)
{
    const ManualPairs pairs = parsePairs(options.pairs);
    const std::optional<StatedWork> work = statedWorkOf(options.base, options.other);
    const RunPtr base = inputs.open(options.base.input);
    const RunPtr other = inputs.open(options.other.input);
    const std::optional<int> rank =
        options.other.input.rank ? options.other.input.rank : lowestCommonRank(*base, *other);
    const FiguresPtr baseFigures = comparableFigures(inputs, *base, options.base.input, rank);
    const FiguresPtr otherFigures =
        comparableFigures(inputs, *other, options.other.input, baseFigures->device->rank);

    const auto namesKind = [](const CompareSideOptions& side) {
        return stepKindFromKey(side.window) != StepKind::Plain;
    };
    // Finding the ranks may have added problems to the runs.
    ComparisonRequest request{{inputs.workspace()->run(base->id), chooseWindow(baseFigures, options.base)},
                              {inputs.workspace()->run(other->id), chooseWindow(otherFigures, options.other)},
                              {valueOfKey(allMatchings, options.by), pairs},
                              !namesKind(options.base) && !namesKind(options.other)};
    if (options.sharedOnly) {
        if (request.mayChangeKind)
            agreeOnWindows(request.base.window, request.other.window);
        const std::optional<SharedPart> shared = findSharedPart(request.base.window, request.other.window);
        if (!shared)
            throw UsageError(
                Message("usage.no-shared-part", options.base.input.path, options.other.input.path));
        request.base.window = shared->base;
        request.other.window = shared->other;
    }
    request.work = work;
    request.layer = options.layer;
    if (options.layer && !request.pairing.matching)
        request.pairing.matching = Matching::Layer;
    if (wantsFindings)
        request.diagnose = std::bind_front(&Workspace::diagnose, inputs.workspace());
    Progress progress;
    ComparisonAnswer answer = askComparison(request, progress);
    if (options.sharedOnly)
        answer.sharedPart.reset();
    return {base, other, answer};
}

} // namespace npuscope
