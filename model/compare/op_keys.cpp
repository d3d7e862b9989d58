#include "compare/op_keys.h"

#include "hotspots/hotspots.h"
#include "layers/layer_map.h"
#include "ops/families.h"
#include "ops/names.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

struct OpKey {
    std::string name;
    bool approximate = false;
    Unplaced unplaced = Unplaced::No;
};

/// Names the ops of one side, given the graph nodes that the other side recorded.
class KeyMaker {
public:
    KeyMaker(const DeviceFigures& own, const DeviceRef& other, Matching matching)
        : m_device(own.device), m_ops(m_device->ops), m_matching(matching), m_families(own.families),
          m_namesAreNodes(namesAreNodes(m_device)), m_acrossVendors(m_device->vendor != other->vendor)
    {
        const OpTable& theirs = other->ops;
        tsl::robin_map<StringId, StringId> nodes;
        if (m_namesAreNodes && theirs.frameworkType.recorded()) {
            for (Row row = 0; row < theirs.size(); ++row)
                nodes.try_emplace(theirs.frameworkOp[row], theirs.frameworkType[row]);
        }
        for (const auto& [node, type] : nodes) {
            if (node != StringId::None)
                m_theirNodes.emplace(other.text(node), other.text(type));
        }
        m_splitByShape = matching == Matching::FrameworkOp && m_ops.frameworkShapes.recorded() &&
                         theirs.frameworkShapes.recorded();
    }

    /// Ops with the same identity have the same key.
    std::pair<std::uint64_t, std::uint64_t> identity(Row row) const
    {
        const StringId node = m_namesAreNodes ? m_ops.name[row] : m_ops.frameworkOp[row];
        const StringId shapes = m_splitByShape ? m_ops.frameworkShapes[row] : StringId::None;
        return {indexOf(node) << 32 | indexOf(m_ops.type[row]),
                indexOf(shapes) << 8 | indexOf(m_ops.unit[row])};
    }

    OpKey operator()(Row row) const
    {
        if (m_matching == Matching::Family)
            return {std::string(keyOf(m_families[row]))};
        const auto twin = twinNode(row);
        const bool exact = twin != m_theirNodes.end() && twin->first == m_device.text(m_ops.name[row]);
        if (m_matching == Matching::Type) {
            // A lowered op keeps its node's name but may have another type: TopKV2 becomes TopK.
            std::string_view ofNode;
            if (exact)
                ofNode = twin->second;
            else if (m_acrossVendors)
                ofNode = m_device.text(m_ops.frameworkType[row]);
            return {std::string(ofNode.empty() ? m_device.text(m_ops.type[row]) : ofNode)};
        }
        std::string_view node;
        if (twin != m_theirNodes.end())
            node = twin->first;
        else if (m_namesAreNodes)
            node = withoutOpNumber(m_device.text(m_ops.name[row]));
        else
            node = commonCallName(m_device.text(m_ops.frameworkOp[row]));
        if (node.empty())
            return {std::string(unlinkedName)};
        if (m_matching == Matching::Scope)
            return {scopeOfNode(node)};
        OpKey key{std::string(node), twin != m_theirNodes.end() && !exact};
        if (m_splitByShape && m_ops.frameworkShapes[row] != StringId::None)
            key.name.append(" [").append(m_device.text(m_ops.frameworkShapes[row])).append("]");
        return key;
    }

private:
    using Nodes = std::map<std::string_view, std::string_view>;

    /// The longest of the other side's nodes that the op's name starts with.
    Nodes::const_iterator twinNode(Row row) const
    {
        if (m_theirNodes.empty())
            return m_theirNodes.end();
        for (std::string_view name = m_device.text(m_ops.name[row]); !name.empty(); name.remove_suffix(1)) {
            if (const auto found = m_theirNodes.find(name); found != m_theirNodes.end())
                return found;
        }
        return m_theirNodes.end();
    }

    const DeviceRef& m_device;
    const OpTable& m_ops;
    Matching m_matching;
    const std::vector<Family>& m_families;
    bool m_namesAreNodes;
    bool m_acrossVendors;
    bool m_splitByShape = false;
    /// The other side's graph nodes, each with its type.
    Nodes m_theirNodes;
};

struct IdentityHash {
    std::size_t operator()(const std::pair<std::uint64_t, std::uint64_t>& key) const
    {
        const std::uint64_t mixed = (key.first ^ key.second << 20) * 0x9E3779B97F4A7C15;
        return mixed ^ mixed >> 32;
    }
};

