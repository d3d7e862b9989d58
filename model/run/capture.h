#pragma once

#include "run/device.h"
#include "run/problem.h"
#include "text/catalogue.h"

#include <memory>

namespace npuscope {

/// What one profiler process recorded: usually one rank. Immutable once built, so threads share it freely.
struct Capture {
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

    StringPool strings;
    PackedArgs args;
    /// By id.
    std::vector<Device> devices;
    /// Some may be empty.
    std::vector<Track> tracks;
    std::vector<Flow> flows;
    std::vector<Counter> counters;
    /// Steps marked on the host. Devices have their own copy; these serve a capture with no device.
    std::vector<Step> hostSteps;

    std::vector<Problem> problems;
    /// What was not recorded or had to be assumed, in a capture that is not damaged.
    std::vector<Message> notes;

    /// First start to last end of all that has a time.
    std::optional<TimeRange> extent;
};

using CapturePtr = std::shared_ptr<const Capture>;

} // namespace npuscope
