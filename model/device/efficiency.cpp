#include "device/efficiency.h"

#include "base/statistics.h"
#include "device/device_figures.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

/// The ratios from which the vendor's advisor calls a pipeline the bound.
struct BoundLimits {
    double cube = threshold("efficiency.cube_ratio");
    double matrixLoad = threshold("efficiency.matrix_load_ratio");
    double attentionLoad = threshold("efficiency.attention_load_ratio");
    double attentionOther = threshold("efficiency.attention_ratio");
    double vector = threshold("efficiency.vector_ratio");
    double vectorSum = threshold("efficiency.vector_sum");
    double scalar = threshold("scalar-bound.ratio");
    double roofShare = threshold("efficiency.roof_share");
    double targetShare = threshold("low-efficiency.target");
    double assumedRidge = threshold("efficiency.assumed_ridge");
};

const BoundLimits& boundLimits()
{
    static const BoundLimits limits;
    return limits;
}

void addBound(Efficiency& sum, const DeviceFigures& figures, Row row, double timeAtPeak, double bytes)
{
    const OpTable& ops = figures.device->ops;
    const ChipPeak& peak = figures.chipPeak;
    std::optional<Pipe> bound;
    if (const PipeRatios pipes = ops.pipes[row]; pipes.busiest()) {
        bound = boundByCounters(pipes, figures.families[row]);
    } else {
        // An observed rate is only the best op's, and no limit.
        const bool hasRoof = peak.bytesPerSecond > 0 && peak.memorySource != PeakSource::Observed;
        const double timeAtRoof = hasRoof ? bytes * 1e9 / peak.bytesPerSecond : 0;
        // A matrix op with no peak may be at that peak, whatever its share of the memory's rate.
        if (timeAtPeak == 0 && (timeAtRoof == 0 || isMatrixFamily(figures.families[row])))
            return;
        if (std::max(timeAtPeak, timeAtRoof) >=
            boundLimits().roofShare * static_cast<double>(ops.duration[row]))
            bound = timeAtPeak >= timeAtRoof ? Pipe::Cube : Pipe::Load;
    }
    sum.judgedTime += ops.duration[row];
    if (bound)
        sum.boundTimes[static_cast<std::size_t>(*bound)] += ops.duration[row];
}

/// The summed work of some ops, and the times that say how complete those sums are.
struct WorkSums {
    double flops = 0;
    double usefulFlops = 0;
    double bytes = 0;
    double timeAtPeak = 0;
    double headroom = 0;
    Nanos withFlops = 0;
    Nanos withBytes = 0;
    Nanos withoutFormula = 0;
    Nanos withoutPeak = 0;

    void add(const DeviceFigures& figures, Row row, OpArithmetic arithmetic)
    {
        const Nanos duration = figures.device->ops.duration[row];
        flops += arithmetic.flops;
        timeAtPeak += arithmetic.timeAtPeak;
        if (arithmetic.flops > 0) {
            withFlops += duration;
            if (!(arithmetic.timeAtPeak > 0))
                withoutPeak += duration;
        } else if (isMatrixFamily(figures.families[row])) {
            withoutFormula += duration;
        }
    }
};

/// The ops of one kind lie far apart, so that each would miss the processor's cache.
[[gnu::always_inline]] inline void fetchAhead(const OpTable& ops, Row row)
{
    const auto fetch = [row](const auto& column) {
        if (row < column.size())
            __builtin_prefetch(&column[row]);
    };
    fetch(ops.duration);
    fetch(ops.work.values());
    fetch(ops.pipes.values());
}

bool isNegligible(Nanos part, Nanos whole)
{
    return part <= whole / 100;
}

} // namespace

/// Loads run beside arithmetic, so the cube is asked first.
std::optional<Pipe> boundByCounters(const PipeRatios& pipes, Family family)
{
    const BoundLimits& limits = boundLimits();
    const auto ratio = [&](Pipe pipe) { return pipes[pipe].value_or(0); };
    const auto ifAbove = [&](Pipe pipe, double limit) {
        return ratio(pipe) >= limit ? std::optional(pipe) : std::nullopt;
    };
    if (ratio(Pipe::Cube) >= limits.cube)
        return Pipe::Cube;
    if (pipes.busiest() == Pipe::Scalar)
        return ifAbove(Pipe::Scalar, limits.scalar);
    const Pipe busiest = std::ranges::max({Pipe::Vector, Pipe::Load, Pipe::Store}, {}, ratio);
    if (family == Family::Attention)
        return ifAbove(busiest, busiest == Pipe::Load ? limits.attentionLoad : limits.attentionOther);
    if (isMatrixFamily(family) && ratio(Pipe::Cube) > 0)
        return ifAbove(Pipe::Load, limits.matrixLoad);
    if (ratio(Pipe::Vector) + ratio(Pipe::Load) + ratio(Pipe::Store) >= limits.vectorSum)
        return busiest;
    return ifAbove(busiest, limits.vector);
}

