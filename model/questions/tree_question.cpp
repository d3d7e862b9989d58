#include "questions/tree_question.h"

#include "present/layer_text.h"
#include "present/model_tables.h"

namespace npuscope {

namespace {

LayerAnswer measureLayers(const DeviceFigures& figures, std::optional<TimeRange> range)
{
    constexpr std::size_t mostSlowLayersNamed = 3;
    const LayerMap& map = layersOf(figures);
    const std::vector<TimeRange> ranges = range ? std::vector{*range} : std::vector<TimeRange>();
    LayerAnswer answer{.stacks = findLayerStacks(figures, ranges)};
    for (const LayerStack& stack : answer.stacks)
        answer.stretches.push_back(meanStretchesOf(figures, splitLayersOf(map, stack, std::nullopt)));
    answer.slowLayers = findSlowLayers(map, answer.stacks);
    answer.strayCores = countStrayCores(figures, ranges);
    answer.headline =
        answer.stacks.empty() ? Message("layers.no-whole-pass") : describeLayerCost(answer.stacks);
    answer.remarks = doubtsOfLayers(answer.stacks, answer.strayCores);
    answer.remarks.emplace(answer.remarks.begin(), "layers.inferred");
    if (answer.stacks.size() > 1 && answer.stacks[1].phase == answer.stacks[0].phase)
        answer.remarks.emplace(answer.remarks.begin(), "layers.several-stacks");
    if (!answer.stacks.empty() && answer.stacks.front().mean[LayerPart::Communication] > 0)
        answer.remarks.emplace_back("layers.communication",
                                    asDuration(answer.stacks.front().mean[LayerPart::Communication]));
    for (const SlowLayer& layer :
         std::span(answer.slowLayers).first(std::min(answer.slowLayers.size(), mostSlowLayersNamed)))
        answer.remarks.emplace_back("finding.sentence", describe(layer));
    return answer;
}

TreeAnswer askTreeOfLayers(const Subject& subject, const TreeRequest& request)
{
    const TreeQuery query{PathKind::Layer, request.folds.value_or(true), request.isBottomUp, request.range};
    TreeAnswer answer;
    if (layersOf(*subject.figures).empty()) {
        answer.tree = std::make_shared<const CallTree>(CallTree{query, {TreeNode{.end = 1}}});
        answer.layers.emplace();
        answer.lack = lackOfLayers(subject);
    } else {
        answer.tree = std::make_shared<const CallTree>(buildCallTree(*subject.figures, query));
        answer.layers = measureLayers(*subject.figures, request.range);
    }
    answer.table = treeTable(*answer.tree, TreeNames::Plain);
    return answer;
}

} // namespace

TreeAnswer askTree(const Subject& subject, const TreeRequest& request)
{
    if (!subject.figures)
        require(subject, Capability::Ops);
    const DeviceFigures& figures = *subject.figures;
    const std::vector<PathKind> recorded = recordedPathKinds(figures);
    if (request.kind == PathKind::Layer || (!request.kind && recorded.empty()))
        return askTreeOfLayers(subject, request);
    const auto kind = request.kind ? std::ranges::find(recorded, *request.kind) : recorded.begin();
    if (kind == recorded.end())
        throw LackError(*subject.run, lackOfPlaces(figures));

    TreeQuery query{.kind = *kind, .folds = request.folds.value_or(false), .range = request.range};
    CallTree tree = buildCallTree(figures, query);
    if (!request.folds && *kind != PathKind::Stack && tree.hasRepeatedLayers()) {
        query.folds = true;
        tree = buildCallTree(figures, query);
    }
    TreeAnswer answer{.costliest = findCostliestModule(figures, tree)};
    if (request.isBottomUp) {
        query.isBottomUp = true;
        tree = buildCallTree(figures, query);
    }
    answer.table = treeTable(tree, TreeNames::Plain);
    answer.tree = std::make_shared<const CallTree>(std::move(tree));
    return answer;
}

} // namespace npuscope
