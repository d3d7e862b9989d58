#include "present/comparison_tables.h"

#include "present/catalogue.h"
#include "present/comparison_text.h"
#include "present/wording.h"

namespace npuscope {

Table causeTable(const Comparison& comparison)
{
    return tabulate<Cause>(
        comparison.causes,
        {
            {"name", Quantity::Text, [](const Cause& cause) { return titleOf(cause); },
             translate("column.cause")},
            {"base_ns", Quantity::Time, [](const Cause& cause) { return cause.base; }},
            {"new_ns", Quantity::Time, [](const Cause& cause) { return cause.other; }},
            {"delta_ns", Quantity::TimeChange, [](const Cause& cause) { return cause.delta(); }},
            {"delta_ai_cpu_ns", Quantity::TimeChange, [](const Cause& cause) { return cause.deltaOnAiCpu(); }},
        });
}

Table opDifferenceTable(std::span<const OpDifference> rows, bool titleFamilies)
{
    const auto timeOf = [](const KeySide& side) { return side.unit ? Cell(side.time) : Cell(); };
    const auto nameOf = [&](const OpDifference& row) {
        if (row.name == topScopeName)
            return translate("scope.top");
        // A pair made by hand has a name of its own.
        const auto isIt = [&](Family family) { return keyOf(family) == row.name; };
        return titleFamilies && std::ranges::any_of(allFamilies, isIt) ? translate("cause." + row.name)
                                                                       : row.name;
    };
    return tabulate<OpDifference>(
        rows, {
                  {"name", Quantity::Text, nameOf},
                  {"remark", Quantity::Text, describeChanges},
                  {"base_unit", Quantity::Unit, [](const OpDifference& row) { return cellOf(row.base.unit); }},
                  {"new_unit", Quantity::Unit, [](const OpDifference& row) { return cellOf(row.other.unit); }},
                  {"base_count", Quantity::Number, [](const OpDifference& row) { return row.base.count; }},
                  {"new_count", Quantity::Number, [](const OpDifference& row) { return row.other.count; }},
                  {"base_ns", Quantity::Time, [&](const OpDifference& row) { return timeOf(row.base); }},
                  {"new_ns", Quantity::Time, [&](const OpDifference& row) { return timeOf(row.other); }},
                  {"delta_ns", Quantity::TimeChange, [](const OpDifference& row) { return row.delta(); }},
              });
}

Table kernelTable(const OpDifference& row)
{
    using Line = std::pair<std::string, const KernelTime*>;
    std::vector<Line> lines;
    for (const auto& [side, id] : {std::pair(&row.base, "column.base"), {&row.other, "column.new"}}) {
        for (const KernelTime& kernel : side->kernels)
            lines.emplace_back(translate(id), &kernel);
    }
    return tabulate<Line>(lines,
                          {
                              {"kernel", Quantity::Text, [](const Line& line) { return line.second->type; }},
                              {"side", Quantity::Text, [](const Line& line) { return line.first; }},
                              {"unit", Quantity::Unit, [](const Line& line) { return line.second->unit; }},
                              {"count", Quantity::Number, [](const Line& line) { return line.second->count; }},
                              {"summed_ns", Quantity::Time, [](const Line& line) { return line.second->time; }},
                          });
}

Table traitTable(const std::vector<Trait>& traits)
{
    const auto value = [](const Message& side) { return side.empty() ? Cell() : Cell(translate(side)); };
    return tabulate<Trait>(
        traits,
        {
            {"name", Quantity::Text, [](const Trait& trait) { return translate("trait." + trait.key); },
             translate("column.trait")},
            {"state", Quantity::Text,
             [](const Trait& trait) { return translate("trait." + std::string(keyOf(trait.state()))); }},
            {"base", Quantity::Text, [&](const Trait& trait) { return value(trait.base); }},
            {"new", Quantity::Text, [&](const Trait& trait) { return value(trait.other); }},
        });
}

} // namespace npuscope
