#pragma once

#include "device/device_figures.h"
#include "replay/change.h"

namespace npuscope {

/// How the step after a change is estimated.
enum class Method : std::uint8_t { None, Replay, Pipeline, Sum };

/// The spelling in JSON; the catalogue words it under `method.<key>`.
constexpr std::string_view keyOf(Method method)
{
    constexpr std::array<std::string_view, 4> keys{"none", "replay", "pipeline", "sum"};
    return keys[static_cast<std::size_t>(method)];
}

/// A gain below this share of the step is within the error of an estimate.
inline constexpr double leastClearGain = 0.02;

/// The times that changes alter. Only the estimator that made them knows what each stands for.
using Weights = std::vector<Nanos>;

/// Tells how long some recorded steps would take after changes. It is immutable, so threads may share it.
class Estimator {
public:
    virtual ~Estimator() = default;

    virtual Method method() const = 0;
    /// The number of steps that it looks at. A capture without steps counts as one.
    virtual std::int64_t stepCount() const = 0;
    /// A change need list only the ops from the first of these rows to before the second.
    virtual std::pair<Row, Row> rows() const = 0;
    virtual Weights recordedWeights() const = 0;
    virtual void apply(const Change& change, Weights& weights) const = 0;
    /// The mean step under these weights.
    virtual Nanos stepWith(const Weights& weights) const = 0;
    /// The mean step under the recorded weights.
    virtual Nanos recordedStep() const { return stepWith(recordedWeights()); }
    /// The mean step if `change` were applied to `weights`.
    virtual Nanos stepAfter(const Change& change, const Weights& weights) const
    {
        Weights changed = weights;
        apply(change, changed);
        return stepWith(changed);
    }
};

/// Lists those of `ops` that the estimator looks at. They are in order of start.
inline std::vector<ScaledOp> scaledOps(const Estimator& estimator, std::span<const Row> ops, double factor)
{
    const auto [first, end] = estimator.rows();
    const std::span<const Row> seen(std::ranges::lower_bound(ops, first), std::ranges::lower_bound(ops, end));
    std::vector<ScaledOp> scaled;
    scaled.reserve(seen.size());
    for (const Row op : seen)
        scaled.push_back({op, factor});
    return scaled;
}

/// Scales the part of each collective that comes before its transit. `transits` has an entry for each of the
/// device's collectives, or is empty to take what the device recorded. One with no transit is left out.
std::vector<ScaledOp> scaledWaits(const Device& device, double factor,
                                  std::span<const std::optional<Nanos>> transits = {});

/// Takes from the typical step the time that no other op covers. It is for captures with no launches, and
/// ignores what the host does but for its loader. It is null if the device has no compute ops.
std::unique_ptr<Estimator> makeSumEstimator(const FiguresPtr& figures);

} // namespace npuscope
