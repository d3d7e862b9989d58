#include "layers/layer_parts.h"

#include <map>
#include <tuple>

namespace npuscope {

namespace {

/// A hash of a set of op types. It does not depend on their order or on repeats.
template <class Test>
std::uint64_t hashOfTypes(std::span<const SkeletonOp> ops, const Test& isWanted)
{
    std::vector<StringId> seen;
    std::uint64_t hash = 0;
    for (const SkeletonOp& op : ops) {
        if (!isWanted(op) || std::ranges::count(seen, op.type) > 0)
            continue;
        seen.push_back(op.type);
        const std::uint64_t mixed = (indexOf(op.type) + 1) * 0x9E3779B97F4A7C15;
        hash += (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9;
    }
    return hash;
}

/// The places, from the first to before the second, of the norms that open a half at `first`. There may be
/// none.
std::pair<std::size_t, std::size_t> openingNormsOf(std::span<const SkeletonOp> ops, std::size_t first,
                                                   Phase phase)
{
    // After its mark, a norm that is written out scales, casts, and applies a weight and a bias.
    constexpr std::size_t mostOpsAfterMark = 4;
    std::optional<std::size_t> firstMark;
    std::size_t lastMark = first;
    std::size_t end = first;
    for (; !ops[end].isMatmul() && !ops[end].isCore && !ops[end].isExpert(); ++end) {
        if (ops[end].isNorm()) {
            firstMark = firstMark.value_or(end);
            lastMark = end;
        }
    }
    if (!firstMark)
        return {first, first};
    const bool isSpelled = ops[lastMark].role == OpRole::SpelledNorm;
    if (phase == Phase::Forward)
        return {first, std::min(end, lastMark + 1 + (isSpelled ? mostOpsAfterMark : 0))};
    if (!isSpelled)
        return {*firstMark, lastMark + 1};
    // The adds around a backward norm sum up the gradients of the residual and of the matmuls.
    while (ops[first].role == OpRole::Add)
        ++first;
    while (ops[end - 1].role == OpRole::Add)
        --end;
    return {first, end};
}

class PartAssigner {
public:
    explicit PartAssigner(const DeviceFigures& figures) : m_figures(figures), m_ops(figures.device->ops)
    {
        m_map.layerOfOp.assign(m_ops.size(), LayerMap::noLayer);
        m_map.partOfOp.assign(m_ops.size(), LayerPart::Between);
    }

    LayerMap assign(std::span<const Skeleton> skeletons, std::span<const CutSweep> sweeps)
    {
        std::vector<std::tuple<Row, const CutSweep*, const PassSpan*>> inOrder;
        for (const CutSweep& sweep : sweeps) {
            for (const PassSpan& pass : sweep.passes)
                inOrder.emplace_back(std::min(sweep.ops[pass.first()].row, sweep.ops[pass.end() - 1].row),
                                     &sweep, &pass);
        }
        std::ranges::sort(inOrder, {}, [](const auto& entry) { return std::get<Row>(entry); });
        for (const auto& [row, sweep, pass] : inOrder)
            addPass(*sweep, *pass);
        for (const CutSweep& sweep : sweeps)
            addReplays(sweep);
        addOpsBesideSkeletons(skeletons);
        sumLayers();
        for (const CutSweep& sweep : sweeps)
            markCutOff(sweep);
        labelGaps();
        for (const CutSweep& sweep : sweeps) {
            for (const SkeletonOp& op : sweep.ops) {
                if (op.isCore && m_map.partOfOp[op.row] > LayerPart::Unsplit &&
                    m_map.partOfOp[op.row] != LayerPart::CutOff)
                    m_map.strayCores.push_back(op.row);
            }
        }
        std::ranges::sort(m_map.strayCores);
        return std::move(m_map);
    }

private:
    void place(Row row, std::uint32_t layer, LayerPart part)
    {
        m_map.layerOfOp[row] = layer;
        m_map.partOfOp[row] = part;
    }

    void addLayer(const CutSweep& sweep, const LayerSpan& span, int number)
    {
        const std::span<const SkeletonOp> ops = sweep.ops;
        const auto index = static_cast<std::uint32_t>(m_map.layers.size());
        const auto placeAll = [&](std::size_t first, std::size_t end, LayerPart part) {
            for (std::size_t at = first; at < end; ++at)
                place(ops[at].row, index, part);
        };
        Layer& layer = m_map.layers.emplace_back(Layer{.pass = static_cast<std::uint32_t>(m_map.passes.size()),
                                                       .number = number,
                                                       .first = std::numeric_limits<Row>::max(),
                                                       .isSplit = span.marks.has_value()});
        if (!span.marks) {
            placeAll(span.first, span.end, LayerPart::Unsplit);
            return;
        }
        const bool isBackward = sweep.phase == Phase::Backward;
        const std::size_t half = startOfNorm(ops, span.marks->feedForward, span.marks->core + 1, isBackward);
        const bool hasExperts = std::ranges::any_of(ops.subspan(half, span.end - half), &SkeletonOp::isExpert);
        placeAll(span.first, half, LayerPart::Attention);
        placeAll(half, span.end, hasExperts ? LayerPart::Moe : LayerPart::Mlp);
        for (const std::size_t first : {span.first, half}) {
            const auto [from, to] = openingNormsOf(ops, first, sweep.phase);
            placeAll(from, to, LayerPart::Norm);
        }
        layer.secondHalf = ops[isBackward ? half - 1 : half].row;
        const std::span own = span.opsIn(ops);
        const auto tellsKind = [](const SkeletonOp& op) {
            return op.isCore || op.role == OpRole::Attention || op.isExpert();
        };
        layer.kind = hashOfTypes(own, tellsKind) +
                     static_cast<std::uint64_t>(std::ranges::count_if(own, &SkeletonOp::isCore));
    }

    /// Two towers of one model may be equally deep and run the same types, but they are seldom equally wide.
    std::int64_t widthOf(std::span<const SkeletonOp> ops) const
    {
        const auto matmul = std::ranges::find_if(ops, &SkeletonOp::isMatmul);
        if (matmul == ops.end())
            return 0;
        const std::vector<Tensor> inputs =
            m_figures.device.capture->tensors.tensorsOf(m_ops.inputs[matmul->row]);
        return inputs.empty() || inputs.front().sizes.empty() ? 0 : inputs.front().sizes.back();
    }

    void addPass(const CutSweep& sweep, const PassSpan& span)
    {
        const std::span ops = std::span(sweep.ops).subspan(span.first(), span.end() - span.first());
        Pass pass{.phase = sweep.phase,
                  .firstLayer = static_cast<std::uint32_t>(m_map.layers.size()),
                  .depth = static_cast<int>(span.layers.size()),
                  .first = std::numeric_limits<Row>::max(),
                  .mayHaveMore = span.mayHaveMore};
        const std::vector<Step>& steps = m_figures.device->steps;
        if (const std::optional<std::size_t> step = stepAt(steps, m_ops.start[ops[ops.size() / 2].row]))
            pass.stepKind = steps[*step].kind;
        const StackKey key(pass.phase, pass.depth, pass.stepKind,
                           hashOfTypes(ops, [](const SkeletonOp& op) { return op.isMatmul(); }),
                           pass.phase == Phase::Forward ? widthOf(ops) : 0);
        pass.stack = m_stacks.try_emplace(key, static_cast<std::uint32_t>(m_stacks.size())).first->second;
        for (int number = 0; const LayerSpan& layer : span.layers)
            addLayer(sweep, layer, number++);
        m_map.passes.push_back(pass);
    }

    /// A replay belongs to the backward layer whose core comes next.
    void addReplays(const CutSweep& sweep)
    {
        auto core = sweep.ops.rbegin();
        for (const Row row : sweep.replayed) {
            while (core != sweep.ops.rend() && (core->row < row || !core->isCore))
                ++core;
            if (core != sweep.ops.rend() && m_map.layerOfOp[core->row] != LayerMap::noLayer)
                place(row, m_map.layerOfOp[core->row], LayerPart::Recomputation);
        }
    }

    /// Whether no skeleton op of the same pass comes at `next`.
    bool endsPassAt(std::uint32_t layer, Row next) const
    {
        return next == m_ops.size() || m_map.layerOfOp[next] == LayerMap::noLayer ||
               m_map.layers[m_map.layerOfOp[next]].pass != m_map.layers[layer].pass;
    }

    /// A memset joins the next op of a skeleton, and anything else the previous. At the end of a pass, a layer
    /// takes no more of them than the one before it did, since what follows may be the gradients' or the
    /// pipeline's.
    void addOpsBesideSkeletons(std::span<const Skeleton> skeletons)
    {
        std::vector<bool> isInSkeleton(m_ops.size());
        for (const Skeleton& skeleton : skeletons) {
            for (const SkeletonOp& op : skeleton)
                isInSkeleton[op.row] = true;
        }
        auto roleOf = rolesOf(m_figures.device);
        std::optional<Row> previous;
        Row usualAfterLayer = 0;
        for (Row first = 0, next = 0; first < m_ops.size(); previous = next, first = ++next) {
            while (next < m_ops.size() && !isInSkeleton[next])
                ++next;
            const std::uint32_t layer = previous ? m_map.layerOfOp[*previous] : LayerMap::noLayer;
            Row end = layer == LayerMap::noLayer ? first : next;
            if (layer != LayerMap::noLayer && endsPassAt(layer, next))
                end = skeletons.size() > 1 ? first : std::min(next, first + usualAfterLayer);
            else if (layer != LayerMap::noLayer && m_map.layerOfOp[next] != layer)
                usualAfterLayer = next - first;
            for (Row row = first; row < next; ++row) {
                if (next < m_ops.size() && roleOf(m_ops.type[row]).role == OpRole::Memset)
                    place(row, m_map.layerOfOp[next], m_map.partOfOp[next]);
                else if (row < end && m_figures.families[row] == Family::Communication)
                    place(row, layer, LayerPart::Communication);
                else if (row < end)
                    place(row, layer, m_map.partOfOp[*previous]);
            }
        }
    }

    void sumLayers()
    {
        for (Row row = 0; row < m_ops.size(); ++row) {
            if (m_map.layerOfOp[row] == LayerMap::noLayer)
                continue;
            Layer& layer = m_map.layers[m_map.layerOfOp[row]];
            layer.times[m_map.partOfOp[row]] += m_ops.duration[row];
            layer.first = std::min(layer.first, row);
            layer.end = row + 1;
        }
        for (const Layer& layer : m_map.layers) {
            Pass& pass = m_map.passes[layer.pass];
            pass.first = std::min(pass.first, layer.first);
            pass.end = std::max(pass.end, layer.end);
        }
    }

    void markCutOff(const CutSweep& sweep)
    {
        for (const auto& [first, end] : sweep.cutOff) {
            const auto [earliest, latest] = std::minmax(sweep.ops[first].row, sweep.ops[end - 1].row);
            for (Row row = earliest; row <= latest; ++row) {
                if (m_map.layerOfOp[row] == LayerMap::noLayer)
                    m_map.partOfOp[row] = LayerPart::CutOff;
            }
        }
    }

    /// The ops from `first` to before `end` lie between two passes, or between one and an edge of the capture.
    /// They are after the layers until their step ends, and before them from where the next one starts.
    void labelGap(Row first, Row end, std::span<const Row> stepEdges, const std::vector<Row>& optimizerOps)
    {
        const auto within = [&](std::span<const Row> rows, Row last) {
            return std::span(std::ranges::lower_bound(rows, first), std::ranges::upper_bound(rows, last));
        };
        const std::span edges = within(stepEdges, end);
        const std::span optimizer = first == 0 ? std::span<const Row>() : within(optimizerOps, end - 1);
        Row endOfAfter = first;
        Row startOfBefore = end;
        if (first == 0) {
            startOfBefore = 0;
        } else if (end == m_ops.size()) {
            endOfAfter = end;
        } else if (!edges.empty()) {
            endOfAfter = edges.front();
            startOfBefore = edges.back();
        } else if (!optimizer.empty()) {
            endOfAfter = startOfBefore = optimizer.back() + 1;
        }
        const auto label = [&](Row from, Row to, LayerPart part) {
            std::fill(m_map.partOfOp.begin() + from, m_map.partOfOp.begin() + to, part);
        };
        label(first, endOfAfter, LayerPart::After);
        label(startOfBefore, end, LayerPart::Before);
        if (!optimizer.empty() && optimizer.front() < endOfAfter)
            label(optimizer.front(), endOfAfter, LayerPart::Optimizer);
    }

    void labelGaps()
    {
        std::vector<Row> stepEdges;
        for (const Step& step : m_figures.device->steps) {
            if (step.covered && !step.inferred)
                stepEdges.insert(stepEdges.end(),
                                 {m_ops.firstFrom(*step.start), m_ops.firstFrom(step.range().end)});
        }
        std::ranges::sort(stepEdges);
        auto roleOf = rolesOf(m_figures.device);
        std::vector<Row> optimizerOps;
        for (Row first = 0, end = 0; first < m_ops.size(); first = ++end) {
            optimizerOps.clear();
            for (; end < m_ops.size() && m_map.partOfOp[end] == LayerPart::Between; ++end) {
                if (roleOf(m_ops.type[end]).role == OpRole::Optimizer)
                    optimizerOps.push_back(end);
            }
            if (end > first)
                labelGap(first, end, stepEdges, optimizerOps);
        }
    }

    /// The phase, the depth, the kind of step, the types of the matmuls, and the width.
    using StackKey = std::tuple<Phase, int, StepKind, std::uint64_t, std::int64_t>;

    const DeviceFigures& m_figures;
    const OpTable& m_ops;
    LayerMap m_map;
    std::map<StackKey, std::uint32_t> m_stacks;
};

} // namespace

LayerMap assignParts(const DeviceFigures& figures, std::span<const Skeleton> skeletons,
                     std::span<const CutSweep> sweeps)
{
    return PartAssigner(figures).assign(skeletons, sweeps);
}

} // namespace npuscope
