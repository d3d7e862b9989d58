#include "layers/layer_map.h"

#include "layers/layer_parts.h"
#include "layers/recomputation.h"

#include <map>

namespace npuscope {

namespace {

PassEdges passEdgesOf(const DeviceRef& device)
{
    PassEdges edges;
    for (const Collective& collective : device->collectives) {
        if (isPointToPoint(collective.kind))
            edges.sendsAndReceives.push_back(collective.op);
    }
    // A step that was inferred may itself be a layer.
    for (const Step& step : device->steps) {
        if (step.covered && !step.inferred)
            edges.stepStarts.push_back(device->ops.firstFrom(*step.start));
    }
    std::ranges::sort(edges.stepStarts);
    return edges;
}

/// Two micro-batches that overlap leave forward attention and norms in a backward pass that are no replay.
bool holdsForwardWork(const Skeleton& sweep, const PassSpan& pass)
{
    // The pass's places are those of the sweep once it is reversed.
    const std::span ops = std::span(sweep).subspan(sweep.size() - pass.end(), pass.end() - pass.first());
    return std::ranges::any_of(ops, [](const SkeletonOp& op) { return op.isCore && !op.isBackward; }) &&
           std::ranges::any_of(
               ops, [](const SkeletonOp& op) { return op.isNorm() && !op.isBackward && !op.fitsEitherPhase; });
}

/// Adds the sweeps of one skeleton to `found`. The forward ones come first, since they limit the backward ones.
void cutSweeps(const Skeleton& skeleton, const PassEdges& edges, std::vector<CutSweep>& found)
{
    const std::vector<Sweep> sweeps = findSweeps(skeleton);
    std::vector<CutSweep> cut(sweeps.size());
    for (std::size_t index = 0; index < sweeps.size(); ++index) {
        if (sweeps[index].isBackward)
            continue;
        cut[index].ops.assign(skeleton.begin() + sweeps[index].first, skeleton.begin() + sweeps[index].end);
        cut[index].passes = findPasses(cut[index].ops, false, edges);
    }
    ForwardLayers forwardLayers;
    for (std::size_t index = 0; index < sweeps.size(); ++index) {
        Sweep sweep = sweeps[index];
        CutSweep& own = cut[index];
        own.touchesStart = sweep.first == 0;
        own.touchesEnd = sweep.end == skeleton.size();
        if (!sweep.isBackward) {
            if (index + 1 < sweeps.size())
                forwardLayers.add(own.ops, own.passes);
            continue;
        }
        if (index > 0 && !cut[index - 1].passes.empty())
            sweep.first = std::max(sweep.first, sweeps[index - 1].first + cut[index - 1].passes.back().end());
        if (index + 1 < sweeps.size() && !cut[index + 1].passes.empty())
            sweep.end = std::min(sweep.end, sweeps[index + 1].first + cut[index + 1].passes.front().first());
        Skeleton inTime(skeleton.begin() + sweep.first, skeleton.begin() + std::max(sweep.first, sweep.end));
        own.phase = Phase::Backward;
        own.replayed = forwardLayers.extractReplays(inTime);
        own.ops = inTime;
        turnToModelOrder(own.ops);
        own.passes = findPasses(own.ops, true, edges);
        std::erase_if(own.passes, [&](const PassSpan& pass) { return holdsForwardWork(inTime, pass); });
    }
    std::ranges::move(cut, std::back_inserter(found));
}

/// Whether the pass runs into the first op of the capture, or its last.
bool runsIntoEdge(const CutSweep& sweep, const PassSpan& pass)
{
    if (sweep.phase == Phase::Backward)
        return (sweep.touchesStart && pass.reachesEnd) || (sweep.touchesEnd && pass.reachesStart);
    return (sweep.touchesStart && pass.reachesStart) || (sweep.touchesEnd && pass.reachesEnd);
}

/// A pass at the capture's edge was cut off if another of its phase is deeper. Its ops then count for no layer.
void setAsideCutPasses(std::vector<CutSweep>& sweeps)
{
    std::map<Phase, std::size_t> deepest;
    for (const CutSweep& sweep : sweeps) {
        for (const PassSpan& pass : sweep.passes)
            deepest[sweep.phase] = std::max(deepest[sweep.phase], pass.layers.size());
    }
    for (CutSweep& sweep : sweeps) {
        const auto isCut = [&](const PassSpan& pass) {
            return pass.layers.size() < deepest[sweep.phase] && runsIntoEdge(sweep, pass);
        };
        for (const PassSpan& pass : sweep.passes) {
            if (isCut(pass))
                sweep.cutOff.emplace_back(pass.reachesStart ? 0 : pass.first(),
                                          pass.reachesEnd ? sweep.ops.size() : pass.end());
        }
        std::erase_if(sweep.passes, isCut);
    }
}

/// How much of some sweeps their passes explain.
struct SweepCover {
    std::size_t cores = 0;
    std::size_t coresInPasses = 0;

