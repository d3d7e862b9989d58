#include "base/strings.h"
#include "layers/call_tree.h"
#include "layers/layer_costs.h"
#include "support/captures.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/property.h"
#include "timeline/layer_bands.h"

#include <fmt/ranges.h>

namespace npuscope::test {
namespace {

/// Op types, separated by spaces. A word that ends in a colon names the part that the ops after it are in.
using OpText = std::string;

const OpText fusedLayer = "norm: RmsNorm attention: MatMul Slice RmsNorm Rotary FlashAttentionScore MatMul Add "
                          "norm: RmsNorm mlp: MatMul SwiGlu MatMul Add ";
const OpText fusedBackward =
    "mlp: MatMul MatMul SwiGluGrad MatMul MatMul norm: RmsNormGrad mlp: Add attention: MatMul "
    "MatMul FlashAttentionScoreGrad RotaryGrad MatMul MatMul norm: RmsNormGrad attention: Add ";
const OpText spelledNorm = "norm: Cast Pows ReduceMean Add Rsqrt Mul Cast Mul ";
const OpText spelledLayer = spelledNorm +
                            "attention: MatMul MatMul MatMul Neg ConcatD BatchMatMul Muls SoftmaxV2 "
                            "BatchMatMul MatMul Add " +
                            spelledNorm + "mlp: MatMul Swish MatMul Mul MatMul Add ";
const OpText spelledBackwardNorm = "norm: Mul ReduceSum Pows Mul RealDiv Pows Mul Cast ";
const OpText spelledBackward =
    "mlp: MatMul MatMul Mul MatMul MatMul SwishGrad MatMul MatMul Add " + spelledBackwardNorm +
    "mlp: Add attention: MatMul MatMul BatchMatMul BatchMatMul SoftmaxGrad BatchMatMul "
    "BatchMatMul MatMul MatMul Add " +
    spelledBackwardNorm + "attention: Add ";
const OpText expertLayer =
    "norm: AddRmsNorm attention: MatMul ScatterPaKvCache FusedInferAttentionScore MatMul "
    "communication: hcom_allReduce_ norm: AddRmsNorm moe: MatMul MoeGatingTopK GroupedMatmul "
    "SwiGlu GroupedMatmul MoeFinalizeRouting communication: hcom_allReduce_ ";
const OpText crossLayer =
    "norm: LayerNorm attention: MatMul FlashAttentionScore MatMul Add LayerNorm MatMul MatMul "
    "FlashAttentionScore MatMul Add norm: LayerNorm mlp: MatMul Gelu MatMul Add ";
const OpText embed = "before: Range GatherV2 ";
const OpText head = "after: RmsNorm MatMulV3 ArgMax ";

OpText times(int count, const OpText& text)
{
    OpText all;
    for (int each = 0; each < count; ++each)
        all += text;
    return all;
}

/// Each op takes 10 ns, and is named after its part.
std::vector<OpSpec> opsOfText(const OpText& text, Nanos start = 0, Nanos stride = 10)
{
    std::vector<OpSpec> ops;
    std::string part;
    for (const std::string_view word : split(text, ' ')) {
        if (word.ends_with(':')) {
            part = word.substr(0, word.size() - 1);
        } else if (!word.empty()) {
            const bool isCollective = word.starts_with("hcom");
            ops.push_back({start, start + 10, isCollective ? Unit::Communication : Unit::AiCore,
                           std::string(word), std::string(word) + " " + part});
            start += stride;
        }
    }
    return ops;
}

/// "forward 4" for each pass.
Lines passLines(const DeviceFigures& figures)
{
    Lines lines;
    for (const Pass& pass : layersOf(figures).passes)
        lines.push_back(fmt::format("{} {}", keyOf(pass.phase), pass.depth));
    return lines;
}

Lines passesOfText(const OpText& text)
{
    return passLines(*figuresOf(opsOfText(text)));
}

/// The ops whose part is not the one in their name.
Lines misplacedOps(const DeviceFigures& figures)
{
    Lines lines;
    const LayerMap& map = layersOf(figures);
    for (Row op = 0; op < figures.device->ops.size(); ++op) {
        const std::string_view name = figures.device.text(figures.device->ops.name[op]);
        if (!name.ends_with(fmt::format(" {}", keyOf(map.partOfOp.at(op)))))
            lines.push_back(fmt::format("{}: {} is in {}", op, name, keyOf(map.partOfOp[op])));
    }
    return lines;
}

/// Moves the ops so that each starts as the one before it ends.
void closeUp(std::vector<OpSpec>& ops)
{
    for (Nanos now = 0; OpSpec & op : ops) {
        op.end = now + op.end - op.start;
        op.start = std::exchange(now, op.end);
    }
}

} // namespace

TEST_CASE("each op of a transformer lands in its part", "[model]")
{
    const OpText loss =
        "between: RmsNorm MatMulV3 CrossEntropy CrossEntropyGrad MatMulV3 MatMulV3 RmsNormGrad ";
    const OpText update = "after: EmbeddingDenseGrad optimizer: LpNormV2 hcom_allReduce_ ApplyAdamW ";
    OpText replay = "recomputation: ";
    for (const OpSpec& op : opsOfText(fusedLayer))
        replay += op.type + " ";
    const OpText hybrid = replaced(fusedLayer, "Slice RmsNorm Rotary FlashAttentionScore", "Slice NewMixer");
    const std::vector<std::tuple<std::string, OpText, Lines>> cases{
        {"fused norms, with one on the queries", embed + times(4, fusedLayer) + head, {"forward 4"}},
        {"two layers", embed + times(2, fusedLayer) + head, {"forward 2"}},
        {"norms and attention in small ops", embed + times(5, spelledLayer) + head, {"forward 5"}},
        {"experts and all-reduces", embed + times(3, expertLayer) + head, {"forward 3"}},
        {"dense layers, then experts",
         embed + times(2, fusedLayer) + times(6, expertLayer) + head,
         {"forward 8"}},
        {"cross-attention", embed + times(6, crossLayer) + head, {"forward 6"}},
        {"three in four layers with unknown attention",
         embed + times(3, times(3, hybrid) + fusedLayer) + head,
         {"forward 12"}},
        {"training",
         embed + times(4, fusedLayer) + loss + times(4, fusedBackward) + update,
         {"forward 4", "backward 4"}},
        {"training in small ops",
         embed + times(4, spelledLayer) + loss + times(4, spelledBackward) + update,
         {"forward 4", "backward 4"}},
        {"recomputation",
         embed + times(4, fusedLayer) + loss + times(4, replay + fusedBackward) + update,
         {"forward 4", "backward 4"}},
        {"a pipeline stage with only sends between its passes",
         times(3, fusedLayer) + "between: hcom_send_ " + times(3, fusedLayer) +
             "between: hcom_batchSendRecv_ " + times(3, fusedBackward) + "between: hcom_send_ " +
             times(3, fusedBackward) + "after: hcom_send_",
         {"forward 3", "forward 3", "backward 3", "backward 3"}},
        {"decoding with no marks and no shapes",
         embed + times(3, fusedLayer) + "between: RmsNorm MatMul ArgMax GatherV2 " + times(3, fusedLayer) +
             head,
         {"forward 3", "forward 3"}},
        {"a capture that starts inside a pass",
         "cut_off: MatMul Add " + replaced(replay + replay, "recomputation:", "") +
             "between: RmsNorm MatMulV3 ArgMax GatherV2 " + times(4, fusedLayer) + head,
         {"forward 4"}},
    };
    for (const auto& [name, text, passes] : cases) {
        INFO(name);
        const FiguresPtr figures = figuresOf(opsOfText(text));
        REQUIRE(passLines(*figures) == passes);
        CHECK(misplacedOps(*figures).empty());
        CHECK(layersOf(*figures).strayCores.empty());
    }
}

TEST_CASE("backward layers have the numbers of their forward layers", "[model]")
{
    const FiguresPtr figures =
        figuresOf(opsOfText(times(3, fusedLayer) + head + "RmsNormGrad " + times(3, fusedBackward)));
    const LayerMap& map = layersOf(*figures);
    CHECK(map.layerOf(0)->number == 0);
    CHECK(map.layerOf(static_cast<Row>(map.partOfOp.size() - 1))->number == 0);
    CHECK(map.layerOf(map.passes.at(1).first)->number == 2);
}

TEST_CASE("marked steps part passes that have nothing between them", "[model]")
{
    const Nanos pass = std::ssize(opsOfText(times(3, fusedLayer))) * 10;
    CHECK(passLines(*figuresOf(opsOfText(times(6, fusedLayer)), stepsLasting({pass, pass}))) ==
          Lines{"forward 3", "forward 3"});
}

TEST_CASE("two streams that run layers side by side are read apart, and one that hops is not", "[model]")
{
    const OpText model = embed + times(4, fusedLayer) + head;
    std::vector<OpSpec> ops = opsOfText(model, 0, 20);
    for (OpSpec op : opsOfText(model, 70, 20)) {
        op.stream = "second";
        ops.push_back(op);
    }
    CHECK(passLines(*figuresOf(ops)) == Lines{"forward 4", "forward 4"});
    ops = opsOfText(embed + times(12, fusedLayer) + head);
    for (OpSpec& op : std::span(ops).subspan(ops.size() / 2))
        op.stream = "second";
    CHECK(passLines(*figuresOf(ops)) == Lines{"forward 12"});
}

TEST_CASE("no layers are invented", "[model]")
{
    CHECK(passesOfText(times(8, "Conv2D BatchNorm Relu Conv2D BatchNorm Add ") + "MatMul SoftmaxV2").empty());
    CHECK(passesOfText(times(8, "GatherV2 MatMul Relu MatMul SoftmaxV2 MatMul ")).empty());
    CHECK(passesOfText(embed + fusedLayer + head).empty());
    // A parallel block has one norm for both halves.
    CHECK(
        passesOfText(times(8, "LayerNorm MatMul FlashAttentionScore MatMul MatMul Gelu MatMul Add ")).empty());
    CHECK(passesOfText(times(8, replaced(fusedLayer, "RmsNorm", "NewScaler"))).empty());
    // Here each stretch between feed-forward halves has many cores, as the steps of a diffusion model do.
    CHECK(passesOfText(times(12, fusedLayer) + head +
                       times(4, fusedLayer + times(20, "LayerNorm MatMul Sdpa Gelu MatMul ")))
              .empty());
}

TEST_CASE("a backward pass that cannot be split leaves the forward layers, and is flagged", "[model]")
{
    const FiguresPtr figures =
        figuresOf(opsOfText(embed + times(4, fusedLayer) + head +
                            times(4, replaced(fusedBackward, "RmsNormGrad", "NewScalerBack"))));
    CHECK(passLines(*figures) == Lines{"forward 4"});
    CHECK(layersOf(*figures).strayCores.size() == 4);
}

TEST_CASE("a slow layer is named with its part, among siblings only and not for one hiccup", "[model]")
{
    const auto slowLayersWith = [](Nanos extra, const std::vector<int>& inPasses) {
        std::vector<OpSpec> ops = opsOfText(times(3, embed + times(6, fusedLayer) + head));
        int activation = 0;
        for (OpSpec& op : ops) {
            if (op.type == "SwiGlu" && activation++ % 6 == 4 &&
                std::ranges::count(inPasses, activation / 6) > 0)
                op.end += extra;
        }
        closeUp(ops);
        const FiguresPtr figures = figuresOf(ops);
        Lines lines;
        for (const SlowLayer& layer : findSlowLayers(layersOf(*figures), findLayerStacks(*figures, {})))
            lines.push_back(
                fmt::format("{} {} {}/{}", layer.number, keyOf(layer.part), layer.time, layer.usualTime));
        return lines;
    };
    // A layer has 13 ops of 10 ns.
    CHECK(slowLayersWith(27, {0, 1, 2}) == Lines{"4 mlp 157/130"});
    CHECK(slowLayersWith(26, {0, 1, 2}).empty());
    CHECK(slowLayersWith(500, {1}).empty());
    const FiguresPtr mixed = figuresOf(opsOfText(embed + times(6, fusedLayer) + times(3, crossLayer) + head));
    CHECK(findSlowLayers(layersOf(*mixed), findLayerStacks(*mixed, {})).empty());
}

TEST_CASE("damaged or shuffled ops give the right count of layers, a flagged one or none, and always add up",
          "[model]")
{
    int found = 0;
    int damaged = 0;
    CHECK(holdsInFewCases(600, [&] {
        const int depth = anyBetween(3, 14);
        std::vector<OpSpec> ops = opsOfText(
            embed + times(depth, *rc::gen::element(fusedLayer, spelledLayer, expertLayer, crossLayer)) + head);
        const auto anyPlace = [&] { return ops.begin() + anyBetween<std::ptrdiff_t>(0, std::ssize(ops) - 5); };
        const int harms = anyBetween(0, 4);
        for (int harm = 0; harm < harms; ++harm) {
            const auto at = anyPlace();
            switch (anyBetween(0, 4)) {
            case 0: ops.erase(at, at + anyBetween(1, 3)); break;
            case 1: ops.insert(at, OpSpec(*anyPlace())); break;
            case 2: at->type = "Unknown"; break;
            case 3: std::rotate(at, at + anyBetween(1, 3), at + 4); break;
            default: std::iter_swap(at, anyPlace());
            }
        }
        const bool isShuffled = anyBetween(0, 9) == 0;
        for (std::size_t index = 1; isShuffled && index < ops.size(); ++index)
            std::swap(ops[index], ops[anyBetween<std::size_t>(0, index)]);
        for (OpSpec& op : ops)
            op.end = op.start + anyBetween<Nanos>(5, 15);
        closeUp(ops);
        const FiguresPtr figures = figuresOf(ops);
        const LayerMap& map = layersOf(*figures);
        damaged += isShuffled ? 0 : 1;
        if (map.empty()) {
            RC_ASSERT(harms > 0 || isShuffled);
            return;
        }
        const std::vector<LayerStack> stacks = findLayerStacks(*figures, {});
        const bool isRight = map.passes.size() == 1 && map.passes.front().depth == depth;
        const bool isFlagged =
            !map.strayCores.empty() || std::ranges::any_of(stacks, [](const LayerStack& stack) {
                return stack.mayHaveMore || stack.unsplitLayers > 0;
            });
        std::string types;
        for (const OpSpec& op : ops)
            types += op.type + " ";
        RC_LOG() << depth << " layers in " << types << "gave "
                 << fmt::format("{}", fmt::join(passLines(*figures), ", "));
        RC_ASSERT(isRight || (isFlagged && (harms > 0 || isShuffled)));
        found += isRight ? 1 : 0;

        const CallTree tree =
            buildCallTree(*figures, {PathKind::Layer, anyBetween(0, 1) == 1, anyBetween(0, 1) == 1});
        RC_ASSERT(tree.nodes.front().time == figures->total.time);
        for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
            Nanos own = 0;
            for (const TreeNode& below : std::span(tree.nodes).subspan(node, tree.nodes[node].end - node))
                own += below.selfTime;
            RC_ASSERT(own == tree.nodes[node].time);
        }
        for (const BandKind kind : {BandKind::Phases, BandKind::Parts})
            RC_ASSERT(LayerBands(*figures, kind).lane().levelCount() == 1U);
    }));
    // Refusing everything would pass the property.
    CHECK(found * 2 > damaged);
}

} // namespace npuscope::test
