#pragma once

#include "io/folder.h"

#include <optional>

namespace npuscope {

/// What `info.json.<device>` says; all of it may be missing.
struct DeviceInfo {
    std::optional<int> rank;
    /// "Ascend 910B"
    std::string chip;
    std::optional<std::int64_t> ticksPerSecond;
    bool synthetic = false;
};

/// Looks in `folder` and in its `device_<device>`.
DeviceInfo readDeviceInfo(const Path& folder, int device);

/// N, for a folder named `device_N`.
std::optional<int> deviceOfFolder(const Path& folder);

} // namespace npuscope
