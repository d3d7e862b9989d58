#pragma once

#include "run/attachments.h"

#include <array>
#include <deque>

namespace npuscope {

/// The ways a log prints its step time, in rank order.
enum class LogDialect : std::uint8_t {
    UserPattern,
    MindFormers,
    MindSpore,
    Megatron,
    Paddle,
    MmEngine,
    ImageNet,
    Estimator,
    Keras,
    PerStep,
    Duration,
    Cost,
    StepTime,
    Time,
    Tqdm,
    Throughput,
    Clock,
};

inline constexpr auto logDialectKeys = std::to_array<std::string_view>(
    {"pattern", "mindformers", "mindspore", "megatron", "paddle", "mmengine", "imagenet", "estimator", "keras",
     "per-step", "duration", "cost", "step_time", "time", "tqdm", "throughput", "clock"});
static_assert(logDialectKeys.size() == static_cast<std::size_t>(LogDialect::Clock) + 1);

/// Whether only the user knows the unit and the steps that a line covers.
constexpr bool isOpenToAssumptions(LogDialect dialect)
{
    return dialect == LogDialect::UserPattern ||
           (dialect >= LogDialect::Duration && dialect <= LogDialect::Time);
}

struct RawStep {
    /// Nanoseconds if `hasUnit`, else the number as printed. Samples a second for `Throughput`.
    double value = 0;
    std::uint32_t line = 0;
    /// Tells apart the redrawings of a progress bar, which share a line.
    std::uint32_t piece = 0;
    /// As printed; negative if not.
    std::int32_t step = -1;
    std::int32_t epoch : 31 = -1;
    std::uint32_t hasUnit : 1 = 1;
};

struct RawLoss {
    double value = 0;
    std::uint32_t line = 0;
    std::uint32_t piece = 0;
};

/// The samples of one dialect. Deques grow without the copy that would double the memory of a large log.
struct RawSeries {
    std::deque<RawStep> steps;
    /// One for each of `steps` in dialects that print it, else empty. Negative where a line does not.
    std::deque<Nanos> dataWaits;
    /// Zero, or no time that a step can take.
    std::uint64_t skipped = 0;
    /// The K of `iter K`, if every sample has the same.
    std::optional<std::int64_t> commonIter;
    /// Wall time for each printed step, between the first samples that have both.
    std::vector<Nanos> wallTimes;
    bool runningMeans = false;
    bool includesValidation = false;
};

struct RawSamples {
    std::array<RawSeries, logDialectKeys.size()> series;
    std::deque<RawLoss> losses;
    /// Lines that a user's pattern may have been meant for.
    std::vector<std::string> candidates;

    RawSeries& of(LogDialect dialect) { return series[static_cast<std::size_t>(dialect)]; }
    const RawSeries& of(LogDialect dialect) const { return series[static_cast<std::size_t>(dialect)]; }
};

} // namespace npuscope