bool canReachTarget(const Work& work, const ChipPeak& peak)
{
    const double ofBits16 = std::max(peak.of(Precision::Bits16), peak.of(work.precision));
    const double bytesPerSecond =
        peak.bytesPerSecond > 0 ? peak.bytesPerSecond : ofBits16 / boundLimits().assumedRidge;
    return work.bytes == 0 ||
           work.flops / work.bytes * bytesPerSecond >= boundLimits().targetShare * peak.of(work.precision);
}

OpArithmetic arithmeticOf(const Device& device, const ChipPeak& peak, Row op)
{
    const Work* work = device.workOf(op);
    if (!work || work->flops == 0)
        return {};
    const double flops = work->flops * device.shareOfWork(op);
    const double timeAtPeak = peak.of(work->precision) > 0 ? flops * 1e9 / peak.of(work->precision) : 0;
    // The user's peak may be too low, which says nothing against the formula.
    if (timeAtPeak > static_cast<double>(device.ops.duration[op]))
        return {peak.source == PeakSource::Given ? flops : 0};
    return {flops, timeAtPeak};
}

std::optional<Pipe> Efficiency::bound() const
{
    const auto* most = std::ranges::max_element(boundTimes);
    if (*most > 0 && *most >= time - *most)
        return allPipes[most - boundTimes.begin()];
    return std::nullopt;
}

Efficiency measureEfficiency(const DeviceFigures& figures, std::span<const Row> ops)
{
    const Device& device = *figures.device.device;
    Efficiency result;
    WorkSums sums;
    for (std::size_t index = 0; index < ops.size(); ++index) {
        const Row row = ops[index];
        fetchAhead(device.ops, ops[std::min(index + 16, ops.size() - 1)]);
        const Nanos duration = device.ops.duration[row];
        const Work* work = device.workOf(row);
        const OpArithmetic arithmetic = arithmeticOf(device, figures.chipPeak, row);
        const double bytes = work ? work->bytes * device.shareOfWork(row) : 0;
        result.time += duration;
        sums.add(figures, row, arithmetic);
        sums.bytes += bytes;
        if (bytes > 0)
            sums.withBytes += duration;
        addBound(result, figures, row, arithmetic.timeAtPeak, bytes);
        if (arithmetic.flops == 0)
            continue;
        sums.usefulFlops +=
            work->usefulFlops > 0 ? work->usefulFlops * device.shareOfWork(row) : arithmetic.flops;
        result.isPadded = result.isPadded || work->isPadded;
        result.hasUnknownMask = result.hasUnknownMask || work->hasUnknownMask;
        const double roof = figures.chipPeak.bytesPerSecond;
        if (arithmetic.timeAtPeak == 0 || (roof == 0 && !canReachTarget(*work, figures.chipPeak)))
            continue;
        const double timeAtRoof = roof > 0 ? bytes * 1e9 / roof : 0;
        sums.headroom += static_cast<double>(duration) -
                         std::max(arithmetic.timeAtPeak, timeAtRoof) / boundLimits().targetShare;
    }

    if (sums.bytes > 0 && sums.bytes <= mostWork && isNegligible(result.time - sums.withBytes, result.time))
        result.bytes = sums.bytes;
    if (const ChipPeak& peak = figures.chipPeak;
        result.bytesPerSecond() && peak.bytesPerSecond > 0 && peak.memorySource != PeakSource::Observed)
        result.memoryShare = *result.bytesPerSecond() / peak.bytesPerSecond;
    if (sums.flops == 0 || sums.flops > mostWork || !isNegligible(sums.withoutFormula, result.time))
        return result;
    result.flops = sums.flops;
    if (sums.usefulFlops < sums.flops)
        result.usefulFlops = sums.usefulFlops;
    if (sums.timeAtPeak > 0 && isNegligible(sums.withoutPeak, result.time)) {
        result.peakShare = sums.timeAtPeak / static_cast<double>(result.time);
        if (sums.headroom != 0)
            result.headroom = std::llround(std::max(sums.headroom, 0.0));
    }
    return result;
}

