#include "layers/recomputation.h"

namespace npuscope {

namespace {

/// A stretch of a sweep, from `first` to before `end`.
struct Replay {
    std::size_t first = 0;
    std::size_t end = 0;
};

/// Walks back from a core and from that of `layer`, as long as their landmarks agree. Small ops may differ,
/// since some results are kept from the forward pass. Returns where the replay starts, if it has the layer's
/// start.
std::optional<std::size_t> startOfReplay(std::span<const SkeletonOp> sweep, std::size_t core, std::size_t least,
                                         std::span<const SkeletonOp> layer, std::size_t layerCore)
{
    std::size_t at = core;
    std::size_t smallOpsAtStart = 0;
    for (std::size_t own = layerCore; own-- > 0;) {
        ++smallOpsAtStart;
        if (!layer[own].isLandmark())
            continue;
        smallOpsAtStart = 0;
        while (at > least && !sweep[at - 1].isLandmark())
            --at;
        if (at == least || sweep[--at].token() != layer[own].token())
            return std::nullopt;
    }
    for (; smallOpsAtStart > 0 && at > least && !sweep[at - 1].isLandmark(); --smallOpsAtStart)
        --at;
    return at;
}

/// A replay may stop early, once it has made all that the backward pass needs.
std::size_t endOfReplay(std::span<const SkeletonOp> sweep, std::size_t core, std::span<const SkeletonOp> layer,
                        std::size_t layerCore)
{
    std::size_t end = core;
    for (std::size_t own = layerCore; own < layer.size() && end < sweep.size(); ++own) {
        if (sweep[end].token() == layer[own].token()) {
            ++end;
        } else if (layer[own].isLandmark()) {
            std::size_t next = end;
            while (next < sweep.size() && !sweep[next].isLandmark())
                ++next;
            if (next == sweep.size() || sweep[next].token() != layer[own].token())
                break;
            end = next + 1;
        }
    }
    return end;
}

} // namespace

void ForwardLayers::add(std::span<const SkeletonOp> sweep, std::span<const PassSpan> passes)
{
    // A backward pass replays the forward passes just before it, so older layers can be forgotten.
    constexpr std::size_t mostKept = 64;
    for (const PassSpan& pass : passes) {
        for (const LayerSpan& layer : pass.layers) {
            const std::span ops = layer.opsIn(sweep);
            const auto isSame = [&](const Known& known) {
                return std::ranges::equal(known.ops, ops, {}, &SkeletonOp::token, &SkeletonOp::token);
            };
            if (!layer.marks || std::any_of(m_layers.rbegin(), m_layers.rend(), isSame))
                continue;
            if (m_layers.size() == mostKept)
                m_layers.erase(m_layers.begin());
            m_layers.push_back({{ops.begin(), ops.end()}, layer.marks->core - layer.first});
        }
    }
}

std::vector<Row> ForwardLayers::extractReplays(Skeleton& sweep) const
{
    std::vector<Row> rows;
    std::size_t done = 0;
    for (std::size_t core = 0; core < sweep.size(); ++core) {
        if (core < done || !sweep[core].isCore || sweep[core].isBackward)
            continue;
        Replay longest;
        for (const Known& layer : m_layers) {
            if (layer.ops[layer.core].token() != sweep[core].token())
                continue;
            if (const auto first = startOfReplay(sweep, core, done, layer.ops, layer.core)) {
                const std::size_t end = endOfReplay(sweep, core, layer.ops, layer.core);
                if (end - *first > longest.end - longest.first)
                    longest = {*first, end};
            }
        }
        const std::span replay = std::span(sweep).subspan(longest.first, longest.end - longest.first);
        if (std::ranges::count_if(replay, &SkeletonOp::isMatmul) < 2)
            continue;
        std::ranges::transform(replay, std::back_inserter(rows), &SkeletonOp::row);
        done = longest.end;
    }
    if (!rows.empty())
        std::erase_if(sweep, [&](const SkeletonOp& op) { return std::ranges::binary_search(rows, op.row); });
    return rows;
}

} // namespace npuscope