/// Gives each op the index that `indexOfKey` has for its key.
void keyByColumns(const DeviceFigures& own, const DeviceRef& other, Matching matching,
                  const std::function<std::uint32_t(OpKey)>& indexOfKey, std::vector<std::uint32_t>& ofOp)
{
    const KeyMaker keyFor(own, other, matching);
    tsl::robin_map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t, IdentityHash> known;
    for (Row row = 0; row < own.device->ops.size(); ++row) {
        auto [entry, isNew] = known.try_emplace(keyFor.identity(row));
        if (isNew)
            entry.value() = indexOfKey(keyFor(row));
        ofOp.push_back(entry->second);
    }
}

void keyByModule(const DeviceFigures& own, const std::function<std::uint32_t(OpKey)>& indexOfKey,
                 std::vector<std::uint32_t>& ofOp)
{
    const CallPaths paths = placeOps(own, moduleKindOf(own).value_or(PathKind::Module), 0,
                                     static_cast<Row>(own.device->ops.size()));
    std::vector<std::optional<std::uint32_t>> ofNode(paths.size());
    for (const CallPaths::Place place : paths.places) {
        if (const PlaceName& name = paths[place.node].name; !ofNode[place.node])
            ofNode[place.node] =
                indexOfKey({name.unplaced == Unplaced::No ? foldedName(name.text)
                                                          : fmt::format("({})", keyOf(name.unplaced)),
                            false, name.unplaced});
        ofOp.push_back(*ofNode[place.node]);
    }
}

void keyByPart(const DeviceFigures& own, const std::function<std::uint32_t(OpKey)>& indexOfKey,
               std::vector<std::uint32_t>& ofOp)
{
    const LayerMap& map = layersOf(own);
    std::array<std::optional<std::uint32_t>, PhasedPart::count> ofPart;
    for (Row row = 0; row < own.device->ops.size(); ++row) {
        const PhasedPart part = map.empty() ? PhasedPart{.part = LayerPart::Unsplit} : map.phasedPartOf(row);
        if (!ofPart[part.index()])
            ofPart[part.index()] = indexOfKey({keyOf(part)});
        ofOp.push_back(*ofPart[part.index()]);
    }
}

} // namespace

std::string_view keyOf(Matching matching)
{
    constexpr std::array<std::string_view, allMatchings.size()> keys{"type",  "family", "framework-op",
                                                                     "scope", "module", "layer"};
    return keys[static_cast<std::size_t>(matching)];
}

Matching defaultMatching(const DeviceRef& base, const DeviceRef& other)
{
    const auto maker = [](const DeviceRef& device) {
        return std::pair(device->vendor, nameHas(NameTrait::AmdDevice, device->name));
    };
    if (maker(base) == maker(other) || base->ops.frameworkType.recorded() ||
        other->ops.frameworkType.recorded())
        return Matching::Type;
    if (base->ops.frameworkOp.recorded() && other->ops.frameworkOp.recorded())
        return Matching::FrameworkOp;
    return Matching::Family;
}

std::string scopeOfNode(std::string_view node)
{
    std::string scope;
    for (const std::string_view part : forwardScopesOf(node))
        scope.append(scope.empty() ? "" : "/").append(part);
    return scope.empty() ? std::string(topScopeName) : scope;
}

OpKeys assignKeys(const DeviceFigures& base, const DeviceFigures& other, Matching matching,
                  const ManualPairs& pairs)
{
    OpKeys keys;
    std::map<std::string, std::uint32_t> indexOfName;
    for (const std::size_t side : {0, 1}) {
        const auto indexOfKey = [&](OpKey key) {
            if (const auto paired = pairs.find(key.name); side == 1 && paired != pairs.end())
                key.name = paired->second;
            const auto [named, isNew] = indexOfName.try_emplace(key.name, keys.names.size());
            if (isNew) {
                keys.names.push_back(key.name);
                keys.approximate.push_back(false);
                keys.unplaced.push_back(key.unplaced);
            }
            keys.approximate[named->second] = keys.approximate[named->second] || key.approximate;
            return named->second;
        };
        const DeviceFigures& own = side == 0 ? base : other;
        keys.ofOp[side].reserve(own.device->ops.size());
        if (matching == Matching::Module)
            keyByModule(own, indexOfKey, keys.ofOp[side]);
        else if (matching == Matching::Layer)
            keyByPart(own, indexOfKey, keys.ofOp[side]);
        else
            keyByColumns(own, (side == 0 ? other : base).device, matching, indexOfKey, keys.ofOp[side]);
    }
    return keys;
}

} // namespace npuscope
