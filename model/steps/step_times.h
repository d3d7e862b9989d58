#pragma once

#include "store/device.h"

namespace npuscope {

/// Figures of a list of steps. Indices point into that list.
struct StepTimes {
    /// The kind of step that these figures are about. Only a serving engine has several kinds.
    StepKind kind = StepKind::Plain;
    /// The number of steps of that kind, covered or not.
    std::size_t count = 0;
    /// Leading steps set aside as compilation or warm-up.
    std::vector<std::size_t> warmup;
    /// The covered steps (all, if none is covered) that follow the warm-up, in time order.
    std::vector<std::size_t> steady;
    /// The middle half of the steady steps by duration.
    std::vector<std::size_t> middle;
    /// The mean of `middle`, rounded down.
    std::optional<Nanos> typical;
    /// The steady step nearest to the typical one.
    std::optional<std::size_t> representative;
    std::size_t coveredCount = 0;
    bool inferred = false;

    bool isWarmup(std::size_t step) const { return std::ranges::binary_search(warmup, step); }
};

/// Takes the steps of kind `wanted` or, if there are none, those of the most frequent kind.
StepTimes analyseSteps(std::span<const Step> steps, StepKind wanted = StepKind::Plain);

/// How fast the typical step of a serving engine gets through its tokens.
struct TokenRate {
    double perSecond = 0;
    StepKind kind = StepKind::Decode;
};

/// The tokens of the steps in `times.middle` over their time. It is unknown unless each of them has its ops
/// and its tokens, and where decoding verifies draft tokens, of which an unrecorded share is thrown away.
std::optional<TokenRate> tokenRateOf(std::span<const Step> steps, const StepTimes& times);

/// The steps of one kind of a serving engine.
struct KindFigures {
    StepTimes times;
    /// The time summed over all steps of the kind.
    Nanos time = 0;
    /// Medians of the steady steps.
    std::optional<std::int64_t> requests;
    std::optional<std::int64_t> tokens;
    std::optional<TokenRate> tokenRate;
};

/// Returns an entry for each kind that occurs. Only the steps of a serving engine have any.
std::vector<KindFigures> figuresByKind(std::span<const Step> steps);

/// The median of the member `count` over the `chosen` steps that have it.
std::optional<std::int64_t> medianCount(std::span<const Step> steps, std::span<const std::size_t> chosen,
                                        std::optional<std::int64_t> Step::* count);

/// The index of the step with that number.
std::optional<std::size_t> findStep(std::span<const Step> steps, std::int64_t number);
/// The index of the step that holds `time`.
std::optional<std::size_t> stepAt(std::span<const Step> steps, Nanos time);

/// The covered steps for a list to choose from. If there are over a thousand, it takes an even choice.
std::vector<std::size_t> stepsToOffer(std::span<const Step> steps);

} // namespace npuscope
