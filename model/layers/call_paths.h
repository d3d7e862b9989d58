#pragma once

#include "device/device_figures.h"

#include <map>

namespace npuscope {

/// What tells where in the model an op comes from.
enum class PathKind : std::uint8_t {
    Module,
    Stack,
    Scope,
    /// The phase, layer and part that are inferred from the order of ops. The other kinds are recorded.
    Layer
};
inline constexpr std::array allPathKinds{PathKind::Module, PathKind::Stack, PathKind::Scope, PathKind::Layer};

/// The spelling of `--by`.
std::string_view keyOf(PathKind kind);

/// Why ops have no place in the model. The catalogue words it under `unplaced.<key>`.
enum class Unplaced : std::uint8_t {
    No,
    OutsideModules,
    OutsideFrames,
    OutsideScopes,
    NoLaunch,
    /// The op is in the backward pass and has no link to a forward op.
    Backward,
    /// Much of a collective's time is waiting, which belongs to no layer.
    Collective,
    /// The last three are of memory: it was allocated before the capture began, by no op, or in no known phase.
    BeforeCapture,
    NoOp,
    NoPhase
};

std::string_view keyOf(Unplaced why);

/// A module, a frame, a scope, an inferred place, or the stand-in for ops that have none.
struct PlaceName {
    std::string text;
    Unplaced unplaced = Unplaced::No;
    /// The text of an inferred place is a key, which the catalogue words under `inferred.<key>`.
    bool isInferred = false;
    /// For the key `layer` this is its number, and for `layers` how many there are.
    int number = 0;

    auto operator<=>(const PlaceName&) const = default;
};

/// A stand-in for ops that have no place in the model is put in brackets.
Message titleOf(const PlaceName& name);

/// The paths from which ops or calls came, with what they share held once.
class CallPaths {
public:
    using Node = std::uint32_t;
    static constexpr Node root = 0;
    /// Python's own limit. Every row of a tree names its whole path, so the output grows with the square of
    /// this.
    static constexpr int mostLevels = 1000;

    struct Entry {
        /// A parent has a lower number than its children.
        Node parent = root;
        PlaceName name;
        int depth = 0;
        /// The summed duration of its slices on the host.
        Nanos hostTime = 0;
        /// The host time of the backward nodes that belong to it and to none of its children.
        Nanos backwardHostTime = 0;
    };

    /// Where an op or a call is.
    struct Place {
        Node node = root;
        bool isBackward = false;
    };

    const Entry& operator[](Node node) const { return m_entries[node]; }
    Entry& operator[](Node node) { return m_entries[node]; }
    std::size_t size() const { return m_entries.size(); }
    /// Finds or adds a child. All that lies below `mostLevels` shares one node, named by an ellipsis.
    Node child(Node parent, const PlaceName& name);

    /// One for each op or call that was asked about.
    std::vector<Place> places;

private:
    std::vector<Entry> m_entries{{}};
    std::map<std::pair<Node, PlaceName>, Node> m_children;
};

/// Whether an Ascend graph's op names are the framework's node names.
bool namesAreNodes(const DeviceRef& device);

/// The kinds that the capture recorded, best first.
std::vector<PathKind> recordedPathKinds(const DeviceFigures& figures);

/// The recorded kinds, then `Layer` if any were inferred.
std::vector<PathKind> availablePathKinds(const DeviceFigures& figures);

/// The kind that tells modules apart: modules or, in a graph, scopes. Nothing if neither was recorded.
std::optional<PathKind> moduleKindOf(const DeviceFigures& figures);

/// Finds the paths of the ops from `first` to before `last`. A backward op has the path of its forward op. An
/// op with no path gets a child of the root that says why. `kind` is one that is recorded. O(n).
CallPaths placeOps(const DeviceFigures& figures, PathKind kind, Row first, Row last);

/// Finds each op's phase, layer and part. With `folds`, the layers of a pass are one node. Collectives outside
/// the layers get a node of their own. Layers must have been inferred.
CallPaths placeOpsInLayers(const DeviceFigures& figures, bool folds, Row first, Row last);

/// Finds the paths of host calls, by module or by stack. A call with no path stays at the root.
CallPaths placeCalls(const Capture& capture, PathKind kind, std::span<const SliceRef> calls);

/// Adds to `what` where `ops` run, if two thirds of their time is in one class of module, one scope or one part
/// of the inferred layers. The ops are in order of start.
Message withUsualPlace(const Message& what, const DeviceFigures& figures, std::span<const Row> ops);

/// For each of `ops`, the name of its innermost place; empty for one that has none.
std::vector<std::string> placeNamesOf(const DeviceFigures& figures, PathKind kind, std::span<const Row> ops);

} // namespace npuscope