    bool isEnough() const { return coresInPasses * 3 >= cores * 2; }
};

/// Drops the passes of a phase that leaves over a third of its cores out. Returns false if no forward or
/// backward pass is left, or those that are hold under a quarter of the time.
bool keepTrustedPasses(std::vector<CutSweep>& sweeps, const OpTable& ops, Nanos skeletonTime)
{
    std::map<Phase, SweepCover> covers;
    const auto coresIn = [](const CutSweep& sweep, std::size_t first, std::size_t end) {
        return static_cast<std::size_t>(
            std::ranges::count_if(std::span(sweep.ops).subspan(first, end - first), &SkeletonOp::isCore));
    };
    const auto timeIn = [&](const CutSweep& sweep, std::size_t first, std::size_t end) {
        Nanos time = 0;
        for (std::size_t at = first; at < end; ++at)
            time += ops.duration[sweep.ops[at].row];
        return time;
    };
    for (const CutSweep& sweep : sweeps) {
        SweepCover& cover = covers[sweep.phase];
        cover.cores += coresIn(sweep, 0, sweep.ops.size());
        for (const PassSpan& pass : sweep.passes)
            cover.coresInPasses += coresIn(sweep, pass.first(), pass.end());
        for (const auto& [first, end] : sweep.cutOff) {
            cover.cores -= coresIn(sweep, first, end);
            skeletonTime -= timeIn(sweep, first, end);
        }
    }
    if (!covers[Phase::Forward].isEnough())
        return false;
    Nanos inPasses = 0;
    for (CutSweep& sweep : sweeps) {
        // The forward layers still hold where the kernels of the backward pass are unknown.
        if (!covers[sweep.phase].isEnough()) {
            sweep.passes.clear();
            skeletonTime -= timeIn(sweep, 0, sweep.ops.size());
        }
        for (const PassSpan& pass : sweep.passes)
            inPasses += timeIn(sweep, pass.first(), pass.end());
        for (const Row row : sweep.replayed)
            skeletonTime -= ops.duration[row];
    }
    return inPasses > 0 && inPasses * 4 >= skeletonTime;
}

LayerMap inferLayers(const DeviceFigures& figures)
{
    const std::vector<Skeleton> skeletons = findSkeletons(figures);
    if (skeletons.empty())
        return {};
    const OpTable& ops = figures.device->ops;
    const PassEdges edges = passEdgesOf(figures.device);
    std::vector<CutSweep> sweeps;
    Nanos skeletonTime = 0;
    for (const Skeleton& skeleton : skeletons) {
        cutSweeps(skeleton, edges, sweeps);
        for (const SkeletonOp& op : skeleton)
            skeletonTime += ops.duration[op.row];
    }
    setAsideCutPasses(sweeps);
    if (!keepTrustedPasses(sweeps, ops, skeletonTime))
        return {};
    return assignParts(figures, skeletons, sweeps);
}

} // namespace

std::string_view keyOf(Phase phase)
{
    return phase == Phase::Forward ? "forward" : "backward";
}

std::string_view keyOf(LayerPart part)
{
    constexpr std::array<std::string_view, layerPartCount> keys{
        "attention", "mlp",    "moe",     "norm",  "communication", "recomputation",
        "unsplit",   "before", "between", "after", "optimizer",     "cut_off"};
    return keys[static_cast<std::size_t>(part)];
}

Message nameInSentence(LayerPart part)
{
    return Message("inferred.in-" + std::string(keyOf(part)));
}

std::string keyOf(PhasedPart part)
{
    const std::string key(keyOf(part.part));
    return part.phase ? std::string(keyOf(*part.phase)) + "." + key : key;
}

const LayerMap& layersOf(const DeviceFigures& figures)
{
    std::call_once(figures.layersAreInferred,
                   [&] { figures.layers = std::make_shared<const LayerMap>(inferLayers(figures)); });
    return *figures.layers;
}

} // namespace npuscope
