#include "compare/op_differences.h"

#include "base/statistics.h"
#include "compare/time_split.h"
#include "device/op_group.h"
#include "hotspots/hotspots.h"

#include <tuple>

namespace npuscope {
namespace {

struct KernelSum {
    Tally tally;
    Row example = 0;
    std::pair<bool, Nanos> exampleScore{false, -1};
};

struct KeySum {
    std::map<std::pair<StringId, Unit>, KernelSum> kernels;
    std::map<StringId, Nanos> inputTypes;
    Nanos time = 0;
    std::vector<Row> ops;
};

std::string firstInputType(const DeviceRef& device, const std::map<StringId, Nanos>& inputTypes)
{
    std::map<std::string_view, Nanos> times;
    for (const auto& [types, time] : inputTypes) {
        if (const std::string_view list = device.text(types); !list.empty())
            times[list.substr(0, list.find(';'))] += time;
    }
    if (times.empty())
        return {};
    return std::string(largestEntry(times).first);
}

PipelineTimes meanPipelines(const OpTable& ops, std::span<const Row> rows)
{
    PipelineTimes pipelines{.ratios = meanPipeRatios(ops, rows)};
    if (!pipelines.ratios.busiest())
        return pipelines;
    std::array<double, allPipes.size()> busy{};
    double onCore = 0;
    Nanos total = 0;
    for (const Row row : rows) {
        const PipeRatios ratios = ops.pipes[row];
        if (!ratios.coreShare())
            return pipelines;
        const double time = *ratios.coreShare() * static_cast<double>(ops.duration[row]);
        for (const Pipe pipe : allPipes)
            busy[static_cast<std::size_t>(pipe)] += time * ratios[pipe].value_or(0);
        onCore += time;
        total += ops.duration[row];
    }
    const auto meanOf = [&](double sum) { return std::llround(sum / static_cast<double>(rows.size())); };
    PipelineTimes::OfCall& call = pipelines.ofCall.emplace();
    call.duration = total / std::ssize(rows);
    call.onCore = meanOf(onCore);
    std::ranges::transform(busy, call.busy.begin(), meanOf);
    return pipelines;
}

std::vector<KeySide> sumSide(const CompareWindow& window, std::span<const std::uint32_t> keyOfOp,
                             std::size_t keyCount)
{
    const DeviceRef& device = window.figures->device;
    const OpTable& ops = device->ops;
    std::vector<KeySum> sums(keyCount);
    forEachRange(window, [&](TimeRange range, std::span<const Row> rows) {
        for (const Row row : rows) {
            const Nanos time = window.isSum() ? ops.duration[row] : range.overlapWith(ops.range(row));
            KeySum& sum = sums[keyOfOp[row]];
            KernelSum& kernel = sum.kernels[{ops.type[row], ops.unit[row]}];
            kernel.tally = {kernel.tally.count + ops.callsOf(row), kernel.tally.time + time};
            if (const std::pair score(window.shown && window.shown->contains(ops.start[row]), time);
                score > kernel.exampleScore) {
                kernel.example = row;
                kernel.exampleScore = score;
            }
            sum.inputTypes[ops.inputs[row].types] += time;
            sum.time += time;
            if (ops.pipes.recorded() || ops.work.recorded())
                sum.ops.push_back(row);
        }
    });

    const std::int64_t ranges = std::max<std::int64_t>({1, std::ssize(window.ranges), window.sumDivisor});
    std::vector<Nanos> times;
    std::ranges::transform(sums, std::back_inserter(times), &KeySum::time);
    times = window.meansOf(times, ranges);
    const std::vector<Family>& families = window.figures->families;
    std::vector<KeySide> sides(keyCount);
    for (std::size_t key = 0; key < keyCount; ++key) {
        KeySide& side = sides[key];
        PerUnit<std::optional<Nanos>> byUnit;
        for (const auto& [kind, kernel] : sums[key].kernels) {
            const bool onlyExchanges = lineOfOp(*window.figures, kernel.example) == BudgetLine::Communication;
            side.kernels.push_back({std::string(device.text(kind.first)), kind.second, families[kernel.example],
                                    shareOf(kernel.tally.count, ranges),
                                    window.scaled(kernel.tally.time / ranges), kernel.example, onlyExchanges});
            side.count += static_cast<double>(kernel.tally.count);
            byUnit[indexOf(kind.second)] = byUnit[indexOf(kind.second)].value_or(0) + kernel.tally.time;
        }
        std::ranges::sort(side.kernels, {}, [](const KernelTime& kernel) {
            return std::tuple(-kernel.time, std::string_view(kernel.type), kernel.unit);
        });
        side.count /= static_cast<double>(ranges);
        side.time = times[key];
        side.efficiency = measureEfficiency(*window.figures, sums[key].ops);
        side.workFactor = window.scale / static_cast<double>(ranges);
        side.pipelines = meanPipelines(ops, sums[key].ops);
        const Efficiency& efficiency = side.efficiency;
        side.bound = efficiency.bound();
        side.hasCounters = ops.pipes.recorded() && efficiency.judgedTime * 2 > efficiency.time;
        side.dataType = firstInputType(device, sums[key].inputTypes);
        if (!side.kernels.empty())
            side.unit = allUnits[std::ranges::max_element(byUnit) - byUnit.begin()];
    }
    return sides;
}

/// A rank that left only its tables has the collectives of all its steps, but no start for any step. Its
/// typical window is then their sum over the number of steps.
CompareWindow withReportedCollectives(CompareWindow window)
{
    const DeviceFigures& figures = *window.figures;
    if (!window.hasOps() && figures.has(Capability::StepTable) && figures.has(Capability::Ops) &&
        figures.has(Capability::AllCollectives))
        window.sumDivisor = std::ssize(figures.device->steps);
    return window;
}

} // namespace

bool OpDifference::moved() const
{
    const auto isAscendCore = [](std::optional<Unit> unit) {
        return unit == Unit::AiCore || unit == Unit::AiVector || unit == Unit::Mix;
    };
    return (base.unit == Unit::AiCpu && isAscendCore(other.unit)) ||
           (other.unit == Unit::AiCpu && isAscendCore(base.unit));
}

bool OpDifference::changedBound() const
{
    if (!base.hasCounters || !other.hasCounters || base.bound == other.bound)
        return false;
    const auto [faster, slower] = std::minmax(
        {static_cast<double>(base.time) / base.count, static_cast<double>(other.time) / other.count});
    return slower > 1.1 * faster;
}

std::optional<double> OpDifference::workRatio() const
{
    for (const auto amount : {&Efficiency::flops, &Efficiency::bytes}) {
        const std::optional<double> ours = base.efficiency.*amount;
        const std::optional<double> theirs = other.efficiency.*amount;
        // Each vendor pads its tensors in its own way, and one may hide a part of attention behind a mask.
        if (base.efficiency.isPadded != other.efficiency.isPadded ||
            base.efficiency.hasUnknownMask != other.efficiency.hasUnknownMask)
            break;
        if (ours > 0 && theirs > 0)
            return *theirs / *ours * other.workFactor / base.workFactor;
        if (ours > 0 || theirs > 0)
            break;
    }
    return std::nullopt;
}

std::vector<OpDifference> differencesOfKeys(const CompareWindow& base, const CompareWindow& other,
                                            const OpKeys& keys)
{
    std::vector<KeySide> ours = sumSide(base, keys.ofOp[0], keys.names.size());
    std::vector<KeySide> theirs = sumSide(other, keys.ofOp[1], keys.names.size());
    std::vector<OpDifference> rows;
    rows.reserve(keys.names.size());
    for (std::uint32_t key = 0; key < keys.names.size(); ++key)
        rows.push_back({key, keys.names[key], std::move(ours[key]), std::move(theirs[key]),
                        keys.approximate[key], keys.unplaced[key]});
    return rows;
}

OpDifferences compareOps(const CompareWindow& base, const CompareWindow& other, Matching matching,
                         const ManualPairs& pairs)
{
    OpDifferences result{matching, assignKeys(*base.figures, *other.figures, matching, pairs)};
    // An op that one side did not record has neither appeared nor vanished.
    const CompareWindow ours = withReportedCollectives(windowOfOps(base));
    const CompareWindow theirs = withReportedCollectives(windowOfOps(other));
    if (!ours.hasOps() || !theirs.hasOps())
        return result;
    result.rows = differencesOfKeys(ours, theirs, result.keys);
    std::erase_if(result.rows, [](const OpDifference& row) { return !row.base.unit && !row.other.unit; });
    Nanos matched = 0;
    Nanos total = 0;
    for (const OpDifference& row : result.rows) {
        const bool isKnown =
            row.name != unlinkedName && (row.unplaced == Unplaced::No || row.unplaced == Unplaced::Collective);
        total += row.base.time + row.other.time;
        if (row.onBothSides() && isKnown)
            matched += row.base.time + row.other.time;
    }
    if (!windowOfOps(base).hasOps() || !windowOfOps(other).hasOps()) {
        std::erase_if(result.rows, [](const OpDifference& row) {
            return row.base.unit != Unit::Communication && row.other.unit != Unit::Communication;
        });
    }
    std::ranges::sort(result.rows, {}, [](const OpDifference& row) {
        return std::tuple(-std::abs(row.delta()), -row.base.time, std::string_view(row.name));
    });
    result.matchedShare = shareOf(matched, total);
    return result;
}

std::vector<std::string_view> changeKeys(const OpDifference& row)
{
    std::vector<std::string_view> keys;
    for (const auto& [applies, key] : {std::pair(row.moved(), "moved"),
                                       {!row.base.unit, "appeared"},
                                       {!row.other.unit, "vanished"},
                                       {row.changedDataType(), "data_type"},
                                       {row.changedBound(), "bound"},
                                       {row.changedWork(), "work"},
                                       {row.approximate, "approximate"}}) {
        if (applies)
            keys.emplace_back(key);
    }
    return keys;
}

} // namespace npuscope
