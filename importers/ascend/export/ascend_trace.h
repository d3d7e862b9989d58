#pragma once

#include "ascend/export/op_rows.h"
#include "ascend/export/table_against_trace.h"
#include "trace/trace_dialect.h"
#include "trace/trace_tracks.h"

#include <set>

namespace npuscope {

/// The dialect of msprof, torch_npu and MindSpore 2. Its `import` reads a trace that came without its tables.
extern const TraceDialect ascendDialect;

/// The trace of msprof, torch_npu or MindSpore 2. Lanes are told by their names, never by their ids.
class AscendTrace {
public:
    AscendTrace(RawTrace trace, CaptureBuilder& builder);

    /// The devices that the trace itself names.
    std::set<int> namedDevices() const;
    /// Decides which device each process describes: `only` if given, else the one it names, else `fallback`.
    void assignDevices(std::optional<int> only, int fallback);
    /// The devices that the trace's processes describe. Call it after `assignDevices`.
    std::set<int> devices() const { return m_devices; }
    bool hasOps() const { return !m_candidates.empty(); }

    /// The device's ops as the trace has them.
    OpRows opsOf(int device) const;
    /// The device's ops that have a start.
    std::vector<OpMark> marksOf(int device) const;
    /// Finds the slice of each row of an op table, and takes from it a unit that the row lacks.
    void pairWithSlices(int device, OpRows& rows) const;
    /// Adds the collectives inside fused matmul-and-collective ops, which only the trace has. Call it after
    /// `pairWithSlices`.
    void addFusedCollectives(int device, OpRows& rows) const;
    /// Draws the rows in place of their slices, and links them to the host. `ops` are the rows' ops in
    /// their final place, which must not move until `finish`.
    void adopt(const OptionalColumn<SliceRef>& slices, OpTable& ops);

    bool isLarge() const { return m_tracks.isLarge(); }
    const std::vector<Step>& hostSteps() const { return m_hostSteps; }
    /// The iterations of the model that took most time.
    std::vector<Step> iterationsOf(int device) const;

    /// Call it before `finish`. It shares nothing with the functions above, and so may run beside them.
    void joinLaunchFlows();
    void finish() &&;

private:
    struct Candidate {
        Nanos start;
        SliceRef slice;
        Unit unit;
    };

    /// `joinLaunchFlows` turns the ends into flows.
    struct LaunchFlows {
        std::vector<FlowEnd> ends;
        std::vector<Flow> joined;
    };

    std::optional<int> deviceNamedBy(StringId pid) const;
    bool describesDevice(StringId pid) const;
    void findCandidates();
    void linkLaunches();
    void takeProcessMemory();

    TraceTracks m_tracks;
    /// From April 2024 the low five bits of a process id are the device.
    bool m_pidsHoldDevice = false;
    std::set<int> m_devices;
    std::vector<Step> m_hostSteps;
    /// The slices that are ops by the trace's own rules, in order of start.
    std::vector<Candidate> m_candidates;
    /// The flows that lead to the device's tasks, from the framework's calls and from the runtime's.
    LaunchFlows m_flowsOfFramework;
    LaunchFlows m_flowsOfRuntime;
    /// For each lane, the op that stands for each slice.
    std::vector<OptionalColumn<std::pair<OpTable*, Row>>> m_ops;
};

} // namespace npuscope
