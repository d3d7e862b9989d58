#include "replay/estimator.h"

#include "base/statistics.h"

#include <cassert>
#include <cmath>

namespace npuscope {

namespace {

Nanos scaledTime(Nanos time, double factor)
{
    return std::llround(std::min<double>(static_cast<double>(time) * factor, longestDuration));
}

/// The weights are the durations of the ops, followed by the device's idle time in the loader.
class SumEstimator : public Estimator {
public:
    explicit SumEstimator(FiguresPtr figures) : m_figures(std::move(figures)), m_ops(m_figures->device->ops)
    {
        constexpr std::size_t mostSteps = 20;
        const std::span<const TimeRange> typical = m_figures->typicalRanges;
        if (typical.empty()) {
            m_rows = {0, static_cast<Row>(m_ops.size())};
            m_steps = std::max<std::int64_t>(1, std::ssize(m_figures->device->reportedSteps));
            m_whole = m_figures->has(Capability::StepTable) ? m_figures->steps.typical.value_or(0) * m_steps
                                                            : m_figures->total.time;
        } else {
            const std::span<const TimeRange> ranges = typical.first(std::min(mostSteps, typical.size()));
            m_time = Coverage(ranges);
            m_rows = {m_ops.firstFrom(ranges.front().start), m_ops.firstFrom(ranges.back().end)};
            m_steps = std::ssize(ranges);
            m_whole = m_time.total();
        }
        m_recordedBusy = busyWith(recordedDurations(), {}) + idleInLoader();
    }

    Method method() const override { return Method::Sum; }
    std::int64_t stepCount() const override { return m_steps; }
    std::pair<Row, Row> rows() const override { return m_rows; }

    Weights recordedWeights() const override
    {
        Weights weights;
        weights.reserve(recordedDurations().size() + 1);
        weights.assign(recordedDurations().begin(), recordedDurations().end());
        weights.push_back(idleInLoader());
        return weights;
    }

    void apply(const Change& change, Weights& weights) const override
    {
        for (const auto [op, factor] : change.ops) {
            if (op >= m_rows.first && op < m_rows.second)
                weights[op - m_rows.first] = scaledTime(weights[op - m_rows.first], factor);
        }
        weights.back() = scaledTime(weights.back(), change.loader);
    }

    Nanos stepWith(const Weights& weights) const override { return stepAfter({}, weights); }
    Nanos recordedStep() const override { return m_whole / m_steps; }

    /// There may be millions of weights, so they are not copied.
    Nanos stepAfter(const Change& change, const Weights& weights) const override
    {
        const Nanos busy = busyWith(weights, change.ops) + scaledTime(weights.back(), change.loader);
        return std::max<Nanos>(0, m_whole - m_recordedBusy + busy) / m_steps;
    }

private:
    std::span<const Nanos> recordedDurations() const
    {
        return std::span(m_ops.duration).subspan(m_rows.first, m_rows.second - m_rows.first);
    }

    Nanos idleInLoader() const { return m_figures->budget.value_or(Budget())[BudgetLine::IdleInput] * m_steps; }

    /// A shorter op keeps its start, so it frees only the time that no other op covers. What an op takes longer
    /// is all added.
    Nanos busyWith(std::span<const Nanos> durations, std::span<const ScaledOp> scaled) const
    {
        assert(std::ranges::is_sorted(scaled, {}, &ScaledOp::op));
        Nanos busy = 0;
        Nanos covered = -latestTime;
        std::size_t hint = 0;
        auto next = std::ranges::lower_bound(scaled, m_rows.first, {}, &ScaledOp::op);
        for (Row op = m_rows.first; op < m_rows.second; ++op) {
            Nanos weight = durations[op - m_rows.first];
            for (; next != scaled.end() && next->op == op; ++next)
                weight = scaledTime(weight, next->factor);
            if (m_time.total() == 0) {
                busy += weight;
                continue;
            }
            const Nanos from = std::max(covered, m_ops.start[op]);
            covered = std::max(from, m_ops.start[op] + std::min(weight, m_ops.duration[op]));
            busy += m_time.within({from, covered}, hint);
            if (weight > m_ops.duration[op] && m_time.within(m_ops.range(op)) > 0)
                busy += weight - m_ops.duration[op];
        }
        return busy;
    }

    FiguresPtr m_figures;
    const OpTable& m_ops;
    /// The steps that are looked at. It is empty if the ops have no starts.
    Coverage m_time;
    std::pair<Row, Row> m_rows;
    std::int64_t m_steps = 1;
    Nanos m_whole = 0;
    Nanos m_recordedBusy = 0;
};

} // namespace

std::vector<ScaledOp> scaledWaits(const Device& device, double factor,
                                  std::span<const std::optional<Nanos>> transits)
{
    std::vector<ScaledOp> scaled;
    for (std::size_t index = 0; index < device.collectives.size(); ++index) {
        const Collective& collective = device.collectives[index];
        if (const std::optional<Nanos> transit =
                index < transits.size() ? transits[index] : collective.transit) {
            const double moving = std::min(1.0, shareOf(*transit, device.ops.duration[collective.op]));
            scaled.push_back({collective.op, moving + (1 - moving) * factor});
        }
    }
    return scaled;
}

std::unique_ptr<Estimator> makeSumEstimator(const FiguresPtr& figures)
{
    if (!figures->has(Capability::ComputeOps) || figures->total.time == 0)
        return nullptr;
    return std::make_unique<SumEstimator>(figures);
}

} // namespace npuscope
