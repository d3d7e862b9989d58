#include "present/step_table.h"

#include "present/catalogue.h"
#include "present/wording.h"

namespace npuscope {

std::optional<Phases> phasesOf(const Step& step)
{
    if (!step.forwardStart || !step.backwardEnd || *step.forwardStart < 0 ||
        *step.backwardEnd < *step.forwardStart || *step.backwardEnd > step.duration)
        return std::nullopt;
    return Phases{*step.forwardStart, *step.backwardEnd - *step.forwardStart,
                  step.duration - *step.backwardEnd};
}

Table stepTable(std::span<const Step> steps, const StepTimes& times,
                std::span<const std::optional<Parts>> parts, Vendor vendor)
{
    std::vector<ColumnOf<Row>> columns{
        {"number", Quantity::Number, [&](Row row) { return steps[row].number; }},
        {"time_ns", Quantity::Time, [&](Row row) { return steps[row].duration; },
         translate("column.step_time")},
        {"warmup", Quantity::Flag, [&](Row row) { return times.isWarmup(row); }},
        {"covered", Quantity::Flag, [&](Row row) { return steps[row].covered; }},
        {"inferred", Quantity::Flag, [&](Row row) { return steps[row].inferred; }},
    };
    for (const Part part : allParts) {
        const auto time = [&, part](Row row) {
            return row < parts.size() && parts[row] ? Cell((*parts[row])[part]) : Cell();
        };
        columns.push_back(
            {"parts_ns." + std::string(keyOf(part)), Quantity::Time, time, titleOf(part, vendor)});
    }
    if (std::ranges::any_of(steps, [](const Step& step) { return phasesOf(step).has_value(); })) {
        const auto addPhase = [&](const std::string& key, Nanos Phases::* member) {
            columns.push_back({"phases_ns." + key, Quantity::Time,
                               [&, member](Row row) {
                                   const std::optional<Phases> phases = phasesOf(steps[row]);
                                   return phases ? Cell((*phases).*member) : Cell();
                               },
                               translate("phase." + key)});
        };
        addPhase("interval", &Phases::interval);
        addPhase("forward_backward", &Phases::forwardBackward);
        addPhase("tail", &Phases::tail);
    }
    return tabulate<Row>(allRows(steps.size()), columns);
}

} // namespace npuscope
