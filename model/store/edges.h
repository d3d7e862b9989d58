#pragma once

#include "store/track.h"

#include <mutex>

namespace npuscope {

struct Capture;

/// An op or a slice of a capture. The ids of one device or one track are ordered as their rows are.
struct EventId {
    bool isOp = false;
    /// The device's id for an op, and the track's index for a slice.
    std::int32_t owner = 0;
    Row row = 0;

    static EventId ofOp(int device, Row op) { return {true, device, op}; }
    static EventId ofSlice(SliceRef slice)
    {
        return {false, static_cast<std::int32_t>(slice.track), slice.row};
    }
    SliceRef asSlice() const;
    /// The id of the next row, which ends a range that holds only this event.
    EventId next() const { return {isOp, owner, row + 1}; }
    auto operator<=>(const EventId&) const = default;
};

enum class EdgeKind : std::uint8_t {
    /// From the call on the framework's thread to the op that it launched.
    Launch,
    /// From the call on the runtime's thread to the op that it sent to the device.
    RuntimeCall,
    /// From a host call to a task that it sent and that is no op, such as a copy or a wait.
    UncountedTask,
    /// From an enqueue in the launch queue to its dequeue.
    Queue,
    /// From a forward op to a node of the backward pass, or to a slice inside one. The op starts before the
    /// node.
    BackwardOf,
    /// Any other flow that the profiler recorded.
    Flow
};

/// A relation in which `from` leads to `to`.
struct Edge {
    EdgeKind kind = EdgeKind::Flow;
    EventId from;
    EventId to;

    bool operator==(const Edge&) const = default;
};

/// Edges, indexed by both ends. A look-up takes O(log n).
class EdgeTable {
public:
    explicit EdgeTable(std::vector<Edge> edges);

    /// The edges that leave `first` or a later event before `end`, in the order of those events.
    std::span<const Edge> leaving(EventId first, EventId end) const;
    /// The first edge that arrives at `first` or a later event before `end`. Null if there is none.
    const Edge* firstArriving(EventId first, EventId end) const;

private:
    /// Sorted by `from`.
    std::vector<Edge> m_edges;
    /// The indexes of `m_edges`, sorted by `to`.
    std::vector<Row> m_byTarget;
};

/// Holds one table of a capture's edges. The first thread that needs it resolves it, so that a command pays
/// only for the relations that it reads.
class EdgeCache {
public:
    const EdgeTable& get(const Capture& capture, std::vector<Edge> (*resolve)(const Capture&)) const;

private:
    mutable std::mutex m_mutex;
    mutable std::optional<EdgeTable> m_table;
};

/// The `Launch` and `RuntimeCall` edges of the ops that have a start, and the `UncountedTask` edges.
const EdgeTable& launchEdgesOf(const Capture& capture);

/// One edge for each flow that has a slice at both ends. It joins the innermost slices there.
const EdgeTable& flowEdgesOf(const Capture& capture);

/// The `Queue` edges whose dequeue overlaps `range`. They are resolved anew, and no others are.
std::vector<Edge> queueEdgesOf(const Capture& capture, TimeRange range);

/// The forward op whose gradient a slice of the role `Backward` computes. False if no edge tells.
SliceRef forwardOpOf(const Capture& capture, SliceRef node);

} // namespace npuscope
