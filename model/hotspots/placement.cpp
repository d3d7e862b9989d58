#include "hotspots/placement.h"

namespace npuscope {
namespace {

bool computes(Unit unit)
{
    return isCore(unit) || unit == Unit::AiCpu;
}

} // namespace

bool TypePlacement::onBoth() const
{
    const auto ranOnCore = [this](Unit unit) {
        return isCore(unit) && unit != Unit::Other && units[indexOf(unit)].count > 0;
    };
    return units[indexOf(Unit::AiCpu)].count > 0 && std::ranges::any_of(allUnits, ranOnCore);
}

Placement analysePlacement(const DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    Placement placement;
    tsl::robin_map<StringId, std::size_t> typeIndex;
    for (Row row = 0; row < ops.size(); ++row) {
        if (!computes(ops.unit[row]))
            continue;
        const auto [entry, isNew] = typeIndex.try_emplace(ops.type[row], placement.types.size());
        if (isNew)
            placement.types.push_back({std::string(figures.device.text(ops.type[row]))});
        TypePlacement& type = placement.types[entry->second];
        type.time += ops.duration[row];
        type.units[indexOf(ops.unit[row])].add(ops, row);
        placement.units[indexOf(ops.unit[row])].add(ops, row);
    }
    std::ranges::sort(placement.types, {}, [](const TypePlacement& type) {
        return std::tuple(!type.onBoth(), -type.units[indexOf(Unit::AiCpu)].time, -type.time,
                          std::string_view(type.type));
    });
    for (const Step& step : figures.device->steps) {
        PerUnit<Tally>& units = placement.steps.emplace_back();
        if (!step.covered)
            continue;
        for (Row row = ops.firstFrom(*step.start), last = ops.firstFrom(step.range().end); row < last; ++row) {
            if (computes(ops.unit[row]))
                units[indexOf(ops.unit[row])].add(ops, row);
        }
    }
    return placement;
}

} // namespace npuscope
