#include "layers/skeleton.h"

#include <map>

namespace npuscope {

namespace {

bool mayHaveCores(const DeviceFigures& figures)
{
    if (!figures.has(Capability::SingleOps) || !figures.has(Capability::ComputeOps))
        return false;
    return std::ranges::any_of(figures.types, [](const TypeTally& type) {
        const OpRole role = roleOfType(type.type).role;
        return role == OpRole::Attention || role == OpRole::Softmax;
    });
}

Skeleton skeletonOfAllStreams(const DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    // A table whose starts were rounded away still lists its ops in the order in which they ran.
    const std::size_t count = figures.has(Capability::Timeline) ? ops.timedCount() : ops.size();
    auto roleOf = rolesOf(figures.device);
    Skeleton skeleton;
    skeleton.reserve(count);
    for (Row row = 0; row < count; ++row) {
        if (ops.unit[row] == Unit::Memory || ops.unit[row] == Unit::AiCpu)
            continue;
        const TypeRole role = roleOf(ops.type[row]);
        const bool isPlainCollective =
            figures.families[row] == Family::Communication && !role.isMatmul() && !role.isNorm();
        if (role.role != OpRole::Memset && !isPlainCollective)
            skeleton.push_back({role, false, row, ops.type[row], ops.shapes(row)});
    }
    return skeleton;
}

/// The places of the softmaxes whose nearest landmarks on both sides, activations aside, are matmuls.
std::vector<std::size_t> softmaxesBetweenMatmuls(const Skeleton& skeleton)
{
    std::vector<std::size_t> found;
    std::optional<std::size_t> waiting;
    bool followsMatmul = false;
    for (std::size_t at = 0; at < skeleton.size(); ++at) {
        const SkeletonOp& op = skeleton[at];
        if (!op.isLandmark() || op.role == OpRole::Activation)
            continue;
        if (waiting && op.role == OpRole::Matmul)
            found.push_back(*waiting);
        waiting.reset();
        if (op.role == OpRole::Softmax && followsMatmul)
            waiting = at;
        followsMatmul = op.role == OpRole::Matmul;
    }
    return found;
}

void markCores(Skeleton& skeleton)
{
    std::optional<bool> directionOfOpenCore;
    std::size_t fusedCores = 0;
    for (SkeletonOp& op : skeleton) {
        op.isCore = op.role == OpRole::Attention && directionOfOpenCore != op.isBackward;
        if (op.isCore) {
            directionOfOpenCore = op.isBackward;
            ++fusedCores;
        }
        if (op.isMatmul())
            directionOfOpenCore.reset();
    }
    // Beside fused attention, a few softmaxes are those of sampling, and backward ones alone are a router's.
    const std::vector<std::size_t> softmaxes = softmaxesBetweenMatmuls(skeleton);
    const auto forward = static_cast<std::size_t>(
        std::ranges::count_if(softmaxes, [&](std::size_t at) { return !skeleton[at].isBackward; }));
    if (forward * 8 < fusedCores)
        return;
    for (const std::size_t at : softmaxes)
        skeleton[at].isCore = true;
}

/// Returns the two streams that run layers side by side, if there are such. A replayed graph also hops between
/// streams, but seldom from one core to the next.
std::optional<std::array<StringId, 2>> findTwinStreams(const OpTable& ops, const Skeleton& skeleton)
{
    struct Counts {
        std::size_t matmuls = 0;
        bool hasAttention = false;
    };
    std::map<StringId, Counts> streams;
    std::size_t matmuls = 0;
    std::size_t attentionOps = 0;
    std::size_t changes = 0;
    std::optional<StringId> last;
    for (const SkeletonOp& op : skeleton) {
        if (op.isMatmul()) {
            ++matmuls;
            ++streams[ops.stream[op.row]].matmuls;
        } else if (op.role == OpRole::Attention || op.role == OpRole::Softmax) {
            ++attentionOps;
            streams[ops.stream[op.row]].hasAttention = true;
            changes += last && *last != ops.stream[op.row] ? 1 : 0;
            last = ops.stream[op.row];
        }
    }
    std::erase_if(streams, [&](const auto& entry) {
        return !entry.second.hasAttention || entry.second.matmuls * 3 < matmuls;
    });
    if (streams.size() != 2 || changes * 4 < attentionOps)
        return std::nullopt;
    return std::array{streams.begin()->first, streams.rbegin()->first};
}

/// Gives the place of each core, and whether it is in a backward sweep.
std::vector<std::pair<std::size_t, bool>> coresWithDirections(const Skeleton& skeleton)
{
    std::vector<std::pair<std::size_t, bool>> cores;
    for (std::size_t at = 0; at < skeleton.size(); ++at) {
        if (skeleton[at].isCore)
            cores.emplace_back(at, skeleton[at].isBackward);
    }
    const auto isBackwardAt = [&](std::size_t core) {
        return core < cores.size() && skeleton[cores[core].first].isBackward;
    };
    for (std::size_t core = 0; core + 1 < cores.size(); ++core) {
        const bool followsBackward = core > 0 && isBackwardAt(core - 1);
        const bool startsAlternation = !isBackwardAt(core + 2) && isBackwardAt(core + 3);
        if (isBackwardAt(core + 1) && (followsBackward || startsAlternation))
            cores[core].second = true;
    }
    return cores;
}

bool isBackwardLandmark(const SkeletonOp& op)
{
    return op.isBackward && (op.isNorm() || op.role == OpRole::Activation || op.role == OpRole::Softmax);
}

} // namespace

std::vector<Skeleton> findSkeletons(const DeviceFigures& figures)
{
    if (!mayHaveCores(figures))
        return {};
    const OpTable& ops = figures.device->ops;
    std::vector<Skeleton> skeletons;
    Skeleton whole = skeletonOfAllStreams(figures);
    if (const auto twins = findTwinStreams(ops, whole)) {
        for (const StringId stream : *twins)
            std::ranges::copy_if(whole, std::back_inserter(skeletons.emplace_back()),
                                 [&](const SkeletonOp& op) { return ops.stream[op.row] == stream; });
        // The order of string ids changes from run to run.
        std::ranges::sort(skeletons, {}, [](const Skeleton& skeleton) { return skeleton.front().row; });
    } else {
        skeletons.push_back(std::move(whole));
    }
    std::ranges::for_each(skeletons, markCores);
    return skeletons;
}

std::vector<Sweep> findSweeps(const Skeleton& skeleton)
{
    const std::vector<std::pair<std::size_t, bool>> cores = coresWithDirections(skeleton);
    std::vector<Sweep> sweeps;
    for (std::size_t first = 0, end = 0; first < cores.size(); first = end) {
        const bool isBackward = cores[first].second;
        while (end < cores.size() && cores[end].second == isBackward)
            ++end;
        Sweep sweep{isBackward, first == 0 ? 0 : cores[first - 1].first + 1,
                    end == cores.size() ? skeleton.size() : cores[end].first};
        if (!isBackward) {
            for (std::size_t at = sweep.first; at < cores[first].first; ++at) {
                if (isBackwardLandmark(skeleton[at]))
                    sweep.first = at + 1;
            }
            for (std::size_t at = cores[end - 1].first; at < sweep.end; ++at) {
                if (isBackwardLandmark(skeleton[at]))
                    sweep.end = at;
            }
        }
        sweeps.push_back(sweep);
    }
    return sweeps;
}

std::size_t startOfForwardNorm(std::span<const SkeletonOp> ops, std::size_t norm, std::size_t least)
{
    constexpr std::size_t mostOpsBefore = 6;
    if (ops[norm].role != OpRole::SpelledNorm)
        return norm;
    std::size_t start = norm;
    while (start > least && norm - start < mostOpsBefore && !ops[start - 1].isLandmark()) {
        // The add right before the mark is that of the epsilon. An earlier one is the residual add.
        if (ops[start - 1].role == OpRole::Add && start != norm)
            break;
        --start;
    }
    return start;
}

} // namespace npuscope
