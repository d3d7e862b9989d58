#pragma once

#include "base/message.h"
#include "store/collective.h"
#include "store/device.h"
#include "store/edges.h"
#include "store/problem.h"
#include "store/stack_cache.h"

#include <memory>

namespace npuscope {

/// The argument in which a host call may hold its Python stack: frames separated by `;`, innermost first.
inline constexpr std::string_view callStackArgument = "Call stack";

/// The small parts of a capture: all but its events and their texts.
struct CaptureFacts {
    /// "ascend-job", "kineto"...; the catalogue words it under `format.<key>`.
    std::string format;
    std::string path;
    /// The framework that the format belongs to. `DeviceFacts::framework` also goes by the ops.
    Framework framework = Framework::Unknown;
    /// Whether the capture was generated and not measured.
    bool synthetic = false;
    std::optional<int> rank;
    std::optional<int> worldSize;
    /// The least number of ranks that the job can have, by the capture's links.
    std::optional<int> leastWorldSize;
    /// Profiler settings that slow the host.
    std::optional<bool> recordsStacks;
    std::optional<bool> recordsMemory;
    /// Whether the job was set to wait for each op after launching it, as one does to debug.
    std::optional<bool> blocksLaunches;
    /// How much the profiler was told to record, in its own words: "Level1". Empty if that is not known.
    std::string profilerLevel;
    /// Some work on the devices could not be read, so a gap between ops need not be idle time.
    bool omitsOps = false;
    /// Whether the capture was converted for other viewers. It then has the ops and steps, but only part of
    /// what tells why a device waited for the host or for other ranks.
    bool lacksCauses = false;

    /// Steps marked on the host. Devices have their own copy; these serve a capture with no device.
    std::vector<Step> hostSteps;

    std::vector<ProcessGroup> groups;

    std::vector<Problem> problems;
    /// What was not recorded or had to be assumed, in a capture that is not damaged.
    std::vector<Message> notes;

    /// First start to last end of all that has a time.
    std::optional<TimeRange> extent;
    /// The earliest sample of any counter. It may precede `extent->start`. It is derived, and not saved.
    std::optional<Nanos> firstSample;
};

/// What one profiler process recorded: usually one rank. Immutable once built, so threads share it freely.
struct Capture : CaptureFacts {
    StringPool strings;
    PackedArgs args;
    /// The devices are sorted by id.
    std::vector<Device> devices;
    /// Some tracks may be empty.
    std::vector<Track> tracks;
    /// Flows as they were recorded and are saved. Analyses read `flowEdgesOf` instead.
    std::vector<Flow> flows;
    std::vector<Counter> counters;
    TensorDictionary tensors;

    /// The three caches are filled on first need, under their own locks, and are not saved. Ops, tracks and
    /// flows must not change after that.
    EdgeCache launchEdges;
    EdgeCache flowEdges;
    mutable StackCache stacks;

    bool hasHostCalls() const
    {
        return std::ranges::any_of(tracks,
                                   [](const Track& track) { return !track.device && track.slices.size() > 0; });
    }
    /// Whether a pass over the tracks is worth sharing among threads.
    bool hasLongTrack() const { return std::ranges::any_of(tracks, &SliceTable::isLong, &Track::slices); }
    TimeRange rangeOf(SliceRef slice) const { return tracks[slice.track].slices.range(slice.row); }
    StringId nameOf(SliceRef slice) const { return tracks[slice.track].slices.name[slice.row]; }
    SliceRole roleOf(SliceRef slice) const { return tracks[slice.track].slices.role[slice.row]; }
};

using CapturePtr = std::shared_ptr<const Capture>;
/// A capture that is not shared yet.
using NewCapture = std::shared_ptr<Capture>;

/// A device together with the capture that owns it and its strings.
struct DeviceRef {
    CapturePtr capture;
    const Device* device = nullptr;

    const Device* operator->() const { return device; }
    std::string_view text(StringId id) const { return capture->strings[id]; }
};

/// Takes back the doubt about a file's last line, once another record has shown the file to be whole.
inline void confirmWhole(CaptureFacts& capture, std::string_view file)
{
    std::erase_if(capture.problems, [file](const Problem& problem) {
        return problem.kind == ProblemKind::Unended && problem.file == file;
    });
}

/// A repeated note is kept once.
void addNote(CaptureFacts& capture, Message note);

/// Gives a device MindSpore's averages, as rows of totals. They become its ops if it has no others.
void addAverages(CaptureFacts& capture, Device& device, OpTable averages);

/// Returns null if the capture does not describe the collective's group.
const ProcessGroup* groupOf(const Capture& capture, const Collective& collective);

/// Whether the collective passes activations or their gradients between the stages of a pipeline.
bool isBetweenStages(const DeviceRef& device, const Collective& collective);
/// Returns null if the op is not a collective.
const Collective* collectiveOf(const Device& device, Row op);
/// The other ranks that take part; empty if that was not recorded.
std::vector<int> peersOf(const DeviceRef& device, const Collective& collective);

/// Replaces the capture's devices, and drops the lanes and counters that describe any other.
void keepOnlyDevices(Capture& capture, std::vector<Device> devices);

} // namespace npuscope
