#include "present/comparison_tables.h"

#include "present/catalogue.h"
#include "present/comparison_text.h"
#include "present/model_tables.h"
#include "present/wording.h"

#include <functional>

namespace npuscope {

namespace {

/// "612 → 475 TFLOPS", or "475 TFLOPS (new)" if only one side is known. It is unknown if both are.
Cell fromTo(const Cell& base, const Cell& other, Quantity quantity)
{
    if (base == Cell() && other == Cell())
        return {};
    if (base == Cell())
        return cellOf(Message("compare.new-name", numberText(other, quantity)));
    if (other == Cell())
        return cellOf(Message("compare.base-name", numberText(base, quantity)));
    std::string from = numberText(base, quantity);
    const std::string to = numberText(other, quantity);
    if (from == to)
        return from;
    if (const std::size_t unit = from.rfind(' '); unit != std::string::npos && to.ends_with(from.substr(unit)))
        from.resize(unit);
    return cellOf(Message("change.from-to", from, to));
}

} // namespace

Table causeTable(std::span<const Cause> causes)
{
    return tabulate<Cause>(causes,
                           {
                               {"name", Quantity::Text, [](const Cause& cause) { return titleOf(cause); },
                                Message("column.cause")},
                               {"base_ns", Quantity::Time, &Cause::base},
                               {"new_ns", Quantity::Time, &Cause::other},
                               {"delta_ns", Quantity::TimeChange, &Cause::delta},
                               {"delta_ai_cpu_ns", Quantity::TimeChange, &Cause::deltaOnAiCpu},
                           });
}

Table opDifferenceTable(std::span<const OpDifference> rows, std::optional<Matching> matching)
{
    const auto nameOf = [&](const OpDifference& row) {
        return matching ? cellOf(titleOfKey(row.name, *matching, row.unplaced)) : Cell(row.name);
    };
    std::vector<ColumnOf<OpDifference>> columns{
        {"name", Quantity::Text, nameOf},
        {"remark", Quantity::Text, [](const OpDifference& row) { return describeChanges(row); }}};
    const auto addBoth = [&](const std::string& key, Quantity quantity, auto value) {
        columns.emplace_back("base_" + key, quantity,
                             [value](const OpDifference& row) { return std::invoke(value, row.base); });
        columns.emplace_back("new_" + key, quantity,
                             [value](const OpDifference& row) { return std::invoke(value, row.other); });
        if (hasWording("file-column.new_" + key))
            columns.back().fileTitle = Message("file-column.new_" + key);
    };
    addBoth("unit", Quantity::Unit, &KeySide::unit);
    addBoth("count", Quantity::Number, &KeySide::count);
    addBoth("ns", Quantity::Time, [](const KeySide& side) { return side.unit ? Cell(side.time) : Cell(); });
    columns.emplace_back("delta_ns", Quantity::TimeChange, &OpDifference::delta);
    addBoth("flops_per_second", Quantity::FlopRate,
            [](const KeySide& side) { return rateCell(side.efficiency.flopsPerSecond()); });
    addBoth("bytes_per_second", Quantity::ByteRate,
            [](const KeySide& side) { return rateCell(side.efficiency.bytesPerSecond()); });
    addBoth("peak_share", Quantity::Share, [](const KeySide& side) { return side.efficiency.peakShare; });
    columns.emplace_back("work_ratio", Quantity::Ratio, &OpDifference::workRatio);
    return tabulate<OpDifference>(rows, columns);
}

Table briefDifferenceTable(std::span<const OpDifference> rows, Matching matching)
{
    Table table = opDifferenceTable(rows, matching);
    for (const char* key : {"calls", "rate", "peak"})
        table.columns.push_back({key, Message(std::string("column.both-") + key)});
    for (std::vector<Cell>& row : table.rows) {
        const auto both = [&](const std::string& key) {
            const std::size_t base = table.columnIndex("base_" + key);
            return fromTo(row[base], row[base + 1], table.columns[base].quantity);
        };
        if (Cell& remark = row[table.columnIndex("remark")]; remark == Cell(std::string()))
            remark = {};
        const Cell flops = both("flops_per_second");
        row.insert(row.end(),
                   {both("count"), flops != Cell() ? flops : both("bytes_per_second"), both("peak_share")});
    }
    return table.select(
        {"name", "base_unit", "new_unit", "calls", "base_ns", "new_ns", "delta_ns", "rate", "peak", "remark"});
}

std::vector<OpDifference> rowsForReading(const Comparison& comparison, const OpDifferences& differences)
{
    std::vector<OpDifference> rows = differences.rows;
    if (comparison.didDifferentWork())
        std::ranges::stable_partition(rows, &OpDifference::onBothSides);
    return rows;
}

Table moduleDifferenceTable(const ModuleDifferences& modules)
{
    Table table = opDifferenceTable(std::span(modules.whole).subspan(1), Matching::Module)
                      .select({"name", "base_ns", "new_ns", "delta_ns"});
    table.columns.insert(table.columns.end(),
                         {{"own_delta_ns", columnTitle("own_delta_ns"), Quantity::TimeChange},
                          {"calls", Message("column.both-calls")},
                          {"path", columnTitle("path")}});
    for (std::size_t node = 1; node < modules.whole.size(); ++node) {
        const OpDifference& row = modules.whole[node];
        std::vector<Cell>& cells = table.rows[node - 1];
        cells.insert(cells.end(),
                     {modules.ownDeltas[node], fromTo(row.base.count, row.other.count, Quantity::Number),
                      pathCell(modules.tree, node)});
    }
    return table;
}

Table kernelTable(const OpDifference& row)
{
    using Line = std::pair<Cell, const KernelTime*>;
    std::vector<Line> lines;
    for (const auto& [side, id] : {std::pair(&row.base, "column.base"), {&row.other, "column.new"}}) {
        for (const KernelTime& kernel : side->kernels)
            lines.emplace_back(cellOf(Message(id)), &kernel);
    }
    // Both sides are in sight in a short pane.
    std::ranges::stable_sort(lines, std::greater(), [&](const Line& line) {
        const bool leadsItsSide =
            line.second == row.base.kernels.data() || line.second == row.other.kernels.data();
        return std::pair(leadsItsSide, line.second->time);
    });
    return tabulate<Line>(lines,
                          {
                              {"kernel", Quantity::Text, [](const Line& line) { return line.second->type; }},
                              {"side", Quantity::Text, &Line::first},
                              {"unit", Quantity::Unit, [](const Line& line) { return line.second->unit; }},
                              {"count", Quantity::Number, [](const Line& line) { return line.second->count; }},
                              {"summed_ns", Quantity::Time, [](const Line& line) { return line.second->time; }},
                          });
}

Table pipelineTable(const OpDifference& row)
{
    struct Line {
        Message name;
        std::array<std::optional<Nanos>, 2> times{};
        std::array<std::optional<double>, 2> ratios{};
    };
    const std::array sides{&row.base.pipelines, &row.other.pipelines};
    const bool hasTimes = sides[0]->ofCall && sides[1]->ofCall;
    std::vector<Line> lines;
    if (hasTimes) {
        lines.push_back({Message("pipelines.call"), {sides[0]->ofCall->duration, sides[1]->ofCall->duration}});
        lines.push_back({Message("pipelines.core"), {sides[0]->ofCall->onCore, sides[1]->ofCall->onCore}});
    }
    for (const Pipe pipe : allPipes) {
        Line line{.name = titleOf(pipe), .ratios = {sides[0]->ratios[pipe], sides[1]->ratios[pipe]}};
        for (const std::size_t side : {0, 1}) {
            if (hasTimes && line.ratios[side])
                line.times[side] = sides[side]->ofCall->busy[static_cast<std::size_t>(pipe)];
        }
        // The profiler rounds its ratios, so the time of a pipeline that is all but idle would be mostly error.
        if (line.ratios[0] >= 0.005 || line.ratios[1] >= 0.005)
            lines.push_back(line);
    }
    return tabulate<Line>(
        lines, {
                   {"name", Quantity::Text, &Line::name, Message("column.pipeline")},
                   {"base_ns", Quantity::Time, [](const Line& line) { return line.times[0]; }},
                   {"new_ns", Quantity::Time, [](const Line& line) { return line.times[1]; }},
                   {"delta_ns", Quantity::TimeChange,
                    [](const Line& line) {
                        return line.times[0] && line.times[1] ? Cell(*line.times[1] - *line.times[0]) : Cell();
                    }},
                   {"base_busy", Quantity::Share, [](const Line& line) { return line.ratios[0]; }},
                   {"new_busy", Quantity::Share, [](const Line& line) { return line.ratios[1]; }},
               });
}

Table traitTable(const std::vector<Trait>& traits)
{
    return tabulate<Trait>(
        traits, {
                    {"name", Quantity::Text, [](const Trait& trait) { return Message("trait." + trait.key); },
                     Message("column.trait")},
                    {"state", Quantity::Text,
                     [](const Trait& trait) { return Message("trait." + std::string(keyOf(trait.state()))); }},
                    {"base", Quantity::Text, [](const Trait& trait) { return textOrUnknown(trait.base); }},
                    {"new", Quantity::Text, [](const Trait& trait) { return textOrUnknown(trait.other); }},
                });
}

} // namespace npuscope