Message nameOfBound(Pipe bound, Vendor vendor)
{
    return Message((vendor == Vendor::Gpu ? "bound.gpu-" : "bound.") + std::string(keyOf(bound)));
}

Message summaryOf(const Efficiency& efficiency, Vendor vendor)
{
    std::vector<Message> parts;
    const std::optional<Pipe> bound = efficiency.bound();
    if (const std::optional<double> rate = efficiency.flopsPerSecond()) {
        if (efficiency.peakShare)
            parts.emplace_back("efficiency.rate-of-peak", asFlopRate(*rate), asShare(*efficiency.peakShare, 0));
        else
            parts.push_back(asFlopRate(*rate));
    }
    if (const std::optional<double> rate = efficiency.bytesPerSecond();
        rate && (parts.empty() || bound == Pipe::Load)) {
        if (efficiency.memoryShare && *efficiency.memoryShare <= 1)
            parts.emplace_back("efficiency.rate-of-memory", asByteRate(*rate),
                               asShare(*efficiency.memoryShare, 0));
        else
            parts.push_back(asByteRate(*rate));
    }
    if (bound)
        parts.emplace_back("efficiency.bound-by", nameOfBound(*bound, vendor));
    Message summary;
    for (const Message& part : parts)
        summary = summary.empty() ? part : Message("efficiency.next", summary, part);
    return summary;
}

std::optional<StepEfficiency> measureStepEfficiency(const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    if (device.works.empty())
        return std::nullopt;
    WorkSums sums;
    Nanos coreTime = 0;
    std::array<double, precisionCount> flopsWithPeak{};
    figures.forEachTypicalOp([&](Row row) {
        if (!figures.computesOnCore(row))
            return;
        const OpArithmetic arithmetic = arithmeticOf(device, figures.chipPeak, row);
        sums.add(figures, row, arithmetic);
        coreTime += device.ops.duration[row];
        if (arithmetic.timeAtPeak > 0)
            flopsWithPeak[static_cast<std::size_t>(device.workOf(row)->precision)] += arithmetic.flops;
    });
    if (sums.flops == 0 || sums.flops > mostWork || sums.withoutFormula > sums.withFlops)
        return std::nullopt;

    const auto steps = static_cast<double>(figures.typicalStepCount());
    const Nanos matrixTime = sums.withFlops + sums.withoutFormula;
    StepEfficiency result{.flops = sums.flops / steps,
                          .coveredShare = shareOf(sums.withFlops, coreTime),
                          .isLowerLimit = !isNegligible(sums.withoutFormula, matrixTime)};
    if (sums.timeAtPeak == 0 || (sums.withoutPeak + sums.withoutFormula) * 2 > matrixTime)
        return result;
    result.isLowerLimit = !isNegligible(sums.withoutFormula + sums.withoutPeak, matrixTime);
    const auto* most = std::ranges::max_element(flopsWithPeak);
    const double mix = std::reduce(flopsWithPeak.begin(), flopsWithPeak.end()) * 1e9 / sums.timeAtPeak;
    const double ofMost = figures.chipPeak.flops[most - flopsWithPeak.begin()];
    result.mixesPrecisions = std::abs(mix - ofMost) > ofMost / 1000;
    result.peakFlops = result.mixesPrecisions ? mix : ofMost;
    // Ops that overlap each have a part of the chip only, so this cannot pass one unless a formula is wrong.
    const double length = figures.typicalParts ? static_cast<double>(figures.typicalParts->total()) : 0;
    if (sums.timeAtPeak / steps <= length)
        result.mfu = sums.timeAtPeak / steps / length;
    return result;
}

std::vector<AlikeCalls> groupByWork(const DeviceFigures& figures, std::span<const Row> ops)
{
    const Device& device = *figures.device.device;
    std::vector<AlikeCalls> groups(device.works.size());
    for (const Row row : ops) {
        if (const Work* work = device.workOf(row); work && work->flops > 0)
            groups[work - device.works.data()].ops.push_back(row);
    }
    std::erase_if(groups, [](const AlikeCalls& group) { return group.ops.empty(); });
    for (AlikeCalls& group : groups) {
        group.work = device.workOf(group.ops.front());
        group.efficiency = measureEfficiency(figures, group.ops);
    }
    std::erase_if(groups, [](const AlikeCalls& group) { return !group.efficiency.flops; });
    std::ranges::sort(groups, {}, [](const AlikeCalls& group) {
        return std::pair(-group.efficiency.time, group.ops.front());
    });
    return groups;
}

} // namespace npuscope
