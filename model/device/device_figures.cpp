#include "device/device_figures.h"

#include "base/parallel.h"
#include "base/statistics.h"
#include "host/call_sites.h"
#include "ops/names.h"

#include <tsl/robin_set.h>

namespace npuscope {
namespace {

std::vector<TypeTally> tallyTypes(const DeviceRef& device)
{
    tsl::robin_map<StringId, TypeTally> byType;
    for (Row row = 0; row < device->ops.size(); ++row) {
        TypeTally& type = byType[device->ops.type[row]];
        type.tally.add(device->ops, row);
        type.isCollective = type.isCollective || device->ops.unit[row] == Unit::Communication;
    }
    std::vector<TypeTally> types;
    for (const auto& [id, type] : byType)
        types.push_back({std::string(device.text(id)), type.tally,
                         type.isCollective || nameHas(NameTrait::CollectiveOp, device.text(id))});
    std::ranges::sort(types, {}, [](const TypeTally& type) {
        return std::pair(-type.tally.time, std::string_view(type.type));
    });
    return types;
}

void findFamilies(DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    PerString familyOf(figures.device.capture->strings, familyOfType);
    for (Row row = 0; row < ops.size(); ++row) {
        if (ops.unit[row] == Unit::Communication)
            figures.families[row] = Family::Communication;
        else if (ops.unit[row] == Unit::Memory)
            figures.families[row] = Family::DataMovement;
        else
            figures.families[row] = familyOf(ops.type[row]);
    }
    const std::vector<StringId>& calls = ops.frameworkOp.values();
    tsl::robin_set<StringId> known;
    for (const StringId call : calls) {
        if (known.insert(call).second && nameHas(NameTrait::CompiledCode, figures.device.text(call)))
            figures.compiledRegions.push_back(call);
    }
    std::ranges::sort(figures.compiledRegions);
}

/// Sets `total`, `units` and `span`.
void sumOps(DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    PerUnit<Tally> units{};
    Nanos end = -latestTime;
    for (Row row = 0; row < ops.size(); ++row) {
        units[indexOf(ops.unit[row])].add(ops, row);
        if (ops.isTimed(row))
            end = std::max(end, ops.range(row).end);
    }
    figures.units = units;
    for (const Tally& unit : units)
        figures.total += unit;
    if (figures.has(Capability::Timeline))
        figures.span = TimeRange{ops.start.front(), end};
}

Parts meanParts(std::span<const std::optional<Parts>> stepParts, std::span<const std::size_t> steps)
{
    Parts parts;
    for (const std::size_t step : steps)
        parts += *stepParts[step];
    std::ranges::copy(meansThatAddUp(parts.time, std::ssize(steps)), parts.time.begin());
    return parts;
}

std::optional<TimeRange> hullOf(std::span<const TimeRange> ranges)
{
    if (ranges.empty())
        return std::nullopt;
    return std::accumulate(ranges.begin(), ranges.end(), ranges.front(),
                           [](TimeRange a, TimeRange b) { return a.hull(b); });
}

} // namespace

DeviceFigures::DeviceFigures(DeviceRef source, const Progress& progress)
    : device(std::move(source)), activity(device), families(device->ops.size())
{
    capabilities = Capabilities(device);
    const bool hasManyOps = device->ops.size() > 50'000;
    progress.stopIfCancelled();
    const auto outlineHost = [this] {
        host = HostOutline(*device.capture);
        hasStacks = device->ops.launch.recorded() && (host.has(SliceRole::Frame) || hasRecordedStacks(device));
    };
    runSideBySideIf(hasManyOps, {outlineHost, [this] { findFamilies(*this); },
                                 [this] { types = tallyTypes(device); }, [this] { sumOps(*this); }});
    for (const TypeTally& type : types) {
        if (type.isCollective)
            collectiveOps += type.tally;
    }
    steps = analyseSteps(device->steps, device->chosenKind);
    busy = activity.busy().total();
    if (has(Capability::KernelTest))
        kernels = std::make_shared<const std::vector<KernelFigures>>(measureKernels(device, families));
    if (!has(Capability::ComputeOps) || has(Capability::StepTable)) {
        stepParts.resize(device->steps.size());
        return;
    }
    for (const Step& step : device->steps)
        stepParts.push_back(step.covered ? std::optional(activity.parts(step.range())) : std::nullopt);

    perStep = steps.coveredCount > 0;
    if (perStep) {
        for (const std::size_t step : steps.steady)
            windowRanges.push_back(device->steps[step].range());
        for (const std::size_t step : steps.middle)
            typicalRanges.push_back(device->steps[step].range());
        std::ranges::sort(typicalRanges, {}, &TimeRange::start);
        typicalParts = meanParts(stepParts, steps.middle);
    } else if (span) {
        windowRanges = typicalRanges = {*span};
        typicalParts = activity.parts(*span);
    }
    progress.stopIfCancelled();
    chipPeak = peakOfChip(*device.device, families);
    runSideBySideIf(hasManyOps,
                    {[this] {
                         if (typicalParts && typicalParts->total() > 0 && has(Capability::IdleCauses))
                             budget = measureBudget(*this, typicalRanges, *typicalParts);
                     },
                     [this] {
                         if (!windowRanges.empty())
                             peaks = peaksOf(activity.core());
                         efficiency = measureStepEfficiency(*this);
                         activeSpan = measureActiveSpan(*this);
                     }});
}

double DeviceFigures::shareOfWindow(const Coverage& some) const
{
    Nanos covered = 0;
    Nanos length = 0;
    for (const TimeRange range : windowRanges) {
        covered += some.within(range);
        length += range.length();
    }
    return shareOf(covered, length);
}

std::optional<TimeRange> DeviceFigures::window() const
{
    return hullOf(windowRanges);
}

std::optional<TimeRange> DeviceFigures::coveredRange() const
{
    std::vector<TimeRange> covered;
    for (const Step& step : device->steps) {
        if (step.covered)
            covered.push_back(step.range());
    }
    return covered.empty() ? span : hullOf(covered);
}

StringId DeviceFigures::labelOf(Row op) const
{
    const OpTable& ops = device->ops;
    if (device->vendor == Vendor::Ascend)
        return ops.type[op];
    if (ops.frameworkType[op] != StringId::None)
        return ops.frameworkType[op];
    if (ops.frameworkOp[op] != StringId::None &&
        !std::ranges::binary_search(compiledRegions, ops.frameworkOp[op]))
        return ops.frameworkOp[op];
    return ops.type[op];
}

} // namespace npuscope
