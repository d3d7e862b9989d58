#pragma once

#include "timeline/device_view.h"

namespace npuscope {

/// What leads to an event: the call that launched an op, or the start of an arrow that ends in a slice.
std::optional<EventRef> sourceOf(const DeviceView& view, EventRef event);

/// What an event leads to, in order of start: the ops launched inside a slice, else the ends of its arrows.
/// O(n) in the device's ops.
std::vector<EventRef> targetsOf(const DeviceView& view, EventRef event, std::size_t limit);

struct CallStack {
    /// Where the frames come from, if not from the launch itself.
    enum class Origin : std::uint8_t { Own, ForwardOp, OtherThread };

    /// Innermost first.
    std::vector<std::string> frames;
    /// The innermost frame outside the framework and Python's own library.
    std::optional<std::size_t> modelFrame;
    Origin origin = Origin::Own;
    /// Whether each line number is that of the call. Frames taken from traced Python functions name only the
    /// function.
    bool hasCallLines = false;
};

/// The Python stack at which an op was launched or a slice began. Backward ops have none of their own: they
/// get that of their forward op, else that of the thread waiting in `backward`. Empty if not recorded.
CallStack callStackOf(const DeviceView& view, EventRef event);

} // namespace npuscope
