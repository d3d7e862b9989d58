#pragma once

#include "store/capture_builder.h"
#include "trace/raw_trace.h"

#include <functional>

namespace npuscope {

/// Takes a raw trace into a capture: the part that all producers share. An importer takes out the slices
/// that are ops, links them, and calls `finish`; what is left becomes tracks, counters and flows.
class TraceTracks {
public:
    /// No other tracks may be added to `builder` until `finish`.
    TraceTracks(RawTrace trace, CaptureBuilder& builder);

    RawTrace& trace() { return m_trace; }
    const RawTrace& trace() const { return m_trace; }
    CaptureBuilder& builder() const { return m_builder; }
    std::uint32_t laneCount() const { return static_cast<std::uint32_t>(m_trace.lanes.size()); }
    SliceRef refTo(std::uint32_t lane, Row row) const { return {m_firstTrack + lane, row}; }
    /// Whether it pays to share the work on this trace among threads.
    bool isLarge() const;

    /// The slice's times, name and arguments as an op; the type is the name.
    Op opFrom(std::uint32_t lane, Row row, Unit unit) const;
    /// The slice is not to be drawn, since an op stands for it or it says nothing.
    void takeOut(std::uint32_t lane, Row row);
    void takeOutLane(std::uint32_t lane);
    void placeLane(std::uint32_t lane, int device) { m_laneDevices[lane] = device; }
    /// Says that all lanes and counters of the process describe `device`.
    void placeProcess(StringId pid, int device) { m_processDevices[pid] = device; }

    /// These two return nothing for the host.
    std::optional<int> deviceOfLane(std::uint32_t lane) const;
    std::optional<int> processDevice(StringId pid) const;

    /// Takes the flows of one category out of the trace.
    std::vector<FlowEnd> takeFlowEnds(std::string_view category);
    void dropFlows(std::string_view category);

    /// Adds flows whose track numbers are lanes.
    void addFlows(std::span<const Flow> flows);

    /// The host's slices that are named `prefix` and a number, in time order.
    std::vector<Step> profilerSteps(std::string_view prefix) const;

    /// A slice that stays on a device's lane is linked to the host call that has its `RawLane::link`.
    void finish() &&;

private:
    std::vector<Row> keptRows(std::uint32_t lane) const;
    void linkUncountedTasks();
    void moveLanesToTracks();
    void joinAllFlows();

    RawTrace m_trace;
    CaptureBuilder& m_builder;
    std::uint32_t m_firstTrack;
    std::vector<std::vector<bool>> m_takenOut;
    std::vector<std::optional<int>> m_laneDevices;
    std::map<StringId, int> m_processDevices;
};

/// Each end goes to the latest start of its id before it or, where clocks disagree, to the first. Track numbers
/// in the result are lanes. It reorders `ends`, and may change their ids.
std::vector<Flow> joinFlowEnds(std::span<FlowEnd> ends);

/// Sorts by start.
void sortSteps(std::vector<Step>& steps);

} // namespace npuscope
