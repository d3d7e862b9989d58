#pragma once

#include "ops/chip_peak.h"
#include "ops/families.h"

namespace npuscope {

struct DeviceFigures;

/// How near some ops come to the limits of the chip. What has no formula or no peak is unknown.
struct Efficiency {
    /// The summed time of the ops.
    Nanos time = 0;
    /// The FLOP are unknown if over a hundredth of the time is in matrix ops with no formula.
    std::optional<double> flops;
    /// The FLOP without padding, where that differs and is known.
    std::optional<double> usefulFlops;
    std::optional<double> bytes;
    std::optional<double> peakShare;
    /// The share of the memory's rate, where that is a limit and not only the best that was seen. Caches can
    /// take it past one.
    std::optional<double> memoryShare;
    /// What reaching the target share of the peak would save. For an op with little arithmetic for its data,
    /// that peak is the memory's.
    std::optional<Nanos> headroom;
    /// The time of the ops that each pipeline bounds, by `Pipe`. On a GPU, `Cube` is arithmetic and `Load` is
    /// memory.
    std::array<Nanos, allPipes.size()> boundTimes{};
    /// The time of the ops whose counters or rates were there to tell a bound by.
    Nanos judgedTime = 0;
    bool isPadded = false;
    bool hasUnknownMask = false;

    /// The pipeline that bounds half of the time or more.
    std::optional<Pipe> bound() const;
    std::optional<double> flopsPerSecond() const { return perSecond(flops); }
    std::optional<double> bytesPerSecond() const { return perSecond(bytes); }

private:
    std::optional<double> perSecond(std::optional<double> amount) const
    {
        return amount && time > 0 ? std::optional(*amount * 1e9 / static_cast<double>(time)) : std::nullopt;
    }
};

/// O(n) in `ops`.
Efficiency measureEfficiency(const DeviceFigures& figures, std::span<const Row> ops);

/// "loads"; on a GPU, "memory".
Message nameOfBound(Pipe bound, Vendor vendor);

/// "217 TFLOPS, 80 % of the peak, bound by the cube". Empty if nothing is known.
Message summaryOf(const Efficiency& efficiency, Vendor vendor);

/// The arithmetic of one op. Zero is unknown.
struct OpArithmetic {
    double flops = 0;
    /// The nanoseconds that the FLOP take at the peak.
    double timeAtPeak = 0;
};

/// A rate above the peak shows that the formula does not fit the op, which then has none.
OpArithmetic arithmeticOf(const Device& device, const ChipPeak& peak, Row op);

/// The arithmetic of the typical step or, without steps, of the capture.
struct StepEfficiency {
    double flops = 0;
    /// For work in several precisions, the rate at which the chip could do that mix. Zero is unknown.
    double peakFlops = 0;
    bool mixesPrecisions = false;
    /// The time that the FLOP take at the peak, as a share of the step.
    std::optional<double> mfu;
    /// The share of the cores' op time that has a formula.
    double coveredShare = 0;
    /// Some matrix ops have no formula or no peak.
    bool isLowerLimit = false;
};

/// The result is unknown if less than half of the time in matrix ops has a formula.
std::optional<StepEfficiency> measureStepEfficiency(const DeviceFigures& figures);

/// Whether the work has enough arithmetic for each byte to reach the target share of the peak.
bool canReachTarget(const Work& work, const ChipPeak& peak);

/// The calls that share a `Work`.
struct AlikeCalls {
    const Work* work = nullptr;
    std::vector<Row> ops;
    Efficiency efficiency;
};

/// Groups the ops that have FLOP by their work. The group with the most time comes first.
std::vector<AlikeCalls> groupByWork(const DeviceFigures& figures, std::span<const Row> ops);

/// The pipeline that limits an op with these ratios, if one does.
std::optional<Pipe> boundByCounters(const PipeRatios& pipes, Family family);

} // namespace npuscope
