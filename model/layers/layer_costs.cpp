#include "layers/layer_costs.h"

#include "ops/thresholds.h"

#include <map>

namespace npuscope {

namespace {

/// A pass may overhang the edge of a step by an op or two, so its outer layers are judged by their middles.
bool liesIn(const OpTable& ops, const LayerMap& map, const Pass& pass, std::span<const TimeRange> ranges)
{
    const auto middleOf = [&](const Layer& layer) {
        return ops.start[std::midpoint(layer.first, layer.end - 1)];
    };
    const auto [first, last] =
        std::minmax({middleOf(map.layersOf(pass).front()), middleOf(map.layersOf(pass).back())});
    const auto after = std::ranges::upper_bound(ranges, first, {}, &TimeRange::start);
    if (after == ranges.begin())
        return false;
    // Steps that were inferred may cut a pass anywhere, so ranges that touch count as one.
    Nanos end = std::prev(after)->end;
    for (auto next = after; next != ranges.end() && next->start <= end && end <= last; ++next)
        end = next->end;
    return last < end;
}

template <class Value>
Nanos lowerMedianOf(std::span<const Layer* const> layers, const Value& valueOf)
{
    std::vector<Nanos> values;
    for (const Layer* layer : layers)
        values.push_back(valueOf(*layer));
    return percentileOf(values, 50);
}

/// A layer's usual times over its passes.
struct UsualLayer {
    int number = 0;
    Nanos time = 0;
    PartTimes parts{};
    std::vector<const Layer*> instances;
};

void addSlowSiblings(std::vector<SlowLayer>& found, Phase phase, std::span<const UsualLayer> siblings)
{
    constexpr std::size_t fewestSiblings = 4;
    if (siblings.size() < fewestSiblings)
        return;
    const auto medianOver = [&](const auto& valueOf) {
        std::vector<Nanos> values;
        std::ranges::transform(siblings, std::back_inserter(values), valueOf);
        return medianOf(values);
    };
    const Nanos median = medianOver(&UsualLayer::time);
    const Nanos deviation = medianOver([&](const UsualLayer& layer) { return std::abs(layer.time - median); });
    PartTimes usualParts;
    for (const LayerPart part : partsOfLayers)
        usualParts[part] = medianOver([&](const UsualLayer& layer) { return layer.parts[part]; });
    const double leastRatio = threshold("slow-layer.ratio");
    const double leastDeviations = threshold("slow-layer.deviations");
    for (const UsualLayer& layer : siblings) {
        if (shareOf(layer.time, median) <= leastRatio ||
            static_cast<double>(layer.time - median) <= leastDeviations * static_cast<double>(deviation))
            continue;
        const LayerPart part = std::ranges::max(partsOfLayers, {}, [&](LayerPart each) {
            return each == LayerPart::Communication ? 0 : layer.parts[each] - usualParts[each];
        });
        found.push_back({phase, layer.number, layer.time, median, part, layer.instances});
    }
}

} // namespace

std::vector<LayerStack> findLayerStacks(const DeviceFigures& figures, std::span<const TimeRange> ranges)
{
    const LayerMap& map = layersOf(figures);
    std::map<std::uint32_t, LayerStack> byNumber;
    for (std::uint32_t index = 0; index < map.passes.size(); ++index) {
        const Pass& pass = map.passes[index];
        if (!ranges.empty() && !liesIn(figures.device->ops, map, pass, ranges))
            continue;
        LayerStack& stack =
            byNumber.try_emplace(pass.stack, LayerStack{pass.phase, pass.depth, pass.stepKind}).first->second;
        stack.passes.push_back(index);
        stack.mayHaveMore = stack.mayHaveMore || pass.mayHaveMore;
        const auto unsplit = std::ranges::count(map.layersOf(pass), false, &Layer::isSplit);
        stack.unsplitLayers = std::max(stack.unsplitLayers, static_cast<int>(unsplit));
        for (const Layer& layer : map.layersOf(pass))
            stack.computingTime += layer.times.computing();
    }
    std::vector<LayerStack> stacks;
    for (auto& [number, stack] : byNumber) {
        stack.mean = meanTimesOf(splitLayersOf(map, stack, std::nullopt));
        stacks.push_back(std::move(stack));
    }
    std::ranges::stable_sort(
        stacks, {}, [](const LayerStack& stack) { return std::pair(stack.phase, -stack.computingTime); });
    return stacks;
}

std::int64_t countStrayCores(const DeviceFigures& figures, std::span<const TimeRange> ranges)
{
    const std::vector<Row>& cores = layersOf(figures).strayCores;
    const OpTable& ops = figures.device->ops;
    std::int64_t count = ranges.empty() ? std::ssize(cores) : 0;
    for (const TimeRange range : ranges)
        count += std::ranges::lower_bound(cores, ops.firstFrom(range.end)) -
                 std::ranges::lower_bound(cores, ops.firstFrom(range.start));
    return count;
}

std::vector<const Layer*> splitLayersOf(const LayerMap& map, const LayerStack& stack, std::optional<int> number)
{
    std::vector<const Layer*> layers;
    for (const std::uint32_t pass : stack.passes) {
        const std::span all = map.layersOf(map.passes[pass]);
        for (const Layer& layer : number ? all.subspan(static_cast<std::size_t>(*number), 1) : all) {
            if (layer.isSplit)
                layers.push_back(&layer);
        }
    }
    return layers;
}

PartTimes meanTimesOf(std::span<const Layer* const> layers)
{
    PartTimes times;
    for (const Layer* layer : layers) {
        for (const LayerPart part : partsOfLayers)
            times[part] += layer->times[part];
    }
    if (!layers.empty())
        std::ranges::copy(meansThatAddUp(times.time, std::ssize(layers)), times.time.begin());
    return times;
}

std::vector<LayerStretch> meanStretchesOf(const DeviceFigures& figures, std::span<const Layer* const> layers)
{
    if (layers.empty())
        return {};
    const LayerMap& map = layersOf(figures);
    std::array<PartTimes, 2> halves;
    for (const Layer* layer : layers)
        map.forEachOpOf(*layer, [&](Row op) {
            halves[op >= layer->secondHalf ? 1 : 0][map.partOfOp[op]] += figures.device->ops.duration[op];
        });
    using enum LayerPart;
    constexpr std::array forward{Norm, Attention, Mlp, Moe, Communication};
    constexpr std::array backward{Recomputation, Attention, Mlp, Moe, Communication, Norm};
    const bool isForward = map.passes[layers.front()->pass].phase == Phase::Forward;
    std::vector<LayerStretch> stretches;
    for (const PartTimes& half : halves) {
        for (const LayerPart part : isForward ? std::span<const LayerPart>(forward) : backward) {
            if (half[part] > 0)
                stretches.push_back({part, half[part] / std::ssize(layers)});
        }
    }
    return stretches;
}

std::vector<SlowLayer> findSlowLayers(const LayerMap& map, std::span<const LayerStack> stacks)
{
    std::vector<SlowLayer> found;
    for (const LayerStack& stack : stacks) {
        std::map<std::uint64_t, std::vector<UsualLayer>> byKind;
        for (int number = 0; number < stack.depth; ++number) {
            UsualLayer usual{.number = number, .instances = splitLayersOf(map, stack, number)};
            if (usual.instances.empty())
                continue;
            usual.time =
                lowerMedianOf(usual.instances, [](const Layer& layer) { return layer.times.computing(); });
            for (const LayerPart part : partsOfLayers)
                usual.parts[part] =
                    lowerMedianOf(usual.instances, [&](const Layer& layer) { return layer.times[part]; });
            const std::uint64_t kind = usual.instances.front()->kind;
            byKind[kind].push_back(std::move(usual));
        }
        for (const auto& [kind, siblings] : byKind)
            addSlowSiblings(found, stack.phase, siblings);
    }
    std::ranges::sort(found, {}, [](const SlowLayer& layer) {
        return std::pair((layer.usualTime - layer.time) * std::ssize(layer.instances), layer.instances.front());
    });
    return found;
}

Message describe(const SlowLayer& layer)
{
    return Message(layer.phase == Phase::Forward ? "layers.slow" : "layers.slow-backward", layer.number,
                   asDecimal(layer.ratio(), 2), asDuration(layer.time), asDuration(layer.usualTime),
                   nameInSentence(layer.part));
}

std::optional<LayerPart> usualPartOf(const DeviceFigures& figures, std::span<const Row> ops)
{
    const LayerMap& map = layersOf(figures);
    if (map.empty())
        return std::nullopt;
    PartTimes times;
    Nanos total = 0;
    for (const Row op : ops) {
        total += figures.device->ops.duration[op];
        if (map.layerOf(op))
            times[map.partOfOp[op]] += figures.device->ops.duration[op];
    }
    const LayerPart most = std::ranges::max(partsOfLayers, {}, [&](LayerPart part) { return times[part]; });
    if (total == 0 || most == LayerPart::Unsplit || times[most] * 3 < total * 2)
        return std::nullopt;
    return most;
}

} // namespace npuscope
