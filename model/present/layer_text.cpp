#include "present/layer_text.h"

namespace npuscope {

Message titleOf(Phase phase)
{
    return Message("inferred." + std::string(keyOf(phase)));
}

Message titleOf(LayerPart part)
{
    return Message("inferred." + std::string(keyOf(part)));
}

Message titleOf(const LayerStack& stack)
{
    const bool namesKind = stack.stepKind != StepKind::Plain && stack.stepKind != StepKind::Serving;
    if (namesKind)
        return Message("layers.stack-of-kind", titleOf(stack.phase), stack.depth, nameOfKind(stack.stepKind));
    return Message("layers.stack", titleOf(stack.phase), stack.depth);
}

Message describeLayerCost(std::span<const LayerStack> stacks)
{
    const LayerStack& main = stacks.front();
    const auto backward = std::ranges::find_if(stacks, [&](const LayerStack& stack) {
        return stack.phase != main.phase && stack.depth == main.depth;
    });
    PartTimes times = main.mean;
    Message cost(main.phase == Phase::Forward ? "layers.cost" : "layers.cost-backward", main.depth,
                 asDuration(main.mean.computing()));
    if (backward != stacks.end()) {
        for (const LayerPart part : partsOfLayers)
            times[part] += backward->mean[part];
        cost = Message("layers.cost-both", main.depth, asDuration(main.mean.computing()),
                       asDuration(backward->mean.computing()));
    }
    const LayerPart most = std::ranges::max(
        partsOfLayers, {}, [&](LayerPart part) { return part == LayerPart::Communication ? 0 : times[part]; });
    return Message("layers.headline", cost, asShare(shareOf(times[most], times.computing()), 0),
                   nameInSentence(most));
}

std::vector<Message> doubtsOfLayers(std::span<const LayerStack> stacks, std::int64_t strayCores)
{
    std::vector<Message> doubts;
    if (strayCores > 0)
        doubts.push_back(countedMessage("layers.stray-cores", strayCores));
    if (std::ranges::any_of(stacks, &LayerStack::mayHaveMore))
        doubts.emplace_back("layers.may-have-more");
    int unsplit = 0;
    for (const LayerStack& stack : stacks)
        unsplit = std::max(unsplit, stack.unsplitLayers);
    if (unsplit > 0)
        doubts.push_back(countedMessage("layers.unsplit", unsplit));
    return doubts;
}

Table meanLayerTable(std::span<const LayerStack> stacks)
{
    std::vector<ColumnOf<LayerStack>> columns{
        {"name", Quantity::Text, [](const LayerStack& stack) { return titleOf(stack); },
         Message("column.mean-layer")},
        {"passes", Quantity::Count, [](const LayerStack& stack) { return stack.passes.size(); }},
        {"computing_ns", Quantity::Time, [](const LayerStack& stack) { return stack.mean.computing(); },
         Message("column.layer-computing")}};
    for (const LayerPart part : partsOfLayers) {
        if (std::ranges::any_of(stacks, [&](const LayerStack& stack) { return stack.mean[part] > 0; }))
            columns.emplace_back(
                std::string(keyOf(part)) + "_ns", Quantity::Time,
                [part](const LayerStack& stack) { return stack.mean[part]; }, titleOf(part));
    }
    return tabulate<LayerStack>(stacks, columns);
}

} // namespace npuscope
