#pragma once

#include "trace/trace_tracks.h"

namespace npuscope {

/// The moment at which the host launched an op.
struct Launch {
    OpTable* ops = nullptr;
    Row op = 0;
    std::uint32_t lane = 0;
    Nanos time = 0;
};

/// Finds the slices of one lane that hold a moment.
class EnclosingSlices {
public:
    explicit EnclosingSlices(const SliceTable& slices) : m_slices(slices) {}

    /// Moments are asked for in order. The outermost slice comes first. Of very many, those in the middle are
    /// left out.
    std::span<const Row> at(Nanos time);

private:
    const SliceTable& m_slices;
    /// The first slice that has not begun.
    Row m_next = 0;
    /// The slices that have begun. Those before the index `m_firstOpen` have ended.
    std::vector<Row> m_open;
    std::size_t m_firstOpen = 0;
    std::vector<Row> m_ends;
};

/// Calls `visit(index, rows)` for each moment with the `EnclosingSlices` of its lane.
void forEachEnclosing(const TraceTracks& tracks, std::span<const std::pair<std::uint32_t, Nanos>> moments,
                      const std::function<void(std::size_t, std::span<const Row>)>& visit);

/// Gives each op the innermost slice around its launch as its `runtimeCall`.
void linkRuntimeCalls(TraceTracks& tracks, std::span<const Launch> launches);

/// Makes the runtime's call the `launch` of an op that has none on the framework's thread.
void promoteRuntimeCall(OpTable& ops, Row op);

/// Finds host calls by the number they share with the ops they launch.
class CallIndex {
public:
    /// Indexes the slices that have a link and pass `isCall(lane, row)`.
    CallIndex(const RawTrace& trace, const std::function<bool(std::uint32_t, Row)>& isCall);

    /// Returns the lane and row of the first call with `link`.
    std::optional<std::pair<std::uint32_t, Row>> find(std::uint64_t link);

private:
    struct Call {
        std::uint64_t link;
        std::uint32_t lane;
        Row row;
    };

    std::vector<Call> m_calls;
    /// Links are mostly asked for in order.
    std::size_t m_lastFound = 0;
};

/// Returns the column `launch` for `ops`, whose rows share `links` with their calls, and adds each launch that
/// it finds to `launches`. It touches no op, so another thread may still be adding them.
OptionalColumn<SliceRef> findNumberedLaunches(OpTable& ops, std::span<const std::uint64_t> links,
                                              CallIndex& calls, const TraceTracks& tracks,
                                              std::vector<Launch>& launches);

} // namespace npuscope
