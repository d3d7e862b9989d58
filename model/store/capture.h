#pragma once

#include "present/catalogue.h"
#include "store/device.h"
#include "store/problem.h"

#include <memory>

namespace npuscope {

/// The mean time of one graph node in a step.
struct OpAverage {
    int device = 0;
    StringId name{};
    StringId type{};
    Nanos time = 0;
};

/// All of a capture that is small.
struct CaptureFacts {
    /// "ascend-job", "kineto"...; the catalogue words it under `format.<key>`.
    std::string format;
    std::string path;
    /// Generated, not measured.
    bool synthetic = false;
    std::optional<int> rank;
    std::optional<int> worldSize;
    /// Profiler settings that slow the host.
    std::optional<bool> recordsStacks;
    std::optional<bool> recordsMemory;
    /// Some work on the devices could not be read, so a gap between ops need not be idle time.
    bool omitsOps = false;

    /// Steps marked on the host. Devices have their own copy; these serve a capture with no device.
    std::vector<Step> hostSteps;

    /// Of an outline: which of the run's sources to read for the whole.
    std::size_t sourceIndex = 0;

    std::vector<Problem> problems;
    /// What was not recorded or had to be assumed, in a capture that is not damaged.
    std::vector<Message> notes;

    /// First start to last end of all that has a time.
    std::optional<TimeRange> extent;
};

/// What one profiler process recorded: usually one rank. Immutable once built, so threads share it freely.
struct Capture : CaptureFacts {
    StringPool strings;
    PackedArgs args;
    /// By id.
    std::vector<Device> devices;
    /// Some may be empty.
    std::vector<Track> tracks;
    std::vector<Flow> flows;
    std::vector<Counter> counters;
    /// Where the ops themselves were not kept.
    std::vector<OpAverage> averages;
};

using CapturePtr = std::shared_ptr<const Capture>;
/// One that its importer has not shared yet.
using NewCapture = std::shared_ptr<Capture>;

} // namespace npuscope
