#include "present/layer_difference_tables.h"

#include "ops/kernel_names.h"
#include "present/comparison_text.h"
#include "present/layer_text.h"

namespace npuscope {

Message titleOf(const LayerDifference& layer)
{
    const auto& [base, other] = layer.stacks.sides;
    Message title("layers.mean-of", base.depth);
    if (layer.number)
        title = Message("inferred.layer", *layer.number);
    else if (!layer.stacks.hasEqualDepth())
        title = Message("layers.mean-of-unequal", base.depth, other.depth);
    return layer.stacks.phase() == Phase::Backward ? Message("layers.title-backward", title) : title;
}

std::vector<Message> cautionsOnLayers(const LayerDifference& layer)
{
    const auto nameOf = [](std::size_t side) { return Message(side == 0 ? "compare.base" : "compare.new"); };
    if (layer.unsplitSide)
        return {Message("layers.chosen-unsplit", nameOf(*layer.unsplitSide))};
    std::vector<Message> cautions;
    if (!layer.stacks.hasEqualDepth())
        cautions.emplace_back("layers.unequal-depth");
    for (const std::size_t side : {0, 1}) {
        for (const Message& doubt : doubtsOfLayers({&layer.stacks.sides[side], 1}, layer.strayCores[side]))
            cautions.emplace_back("layers.in-run", nameOf(side), doubt);
    }
    return cautions;
}

Table partDifferenceTable(const LayerDifference& layer)
{
    return tabulate<PartDifference>(
        layer.parts, {
                         {"name", Quantity::Text, [](const PartDifference& part) { return titleOf(part.part); },
                          Message("column.part")},
                         {"base_ns", Quantity::Time, [](const PartDifference& part) { return part.times[0]; }},
                         {"new_ns", Quantity::Time, [](const PartDifference& part) { return part.times[1]; }},
                         {"delta_ns", Quantity::TimeChange, &PartDifference::delta},
                     });
}

std::string nameOfKernel(const DeviceFigures& figures, const MeanKernel& kernel)
{
    const StringId type = figures.device->ops.type[kernel.example];
    const StringId label = figures.labelOf(kernel.example);
    std::string name = shortKernelName(figures.device.text(type));
    // The framework's op says more than the wrapper at the end of a short name.
    return label == type ? name
                         : std::string(figures.device.text(label)) + " · " + name.substr(0, name.find(" · "));
}

Table pairedKernelTable(const Comparison& comparison, std::span<const LayerDifference> layers)
{
    struct Line {
        const LayerDifference* layer;
        const PartDifference* part;
        /// It is null on the line of the whole part.
        const KernelPair* pair;
    };
    std::vector<Line> lines;
    for (const LayerDifference& layer : layers) {
        for (const PartDifference& part : layer.parts) {
            lines.push_back({&layer, &part, nullptr});
            for (const KernelPair& pair : part.kernels)
                lines.push_back({&layer, &part, &pair});
        }
    }
    std::vector<ColumnOf<Line>> columns{
        {"layer", Quantity::Text,
         [&](const Line& line) { return withScaling(titleOf(*line.layer), comparison); }},
        {"part", Quantity::Text, [](const Line& line) { return titleOf(line.part->part); }}};
    using OfKernel = Cell (*)(const DeviceFigures&, const MeanKernel&);
    const auto addBoth = [&](const std::string& key, Quantity quantity, OfKernel value) {
        for (const std::size_t side : {0, 1})
            columns.emplace_back(
                (side == 0 ? "base_" : "new_") + key, quantity,
                [&comparison, quantity, side, value](const Line& line) {
                    if (!line.pair)
                        return quantity == Quantity::Time ? Cell(line.part->times[side]) : Cell();
                    const DeviceFigures& figures = *(side == 0 ? comparison.base : comparison.other).figures;
                    return line.pair->sides[side] ? value(figures, *line.pair->sides[side]) : Cell();
                });
    };
    addBoth("kernel", Quantity::Text, [](const DeviceFigures& figures, const MeanKernel& kernel) {
        return Cell(nameOfKernel(figures, kernel));
    });
    addBoth("ns", Quantity::Time,
            [](const DeviceFigures&, const MeanKernel& kernel) { return Cell(kernel.time); });
    columns.emplace_back("delta_ns", Quantity::TimeChange,
                         [](const Line& line) { return line.pair ? line.pair->delta() : line.part->delta(); });
    addBoth("count", Quantity::Number,
            [](const DeviceFigures&, const MeanKernel& kernel) { return Cell(kernel.calls); });
    addBoth("shapes", Quantity::Text, [](const DeviceFigures& figures, const MeanKernel& kernel) {
        return textOrUnknown(figures.device.text(figures.device->ops.shapes(kernel.example)));
    });
    return tabulate<Line>(lines, columns);
}

Table briefKernelTable(const Comparison& comparison, const LayerDifference& layer)
{
    Table table = pairedKernelTable(comparison, {&layer, 1})
                      .select({"base_kernel", "base_ns", "new_ns", "delta_ns", "new_kernel"});
    auto row = table.rows.begin();
    for (const PartDifference& part : layer.parts) {
        row->front() = cellOf(titleOf(part.part));
        (row++)->back() = std::string();
        for (const KernelPair& pair : part.kernels) {
            row->front() = "  " + (pair.sides[0] ? std::get<std::string>(row->front()) : "–");
            ++row;
        }
    }
    return table;
}

} // namespace npuscope
