#include "layers/call_paths.h"

#include "base/number_map.h"
#include "base/parallel.h"
#include "base/statistics.h"
#include "base/strings.h"
#include "host/call_sites.h"
#include "layers/layer_costs.h"
#include "ops/names.h"

#include <ranges>

namespace npuscope {

namespace {

using PathPlace = CallPaths::Place;

/// Finds the modules or frames around slices, looking at each slice once.
class SliceClimber {
public:
    SliceClimber(const Capture& capture, PathKind kind, CallPaths& paths)
        : m_capture(capture), m_kind(kind), m_paths(paths), m_known(capture.tracks.size())
    {
    }

    PathPlace placeOf(SliceRef call)
    {
        SliceRef at = call;
        for (; at && knownOf(at) == 0; at = callerOf(m_capture, at))
            m_unplaced.push_back(at);
        PathPlace place = at ? PathPlace{knownOf(at) >> 2, (knownOf(at) & 2U) != 0} : PathPlace();
        for (const SliceRef slice : std::views::reverse(m_unplaced)) {
            place = descend(place, slice);
            knownOf(slice) = place.node << 2 | (place.isBackward ? 2U : 0U) | 1U;
        }
        m_unplaced.clear();
        return place;
    }

private:
    std::uint32_t& knownOf(SliceRef slice)
    {
        std::vector<std::uint32_t>& known = m_known[slice.track];
        if (known.empty())
            known.resize(m_capture.tracks[slice.track].slices.size());
        return known[slice.row];
    }

    /// The place of `slice`, given that of its caller.
    PathPlace descend(PathPlace outer, SliceRef slice)
    {
        const SliceTable& slices = m_capture.tracks[slice.track].slices;
        const SliceRole role = slices.role[slice.row];
        if (role == SliceRole::Backward) {
            // The time of a node inside another node is part of the outer one's.
            const std::optional<Row> parent = slices.parentOf(slice.row);
            if (!parent || !slices.innermostWith(SliceRole::Backward, *parent))
                m_paths[outer.node].backwardHostTime += slices.duration[slice.row];
            return {outer.node, true};
        }
        const StringId name = slices.name[slice.row];
        const bool byModule = m_kind == PathKind::Module;
        if (byModule && role != SliceRole::Module)
            return outer;
        if (!byModule && (role != SliceRole::Frame || m_isLibraryFrame(name)))
            return outer;

        // A module that the backward pass computes again is still the one of the forward pass.
        if (const auto first = m_firstNodes.find(name);
            outer.isBackward && byModule && first != m_firstNodes.end())
            return {first->second, true};
        CallPaths::Node& node = m_nodes[std::uint64_t{outer.node} << 32 | indexOf(name)];
        if (node == CallPaths::root) {
            const std::string_view text = m_capture.strings[name];
            node = m_paths.child(outer.node, {std::string(byModule ? moduleName(text) : shortFrameName(text))});
            m_firstNodes.try_emplace(name, node);
        }
        if (node != outer.node)
            m_paths[node].hostTime += slices.duration[slice.row];
        return {node, outer.isBackward};
    }

