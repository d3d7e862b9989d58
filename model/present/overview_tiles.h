#pragma once

#include "base/message.h"
#include "device/device_figures.h"

namespace npuscope {

/// A headline figure.
struct TileText {
    Message title;
    std::string value;
    Message remark;
};

/// The step time, what most often costs time on such a device, busy time and idle time, as far as they are
/// known.
std::vector<TileText> overviewTiles(const DeviceFigures& figures);

} // namespace npuscope
