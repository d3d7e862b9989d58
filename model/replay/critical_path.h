#pragma once

#include "replay/tasks.h"

namespace npuscope {

/// What a recorded step waited for.
enum class PathPart : std::uint8_t {
    Host,
    Loader,
    Queue,
    Ops,
    Copies,
    Collectives,
    /// The usual short delays between host and device, and between tasks.
    Delays,
    Unexplained,
    /// Long stretches of the host with no event, which may hide a wait.
    SilentHost
};
inline constexpr std::array allPathParts{PathPart::Host,   PathPart::Loader,      PathPart::Queue,
                                         PathPart::Ops,    PathPart::Copies,      PathPart::Collectives,
                                         PathPart::Delays, PathPart::Unexplained, PathPart::SilentHost};

/// The spelling in JSON; the catalogue words it under `path.<key>`.
std::string_view keyOf(PathPart part);

struct PathPiece {
    TimeRange range;
    PathPart part = PathPart::Host;
    /// The op that runs in the piece.
    std::optional<Row> op{};
    /// The thread that works in it, as `HostThreads` numbers them.
    std::optional<std::uint32_t> thread{};
};

/// The chain of work and waits that decided when a window ended. Time on it is no gain: shortening it makes
/// another chain the longest.
struct CriticalPath {
    /// The pieces are in time order, and fill the window.
    std::vector<PathPiece> pieces;
    std::array<Nanos, allPathParts.size()> parts{};

    Nanos operator[](PathPart part) const { return parts[static_cast<std::size_t>(part)]; }
};

/// Follows the binding dependencies back from `last`, which is at the end of `window`.
CriticalPath findCriticalPath(const DeviceFigures& figures, const StepGraph& graph, const DeviceTasks& tasks,
                              TimeRange window, Point last);

} // namespace npuscope
