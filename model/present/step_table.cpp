#include "present/step_table.h"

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
        {"time_ns", Quantity::Time, [&](Row row) { return steps[row].duration; }, Message("column.step_time")},
        {"warmup", Quantity::Flag, [&](Row row) { return times.isWarmup(row); }},
        {"covered", Quantity::Flag, [&](Row row) { return steps[row].covered; }},
        {"inferred", Quantity::Flag, [&](Row row) { return steps[row].inferred; }},
    };
    for (const Part part : allParts) {
        const auto time = [&, part](Row row) {
            return row < parts.size() && parts[row] ? Cell((*parts[row])[part]) : Cell();
        };
        columns.push_back({"parts_ns." + std::string(keyOf(part)), Quantity::Time, time, titleOf(part)});
        columns.back().fileTitle =
            Message(part == Part::Core && vendor == Vendor::Gpu ? "file-title.core-gpu"
                                                                : "file-title." + std::string(keyOf(part)));
    }
    if (std::ranges::any_of(steps, [](const Step& step) { return phasesOf(step).has_value(); })) {
        const auto addPhase = [&](const std::string& key, Nanos Phases::* member) {
            columns.push_back({"phases_ns." + key, Quantity::Time,
                               [&, member](Row row) {
                                   const std::optional<Phases> phases = phasesOf(steps[row]);
                                   return phases ? Cell((*phases).*member) : Cell();
                               },
                               Message("phase." + key)});
        };
        addPhase("interval", &Phases::interval);
        addPhase("forward_backward", &Phases::forwardBackward);
        addPhase("tail", &Phases::tail);
    }
    if (hostMarksDiffer(steps))
        columns.emplace_back("host_time_ns", Quantity::Time, [&](Row row) {
            return steps[row].hostMark ? Cell(steps[row].hostMark->length()) : Cell();
        });
    if (times.kind != StepKind::Plain) {
        columns.emplace_back("kind", Quantity::StepKind, [&](Row row) { return keyOf(steps[row].kind); });
        columns.emplace_back("requests", Quantity::Count, [&](Row row) { return steps[row].requests; });
        columns.emplace_back("tokens", Quantity::Count, [&](Row row) { return steps[row].tokens; });
    }
    return tabulate<Row>(allRows(steps.size()), columns);
}

Table kindTable(std::span<const KindFigures> kinds)
{
    return tabulate<KindFigures>(
        kinds,
        {
            {"kind", Quantity::StepKind, [](const KindFigures& row) { return keyOf(row.times.kind); }},
            {"steps", Quantity::Count, [](const KindFigures& row) { return row.times.count; }},
            {"time_ns", Quantity::Time, &KindFigures::time},
            {"typical_step_ns", Quantity::Time, [](const KindFigures& row) { return row.times.typical; },
             Message("cli.typical")},
            {"requests", Quantity::Count, &KindFigures::requests, Message("column.median-requests")},
            {"tokens", Quantity::Count, &KindFigures::tokens, Message("column.median-tokens")},
            {"tokens_per_second", Quantity::Number,
             [](const KindFigures& row) { return row.tokenRate ? Cell(row.tokenRate->perSecond) : Cell(); }},
        });
}

bool hostMarksDiffer(std::span<const Step> steps)
{
    return std::ranges::any_of(
        steps, [](const Step& step) { return step.hostMark && step.hostMark->length() != step.duration; });
}

} // namespace npuscope
