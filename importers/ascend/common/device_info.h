#pragma once

#include "io/folder.h"
#include "io/small_json.h"
#include "store/capture_builder.h"

namespace npuscope {

/// What `info.json.<device>` says; all of it may be missing.
struct DeviceInfo {
    std::optional<int> rank;
    /// The chip's name, such as "Ascend 910B".
    std::string name;
    Chip chip;
    std::optional<int> platform;
    std::optional<std::int64_t> ticksPerSecond;
    bool synthetic = false;
};

/// Returns the ticks per second of a clock whose frequency is spelled in MHz, if a clock can have that many.
std::optional<std::int64_t> parseTickRate(std::string_view megahertz);

/// Looks in `folder` and in its `device_<device>`.
DeviceInfo readDeviceInfo(const Path& folder, int device);

/// Reads the last `profiler_info*.json` of `folder`.
SmallJson readProfilerSettings(const Folder& folder);

/// What a framework's profiler says about its capture, in `profiler_info*.json` and `profiler_metadata.json`.
struct ProfilerInfo {
    ProfilerInfo() = default;
    explicit ProfilerInfo(const Folder& folder);

    std::optional<int> rank;
    std::optional<int> worldSize;
    std::optional<bool> recordsStacks;
    std::optional<bool> recordsMemory;
    std::optional<bool> blocksLaunches;
    std::string level;
    bool synthetic = false;
    std::vector<ProcessGroup> groups;

    /// Copies everything but the rank into the capture.
    void applyTo(CaptureBuilder& builder) const;
};

/// Returns N for a folder named `device_N`.
std::optional<int> deviceOfFolder(const Path& folder);

/// HCCL hashes a group's id, and puts the last three digits of the hash into the names of its ops.
std::uint64_t hashOfGroup(std::string_view id);

} // namespace npuscope
