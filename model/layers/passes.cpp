#include "layers/passes.h"

#include "base/number_map.h"

namespace npuscope {

namespace {

/// Layers are compared with those up to this many places away, since a sweep can hold several models.
constexpr std::size_t neighbourReach = 8;

/// The lower median, or zero of nothing.
std::size_t usualOf(std::vector<std::size_t> values)
{
    if (values.empty())
        return 0;
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// What lies between a layer's last landmark and the first matmul of the next.
struct Joint {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t matmuls = 0;
    std::size_t convolutions = 0;
    std::size_t transfers = 0;
    bool startsStep = false;
    /// How many more ops it has than is usual.
    std::size_t extraOps = 0;
    bool hasExtraMatmul = false;
    bool hasExtraTransfer = false;
    bool isUnusual = false;

    std::size_t length() const { return end - first; }
};

/// Whether a layer looks like two that were not told apart: it has more cores than another, has feed-forward
/// ops among its cores, or is half as long again with twice the activations. The length of a layer with experts
/// depends on its routing.
bool hasDoubledLayer(std::span<const SkeletonOp> sweep, const PassSpan& pass)
{
    std::vector<std::ptrdiff_t> cores;
    std::vector<std::pair<std::size_t, std::ptrdiff_t>> lengthsAndActivations;
    for (const LayerSpan& layer : pass.layers) {
        const std::span ops = layer.opsIn(sweep);
        if (!layer.marks)
            continue;
        cores.push_back(std::ranges::count_if(ops, &SkeletonOp::isCore));
        const auto isOfFeedForward = [](const SkeletonOp& op) {
            return op.isExpert() || op.role == OpRole::Activation;
        };
        if (cores.back() > 1 &&
            std::ranges::any_of(ops.first(layer.marks->feedForward - layer.first), isOfFeedForward))
            return true;
        if (std::ranges::none_of(ops, &SkeletonOp::isExpert))
            lengthsAndActivations.emplace_back(ops.size(),
                                               std::ranges::count(ops, OpRole::Activation, &SkeletonOp::role));
    }
    if (!cores.empty() && std::ranges::min(cores) != std::ranges::max(cores))
        return true;
    if (lengthsAndActivations.empty())
        return false;
    const auto [shortest, longest] = std::ranges::minmax(lengthsAndActivations);
    return longest.first * 2 >= shortest.first * 3 &&
           longest.second >= 2 * std::max<std::ptrdiff_t>(1, shortest.second);
}

/// Cuts the layers of one sweep into passes. Joint `i` lies before layer `i`, so the first means nothing.
class PassFinder {
public:
    PassFinder(std::span<SkeletonOp> ops, bool isBackward, const PassEdges& edges)
        : m_ops(ops), m_isBackward(isBackward), m_edges(edges), m_marks(markLayers(ops)),
          m_joints(m_marks.size()), m_lostLayers(m_marks.size())
    {
    }

    std::vector<PassSpan> find()
    {
        if (m_marks.size() < 2)
            return {};
        findFirstMatmuls();
        measureJoints();
        countTokens();
        std::vector<PassSpan> passes;
        for (std::size_t first = 0, end = 1; first < m_marks.size(); first = end++) {
            while (end < m_marks.size() && !endsPass(end))
                ++end;
            if (end - first < 2)
                continue;
            const std::size_t least = passes.empty() ? 0 : passes.back().end();
            PassSpan pass = layOut(first, end, least);
            if (pass.layers.size() < 2)
                continue;
            inspectEnds(pass, least, end);
            passes.push_back(std::move(pass));
        }
        return passes;
    }

private:
    std::size_t countIn(std::size_t first, std::size_t end, bool (*test)(const SkeletonOp&)) const
    {
        return static_cast<std::size_t>(std::ranges::count_if(m_ops.subspan(first, end - first), test));
    }
    std::size_t matmulsIn(std::size_t first, std::size_t end) const
    {
        return countIn(first, end, [](const SkeletonOp& op) { return op.isMatmul(); });
    }
    /// How many of `rows` come after the earlier of two ops, up to the later.
    std::size_t countBetween(const std::vector<Row>& rows, std::size_t one, std::size_t another) const
    {
        const auto [earlier, later] = std::minmax(m_ops[one].row, m_ops[another].row);
        return static_cast<std::size_t>(std::ranges::upper_bound(rows, later) -
                                        std::ranges::upper_bound(rows, earlier));
    }
    StringId coreType(std::size_t layer) const { return m_ops[m_marks[layer].core].type; }
    StringId endingType(std::size_t layer) const { return m_ops[m_marks[layer].lastLandmark].type; }
    /// Where a layer starts if it follows the one before with nothing between.
    std::size_t plainStart(std::size_t layer) const
    {
        const LayerMarks& before = m_marks[layer - 1];
        return startOfNorm(m_ops, before.nextNorm, before.lastLandmark + 1, m_isBackward);
    }

    /// The usual value among the layers from `first` to before `end` that pass `isAlike` or, if none does,
    /// among all of them.
    template <class IsAlike, class Value>
    static std::size_t usualAmong(std::size_t first, std::size_t end, const IsAlike& isAlike,
                                  const Value& valueOf)
    {
        std::vector<std::size_t> values;
        values.reserve(end - first);
        for (const bool takesAll : {false, true}) {
            for (std::size_t layer = first; layer < end; ++layer) {
                if (takesAll || isAlike(layer))
                    values.push_back(valueOf(layer));
            }
            if (!values.empty())
                break;
        }
        return usualOf(std::move(values));
    }
    /// The usual value among the layers near `layer` that have its type of core, and a joint before them.
    template <class Value>
    std::size_t usualNear(std::size_t layer, const Value& valueOf) const
    {
        return usualAmong(
            std::max(layer, neighbourReach + 1) - neighbourReach,
            std::min(m_marks.size(), layer + neighbourReach + 1),
            [&](std::size_t other) { return coreType(other) == coreType(layer); }, valueOf);
    }

    /// Counts `wanted` matmuls back from the layer's core, but not into the layer before.
    std::size_t matmulBeforeCore(std::size_t layer, std::size_t wanted) const
    {
        const std::size_t least = layer == 0 ? 0 : m_marks[layer - 1].nextNorm;
        std::size_t found = m_marks[layer].core;
        for (std::size_t at = found; at > least && wanted > 0; --at) {
            if (m_ops[at - 1].isMatmul()) {
                found = at - 1;
                --wanted;
            }
        }
        return found;
    }

    void findFirstMatmuls()
    {
        for (std::size_t layer = 0; layer < m_marks.size(); ++layer)
            m_matmulsBefore.push_back(
                matmulsIn(layer == 0 ? 0 : m_marks[layer - 1].nextNorm, m_marks[layer].core));
        for (std::size_t layer = 0; layer < m_marks.size(); ++layer)
            m_firstMatmuls.push_back(matmulBeforeCore(
                layer, usualNear(layer, [&](std::size_t other) { return m_matmulsBefore[other]; })));
    }

    void measureJoints()
    {
        for (std::size_t layer = 1; layer < m_marks.size(); ++layer) {
            Joint& joint = m_joints[layer];
            joint.first = m_marks[layer - 1].lastLandmark + 1;
            joint.end = m_firstMatmuls[layer];
            joint.matmuls = matmulsIn(joint.first, joint.end);
            joint.convolutions = countIn(joint.first, joint.end,
                                         [](const SkeletonOp& op) { return op.role == OpRole::Convolution; });
            joint.transfers = countBetween(m_edges.sendsAndReceives, joint.first - 1, joint.end);
            joint.startsStep = countBetween(m_edges.stepStarts, joint.first - 1, joint.end) > 0;
        }
        for (std::size_t layer = 1; layer < m_marks.size(); ++layer) {
            const auto usual = [&](auto measure) {
                return usualNear(layer,
                                 [&](std::size_t other) { return std::invoke(measure, m_joints[other]); });
            };
            Joint& joint = m_joints[layer];
            const std::size_t usualLength = usual(&Joint::length);
            joint.extraOps = joint.length() - std::min(joint.length(), usualLength);
            joint.hasExtraMatmul = joint.matmuls > 0 && joint.matmuls > usual(&Joint::matmuls);
            joint.hasExtraTransfer = joint.transfers > 0 && joint.transfers > usual(&Joint::transfers);
            joint.isUnusual = joint.hasExtraMatmul || joint.hasExtraTransfer ||
                              (joint.convolutions > 0 && joint.convolutions > usual(&Joint::convolutions)) ||
                              (joint.extraOps > 3 && joint.extraOps * 2 > usualLength);
        }
    }

    void countTokens()
    {
        for (std::size_t layer = 0; layer < m_marks.size(); ++layer) {
            const bool takesJoint = layer > 0 && !m_joints[layer].isUnusual;
            const std::size_t first = takesJoint ? m_joints[layer].first : m_firstMatmuls[layer];
            for (std::size_t at = first; at <= m_marks[layer].lastLandmark; ++at) {
                // Two layers have one joint between them, so each of its ops counts for both.
                m_tokenCounts[m_ops[at].token()] += at < m_firstMatmuls[layer] ? 2 : 1;
            }
        }
    }

    /// An op is foreign if the layers hold its token less than twice.
    bool isForeign(const SkeletonOp& op) const
    {
        const auto found = m_tokenCounts.find(op.token());
        return found == m_tokenCounts.end() || found->second < 2;
    }

    /// Decides on the joint before `layer`. If the pass goes on, it notes how many layers fit into the joint.
    bool endsPass(std::size_t layer)
    {
        const Joint& joint = m_joints[layer];
        if (joint.startsStep || !joint.isUnusual)
            return joint.startsStep;
        std::size_t foreign = 0;
        for (const SkeletonOp& op : m_ops.subspan(joint.first, joint.length())) {
            if (!isForeign(op))
                continue;
            if (op.isMatmul() || op.role == OpRole::Convolution)
                return true;
            ++foreign;
        }
        const std::size_t layerLength = usualNear(layer, [&](std::size_t other) {
            return m_marks[other].lastLandmark - m_marks[other - 1].lastLandmark;
        });
        m_lostLayers[layer] = (2 * joint.extraOps + layerLength) / (2 * layerLength);
        if (foreign >= 3)
            return true;
        return m_lostLayers[layer] == 0 && (joint.hasExtraTransfer || (joint.hasExtraMatmul && foreign == 2));
    }

    /// Gives a layer the usual number of ops before its core, as the layers of its pass from `first` on have
    /// them. Returns nothing if some of its matmuls are missing.
    std::optional<std::size_t> usualStart(std::size_t layer, std::size_t first, std::size_t end,
                                          std::size_t least) const
    {
        const auto usual = [&](const auto& valueOf) {
            return usualAmong(
                std::max(first + 1, layer - std::min(layer, neighbourReach)),
                std::min(end, layer + neighbourReach + 1),
                [&](std::size_t other) {
                    return coreType(other) == coreType(layer) && m_lostLayers[other] == 0;
                },
                valueOf);
        };
        const std::size_t matmuls = usual([&](std::size_t other) { return m_matmulsBefore[other]; });
        if (layer == 0 && m_matmulsBefore[layer] < matmuls)
            return std::nullopt;
        const std::size_t firstMatmul = std::max(least, matmulBeforeCore(layer, matmuls));
        const std::size_t opsBefore =
            usual([&](std::size_t other) { return matmulBeforeCore(other, matmuls) - plainStart(other); });
        std::size_t start = firstMatmul;
        bool hasNorm = false;
        for (; start > least && firstMatmul - start < opsBefore && !m_ops[start - 1].isMatmul(); --start)
            hasNorm = hasNorm || m_ops[start - 1].isNorm();
        // The first layer of a model that puts its norms last has none before it.
        return hasNorm ? start : firstMatmul;
    }

    /// Gives a layer the usual number of ops after its last landmark. The result may lie past the sweep's end.
    std::size_t usualEnd(std::size_t layer, std::size_t first, std::size_t end) const
    {
        const std::size_t opsAfter = usualAmong(
            std::max(first, layer - std::min(layer, neighbourReach)),
            std::min(end - 1, layer + neighbourReach + 1),
            [&](std::size_t other) {
                return endingType(other) == endingType(layer) && m_lostLayers[other + 1] == 0;
            },
            [&](std::size_t other) { return plainStart(other + 1) - m_marks[other].lastLandmark; });
        const std::size_t usual = m_marks[layer].lastLandmark + opsAfter;
        return m_marks[layer].nextNorm < m_ops.size() ? std::min(usual, m_marks[layer].nextNorm) : usual;
    }

    /// Finds the edges of the layers from `first` to before `end`, which are one pass.
    PassSpan layOut(std::size_t first, std::size_t end, std::size_t least) const
    {
        PassSpan pass;
        if (const std::optional<std::size_t> start = usualStart(first, first, end, least))
            pass.layers.push_back({.first = *start, .marks = m_marks[first]});
        for (std::size_t layer = first + 1; layer < end; ++layer) {
            const std::size_t lost = m_lostLayers[layer];
            const std::size_t endOfLast = lost == 0 ? plainStart(layer) : usualEnd(layer - 1, first, end);
            const std::size_t start = lost == 0 ? endOfLast : usualStart(layer, first, end, endOfLast).value();
            if (!pass.layers.empty())
                pass.layers.back().end = endOfLast;
            for (std::size_t count = std::min(lost, start - endOfLast), each = 0; each < count; ++each)
                pass.layers.push_back({endOfLast + (start - endOfLast) * each / count,
                                       endOfLast + (start - endOfLast) * (each + 1) / count});
            pass.layers.push_back({.first = start, .marks = m_marks[layer]});
        }
        const std::size_t last = usualEnd(end - 1, first, end);
        pass.layers.back().end = std::min(last, m_ops.size());
        // The capture ended well before the layer did.
        if (last > m_ops.size() + 1)
            pass.layers.pop_back();
        return pass;
    }

    /// Looks at the ops on both sides of a pass, as far as the pass before and the layer `next`.
    void inspectEnds(PassSpan& pass, std::size_t least, std::size_t next) const
    {
        const std::size_t most = next < m_marks.size() ? m_firstMatmuls[next] : m_ops.size();
        const std::size_t layerLength = (pass.end() - pass.first()) / pass.layers.size();
        const auto isKnown = [this](const SkeletonOp& op) { return !isForeign(op); };
        const auto isMostOfLayer = [&](std::size_t from, std::size_t to) {
            const std::span ops = m_ops.subspan(from, std::max(from, to) - from);
            const auto isKnownMatmul = [&](const SkeletonOp& op) { return op.isMatmul() && isKnown(op); };
            return static_cast<std::size_t>(std::ranges::count_if(ops, isKnown)) * 2 > layerLength &&
                   std::ranges::count_if(ops, isKnownMatmul) >= 2;
        };
        pass.mayHaveMore =
            isMostOfLayer(pass.first() - std::min(pass.first() - least, layerLength), pass.first()) ||
            isMostOfLayer(pass.end(), std::min(most, pass.end() + layerLength)) || hasDoubledLayer(m_ops, pass);
        pass.reachesStart = least == 0 && std::ranges::all_of(m_ops.first(pass.first()), isKnown);
        pass.reachesEnd = most == m_ops.size() && std::ranges::all_of(m_ops.subspan(pass.end()), isKnown);
    }

    std::span<const SkeletonOp> m_ops;
    bool m_isBackward;
    const PassEdges& m_edges;
    std::vector<LayerMarks> m_marks;
    /// For each layer, the matmuls between its core and the layer before.
    std::vector<std::size_t> m_matmulsBefore;
    std::vector<std::size_t> m_firstMatmuls;
    std::vector<Joint> m_joints;
    /// For each joint within a pass, the layers in it that could not be split.
    std::vector<std::size_t> m_lostLayers;
    NumberMap<std::size_t> m_tokenCounts;
};

/// Twins share four fifths of their op types, counted with repeats.
bool areTwins(std::span<const SkeletonOp> one, std::span<const SkeletonOp> another)
{
    if (std::ranges::equal(one, another, {}, &SkeletonOp::type, &SkeletonOp::type))
        return true;
    std::array<std::vector<StringId>, 2> types;
    std::ranges::transform(one, std::back_inserter(types[0]), &SkeletonOp::type);
    std::ranges::transform(another, std::back_inserter(types[1]), &SkeletonOp::type);
    std::ranges::for_each(types, std::ranges::sort);
    std::vector<StringId> shared;
    std::ranges::set_intersection(types[0], types[1], std::back_inserter(shared));
    return shared.size() * 2 * 5 >= (one.size() + another.size()) * 4;
}

bool hasLayersThatRepeat(std::span<const SkeletonOp> ops, const PassSpan& pass)
{
    constexpr std::size_t mostCores = 3;
    const std::vector<LayerSpan>& layers = pass.layers;
    const auto areTwinsAt = [&](std::size_t one, std::size_t another) {
        return another < layers.size() && layers[another].marks &&
               areTwins(layers[one].opsIn(ops), layers[another].opsIn(ops));
    };
    std::size_t withTwin = 0;
    std::vector<std::size_t> cores;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        if (!layers[layer].marks)
            continue;
        cores.push_back(
            static_cast<std::size_t>(std::ranges::count_if(layers[layer].opsIn(ops), &SkeletonOp::isCore)));
        for (std::size_t distance = 1; distance <= neighbourReach; ++distance) {
            if (areTwinsAt(layer, layer + distance) ||
                (distance <= layer && areTwinsAt(layer, layer - distance))) {
                ++withTwin;
                break;
            }
        }
    }
    return withTwin >= 2 && withTwin * 3 >= layers.size() * 2 && usualOf(cores) <= mostCores &&
           std::ranges::max(cores) <= 2 * mostCores;
}

} // namespace

std::vector<PassSpan> findPasses(std::span<SkeletonOp> ops, bool isBackward, const PassEdges& edges)
{
    std::vector<PassSpan> passes = PassFinder(ops, isBackward, edges).find();
    std::erase_if(passes, [&](const PassSpan& pass) { return !hasLayersThatRepeat(ops, pass); });
    return passes;
}

std::size_t startOfNorm(std::span<const SkeletonOp> ops, std::size_t norm, std::size_t least, bool isBackward)
{
    if (!isBackward)
        return startOfForwardNorm(ops, norm, least);
    // A backward norm takes the small ops that follow it in time.
    while (norm > least && !ops[norm - 1].isLandmark())
        --norm;
    return norm;
}

} // namespace npuscope
