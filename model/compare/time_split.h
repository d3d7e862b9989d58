#pragma once

#include "compare/compare_window.h"
#include "ops/families.h"

#include <functional>

namespace npuscope {

/// A window's elapsed time, with each nanosecond given to one cause.
struct TimeSplit {
    static constexpr std::size_t exposedCommunication = allFamilies.size();
    static constexpr std::size_t copies = exposedCommunication + 1;
    static constexpr std::size_t idle = copies + 1;
    static constexpr std::size_t causeCount = idle + 1;

    /// The time of each family or other group of computing ops, then of the three causes above. The entries add
    /// up to the window's length.
    std::array<Nanos, causeCount> time{};
    /// The part of each family's time that ran on the AI CPU.
    std::array<Nanos, causeCount> onAiCpu{};
};

/// The spelling in JSON; the catalogue words it under `cause.<key>`.
std::string_view causeKey(std::size_t cause);

/// Where k computing ops overlap, each gets a k-th of the time. The window has ops.
TimeSplit splitWindow(const CompareWindow& window);
/// Puts other groups in the place of the families. `groupOf` gives an op's, below `exposedCommunication`.
TimeSplit splitWindow(const CompareWindow& window, const std::function<std::size_t(Row)>& groupOf);

/// Calls `visit(range, ops)` for each range of the window with the ops that overlap it, in order of start.
/// A sum has one range, which is empty, with all ops.
void forEachRange(const CompareWindow& window,
                  const std::function<void(TimeRange, std::span<const Row>)>& visit);

} // namespace npuscope