    const Capture& m_capture;
    PathKind m_kind;
    CallPaths& m_paths;
    decltype(namesWith({}, m_capture.strings)) m_isLibraryFrame =
        namesWith(NameTrait::LibraryFrame, m_capture.strings);
    /// For each slice of each track: its node, whether it is backward, and a set lowest bit. Zero until it is
    /// placed.
    std::vector<std::vector<std::uint32_t>> m_known;
    std::vector<SliceRef> m_unplaced;
    NumberMap<CallPaths::Node> m_nodes;
    tsl::robin_map<StringId, CallPaths::Node> m_firstNodes;
};

/// A stack that was recorded as text has the lines of the calls, while a traced frame has only its function's.
void preferRecordedStacks(const Capture& capture, std::span<const StringId> stacks, CallPaths& paths)
{
    tsl::robin_map<StringId, CallPaths::Node> nodes;
    for (std::size_t index = 0; index < stacks.size(); ++index) {
        const auto [entry, isNew] = nodes.try_emplace(stacks[index], CallPaths::root);
        CallPaths::Node& node = entry.value();
        if (isNew) {
            const std::vector<std::string> frames = framesOf(capture, stacks[index]);
            for (const std::string& frame : std::views::reverse(frames)) {
                if (isModelFrame(frame))
                    node = paths.child(node, {std::string(shortFrameName(frame))});
            }
        }
        if (node != CallPaths::root)
            paths.places[index].node = node;
    }
}

CallPaths placeByScope(const DeviceRef& device, Row first, Row last)
{
    CallPaths paths;
    const bool byName = namesAreNodes(device);
    PerString placeOfNode(device.capture->strings, [&](std::string_view node) {
        const std::string_view outermost = node.substr(0, node.find('/'));
        PathPlace place{.isBackward = outermost != node && nameHas(NameTrait::GradientRoot, outermost)};
        if (place.isBackward)
            place.node = paths.child(place.node, {std::string(outermost)});
        for (const std::string_view scope : forwardScopesOf(node)) {
            if (!scope.empty())
                place.node = paths.child(place.node, {std::string(scope)});
        }
        return place;
    });
    for (Row row = first; row < last; ++row)
        paths.places.push_back(placeOfNode(byName ? device->ops.name[row] : device->ops.frameworkOp[row]));
    return paths;
}

/// Finds the paths of the ops from `first` to before `last`, and leaves those that have none at the root.
CallPaths placeRows(const DeviceRef& device, PathKind kind, Row first, Row last)
{
    if (kind == PathKind::Scope)
        return placeByScope(device, first, last);
    std::vector<SliceRef> launches;
    for (Row row = first; row < last; ++row)
        appendTo(launches, device->ops.launch[row]);
    return placeCalls(*device.capture, kind, launches);
}

bool hasModules(const DeviceFigures& figures)
{
    return figures.device->ops.launch.recorded() && figures.host.has(SliceRole::Module);
}

bool hasScopes(const DeviceRef& device)
{
    const std::span nodes = device->ops.frameworkOp.values();
    return namesAreNodes(device) ||
           (device->framework != Framework::PyTorch &&
            std::ranges::any_of(nodes.first(std::min<std::size_t>(nodes.size(), 10'000)),
                                [&](StringId node) { return contains(device.text(node), "/"); }));
}

/// The class of module, or the scope, that launched two thirds of the time of `ops`. It is empty if none did.
/// It looks at the ops of one step only.
std::string usualModuleOf(const DeviceFigures& figures, std::span<const Row> ops)
{
    const OpTable& table = figures.device->ops;
    const PathKind kind = hasModules(figures) ? PathKind::Module : PathKind::Scope;
    if (ops.empty() || (kind == PathKind::Scope && !namesAreNodes(figures.device)))
        return {};
    if (figures.perStep)
        ops = {ops.begin(), std::ranges::upper_bound(ops, table.start[ops.front()] + *figures.steps.typical, {},
                                                     [&](Row row) { return table.start[row]; })};
    const CallPaths paths = placeOps(figures, kind, ops.front(), ops.back() + 1);
    std::map<CallPaths::Node, Nanos> byNode;
    for (const Row row : ops)
        byNode[paths.places[row - ops.front()].node] += table.duration[row];
    std::map<std::string, Nanos> byClass;
    Nanos total = 0;
    for (const auto& [node, time] : byNode) {
        byClass[byNode.size() == 1 ? paths[node].name.text : foldedName(paths[node].name.text)] += time;
        total += time;
    }
    const auto& [mostUsual, itsTime] = largestEntry(byClass);
    return itsTime * 3 >= total * 2 ? mostUsual : std::string();
}

} // namespace

std::string_view keyOf(PathKind kind)
{
    constexpr std::array<std::string_view, allPathKinds.size()> keys{"module", "stack", "scope", "layer"};
    return keys[static_cast<std::size_t>(kind)];
}

std::string_view keyOf(Unplaced why)
{
    constexpr std::array<std::string_view, 10> keys{"",          "no-module", "no-frame",   "no-scope",
                                                    "no-launch", "backward",  "collective", "before-capture",
                                                    "no-op",     "no-phase"};
    return keys[static_cast<std::size_t>(why)];
}

Message titleOf(const PlaceName& name)
{
    if (name.unplaced != Unplaced::No)
        return Message("unplaced." + std::string(keyOf(name.unplaced)));
    if (!name.isInferred)
        return asText(name.text);
    if (const std::size_t dot = name.text.find('.'); dot != std::string::npos)
        return Message("inferred.phased", Message("inferred." + name.text.substr(0, dot)),
                       Message("inferred." + name.text.substr(dot + 1)));
    return Message("inferred." + name.text, name.number);
}

CallPaths::Node CallPaths::child(Node parent, const PlaceName& name)
{
    const int depth = m_entries[parent].depth + 1;
    if (depth > mostLevels + 1)
        return parent;
    const auto [entry, isNew] = m_children.try_emplace({parent, depth > mostLevels ? PlaceName{"…"} : name},
                                                       static_cast<Node>(m_entries.size()));
    if (isNew)
        m_entries.push_back({parent, entry->first.second, depth});
    return entry->second;
}

bool namesAreNodes(const DeviceRef& device)
{
    const OpTable& ops = device->ops;
    return device->vendor == Vendor::Ascend && !ops.frameworkOp.recorded() &&
           std::ranges::any_of(std::span(ops.name).first(std::min<std::size_t>(ops.size(), 10'000)),
                               [&](StringId name) { return contains(device.text(name), "/"); });
}

std::vector<PathKind> recordedPathKinds(const DeviceFigures& figures)
{
    const DeviceRef& device = figures.device;
    std::vector<PathKind> kinds;
    if (hasModules(figures))
        kinds.push_back(PathKind::Module);
    if (figures.hasStacks)
        kinds.push_back(PathKind::Stack);
    if (hasScopes(device))
        kinds.push_back(PathKind::Scope);
    return kinds;
}

CallPaths placeCalls(const Capture& capture, PathKind kind, std::span<const SliceRef> calls)
{
    CallPaths paths;
    const auto climb = [&] {
        SliceClimber climber(capture, kind, paths);
        paths.places.reserve(calls.size());
        for (const SliceRef call : calls)
            paths.places.push_back(call ? climber.placeOf(call) : PathPlace());
    };
    std::vector<StringId> stacks;
    const auto findStacks = [&] {
        if (kind == PathKind::Stack)
            stacks = recordedStacksOf(capture, calls);
    };
    runSideBySideIf(calls.size() > 10'000, {findStacks, climb});
    preferRecordedStacks(capture, stacks, paths);
    return paths;
}

CallPaths placeOps(const DeviceFigures& figures, PathKind kind, Row first, Row last)
{
    const OpTable& ops = figures.device->ops;
    CallPaths paths = placeRows(figures.device, kind, first, last);

    auto isBackwardOp = namesWith(NameTrait::Backward, figures.device.capture->strings);
    // In the order of `PathKind`.
    constexpr std::array outside{Unplaced::OutsideModules, Unplaced::OutsideFrames, Unplaced::OutsideScopes};
    for (Row row = first; row < last; ++row) {
        PathPlace& place = paths.places[row - first];
        Unplaced why = outside[static_cast<std::size_t>(kind)];
        if (figures.families[row] == Family::Communication)
            why = Unplaced::Collective;
        else if (place.node != CallPaths::root)
            continue;
        else if (place.isBackward || (kind != PathKind::Scope && isBackwardOp(ops.frameworkOp[row])))
            why = Unplaced::Backward;
        else if (kind != PathKind::Scope && !ops.launch[row])
            why = Unplaced::NoLaunch;
        place.node = paths.child(CallPaths::root, {.unplaced = why});
    }
    return paths;
}

CallPaths placeOpsInLayers(const DeviceFigures& figures, bool folds, Row first, Row last)
{
    const LayerMap& map = layersOf(figures);
    CallPaths paths;
    const auto inferred = [](std::string_view key, int number = 0) {
        return PlaceName{.text = std::string(key), .isInferred = true, .number = number};
    };
    NumberMap<CallPaths::Node> known;
    paths.places.reserve(last - first);
    for (Row row = first; row < last; ++row) {
        const Layer* layer = map.layerOf(row);
        const Pass* pass = layer ? &map.passes[layer->pass] : nullptr;
        const std::uint64_t depth = layer ? pass->depth : 0;
        const std::uint64_t number = layer && !folds ? layer->number : 0;
        const bool isOuterCollective = !layer && figures.families[row] == Family::Communication;
        CallPaths::Node& node =
            known[depth << 36 | number << 8 | map.phasedPartOf(row).index() << 1 | (isOuterCollective ? 1 : 0)];
        if (node == CallPaths::root) {
            if (layer)
                node = paths.child(paths.child(node, inferred(keyOf(pass->phase))),
                                   inferred("layers", pass->depth));
            if (layer && !folds)
                node = paths.child(node, inferred("layer", layer->number));
            node = paths.child(node, inferred(keyOf(map.partOfOp[row])));
            if (isOuterCollective)
                node = paths.child(node, inferred(keyOf(LayerPart::Communication)));
        }
        paths.places.push_back({node, layer && pass->phase == Phase::Backward});
    }
    return paths;
}

Message withUsualPlace(const Message& what, const DeviceFigures& figures, std::span<const Row> ops)
{
    if (const std::string module = usualModuleOf(figures, ops); !module.empty())
        return Message("finding.in-place", what, module);
    if (const std::optional<LayerPart> part = usualPartOf(figures, ops))
        return Message("finding.in-place", what, nameInSentence(*part));
    return what;
}

std::vector<PathKind> availablePathKinds(const DeviceFigures& figures)
{
    std::vector<PathKind> kinds = recordedPathKinds(figures);
    if (!layersOf(figures).empty())
        kinds.push_back(PathKind::Layer);
    return kinds;
}

std::optional<PathKind> moduleKindOf(const DeviceFigures& figures)
{
    if (hasModules(figures))
        return PathKind::Module;
    return hasScopes(figures.device) ? std::optional(PathKind::Scope) : std::nullopt;
}

std::vector<std::string> placeNamesOf(const DeviceFigures& figures, PathKind kind, std::span<const Row> ops)
{
    if (ops.empty())
        return {};
    std::vector<std::string> names;
    names.reserve(ops.size());
    if (kind == PathKind::Scope) {
        const auto [first, last] = std::ranges::minmax(ops);
        const CallPaths paths = placeByScope(figures.device, first, last + 1);
        for (const Row row : ops)
            names.push_back(paths[paths.places[row - first].node].name.text);
        return names;
    }
    std::vector<SliceRef> launches;
    for (const Row row : ops)
        launches.push_back(figures.device->ops.launch[row]);
    const CallPaths paths = placeCalls(*figures.device.capture, kind, launches);
    for (const PathPlace place : paths.places)
        names.push_back(paths[place.node].name.text);
    return names;
}

} // namespace npuscope
