#pragma once

#include "device/device_figures.h"

namespace npuscope {

enum class Phase : std::uint8_t { Forward, Backward };

/// Where in a transformer an op runs. The parts from `Before` on lie outside the layers.
enum class LayerPart : std::uint8_t {
    Attention,
    Mlp,
    Moe,
    /// The two norms that open a layer's halves.
    Norm,
    Communication,
    /// The forward ops that a backward layer runs again.
    Recomputation,
    /// All of a layer that could not be split.
    Unsplit,
    Before,
    Between,
    After,
    Optimizer,
    /// A pass of which the capture holds only the start or the end.
    CutOff
};
inline constexpr std::array partsOfLayers{
    LayerPart::Attention,     LayerPart::Mlp,           LayerPart::Moe,    LayerPart::Norm,
    LayerPart::Communication, LayerPart::Recomputation, LayerPart::Unsplit};
inline constexpr std::size_t layerPartCount = static_cast<std::size_t>(LayerPart::CutOff) + 1;

/// The spellings in JSON. The catalogue words them under `inferred.<key>`.
std::string_view keyOf(Phase phase);
std::string_view keyOf(LayerPart part);
/// "attention" or "the MLP", to follow "in". The part is one of `partsOfLayers`.
Message nameInSentence(LayerPart part);

/// Summed durations of ops, by the part of a layer.
struct PartTimes {
    std::array<Nanos, partsOfLayers.size()> time{};

    Nanos& operator[](LayerPart part) { return time.at(static_cast<std::size_t>(part)); }
    Nanos operator[](LayerPart part) const { return time.at(static_cast<std::size_t>(part)); }
    Nanos total() const { return std::accumulate(time.begin(), time.end(), Nanos{0}); }
    /// Much of a collective's time is waiting, and one that overlaps a layer need not be caused by it.
    Nanos computing() const { return total() - (*this)[LayerPart::Communication]; }
};

struct Layer {
    std::uint32_t pass = 0;
    /// It counts from zero in the model's order, within the pass.
    int number = 0;
    /// Its ops lie from `first` to before `end`. Those of another stream's layer may lie among them.
    Row first = 0;
    Row end = 0;
    /// The first op of the half that runs second.
    Row secondHalf = 0;
    PartTimes times{};
    /// Siblings have the same kind: as many cores, and the same types of attention and expert ops.
    std::uint64_t kind = 0;
    bool isSplit = true;
};

/// One trip through consecutive layers.
struct Pass {
    Phase phase = Phase::Forward;
    /// Its layers are `depth` consecutive ones of `LayerMap::layers`, by their numbers.
    std::uint32_t firstLayer = 0;
    int depth = 0;
    Row first = 0;
    Row end = 0;
    /// Passes through the same layers, on the same kind of work, have the same stack. Stacks count from zero.
    std::uint32_t stack = 0;
    /// The kind of the step that it is in.
    StepKind stepKind = StepKind::Plain;
    /// Whether it may have more layers: ops like its own adjoin it, or a layer looks like two.
    bool mayHaveMore = false;
};

/// A part together with its phase. The parts outside the layers have no phase.
struct PhasedPart {
    std::optional<Phase> phase;
    LayerPart part = LayerPart::Between;

    static constexpr std::size_t count = 3 * layerPartCount;
    /// A number below `count`.
    std::size_t index() const
    {
        return (phase ? static_cast<std::size_t>(*phase) + 1 : 0) * layerPartCount +
               static_cast<std::size_t>(part);
    }
};

/// "forward.attention", "optimizer"
std::string keyOf(PhasedPart part);

/// A transformer's layers, inferred from the types and the order of a device's ops. Each op has one part, so
/// the parts add up to the op time. All lists are empty if no structure was found.
struct LayerMap {
    static constexpr std::uint32_t noLayer = std::numeric_limits<std::uint32_t>::max();

    /// The passes are in order of start.
    std::vector<Pass> passes;
    std::vector<Layer> layers;
    std::vector<std::uint32_t> layerOfOp;
    std::vector<LayerPart> partOfOp;
    /// The cores of attention that lie in no layer. Each may stand for a layer that was not counted.
    std::vector<Row> strayCores;

    bool empty() const { return passes.empty(); }
    std::span<const Layer> layersOf(const Pass& pass) const
    {
        return std::span(layers).subspan(pass.firstLayer, static_cast<std::size_t>(pass.depth));
    }
    /// Returns null for an op outside the layers.
    const Layer* layerOf(Row op) const
    {
        return empty() || layerOfOp[op] == noLayer ? nullptr : &layers[layerOfOp[op]];
    }
    /// The map must not be empty.
    PhasedPart phasedPartOf(Row op) const
    {
        const Layer* layer = layerOf(op);
        return {layer ? std::optional(passes[layer->pass].phase) : std::nullopt, partOfOp[op]};
    }
    /// Visits the ops of one of `layers`, in order of start.
    template <class Visit>
    void forEachOpOf(const Layer& layer, const Visit& visit) const
    {
        for (Row row = layer.first; row < layer.end; ++row) {
            if (layerOf(row) == &layer)
                visit(row);
        }
    }
};

/// Infers the layers on first need, in O(n log n), and keeps them with the figures. Any thread may call it.
const LayerMap& layersOf(const DeviceFigures& figures);

} // namespace npuscope
