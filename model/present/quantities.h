#pragma once

#include "base/nanos.h"

#include <string>

namespace npuscope {

/// "41,200"
std::string formatCount(std::int64_t count);
/// Three digits, in the unit that suits: "574 ms", "87.1 ms", "2.66 µs".
std::string formatDuration(Nanos duration);
/// A change has its sign: "+410 ms", "−8.10 ms".
std::string formatChange(Nanos change);
/// Keeps every digit: "205.683580 ms".
std::string formatExactDuration(Nanos duration);
/// A time on an axis whose ticks are `step` apart, in the unit that suits `magnitude`: "1.25 s".
std::string formatTick(Nanos time, Nanos step, Nanos magnitude);
/// "82.3 %". What is not nothing never reads as 0, nor what is not all as 100.
std::string formatShare(double share, int decimals = 1);
/// In units of 1,024, as the profilers count: "1.23 GiB".
std::string formatBytes(std::int64_t bytes);
/// "+1.50 GiB"
std::string formatBytesChange(std::int64_t change);

/// "17.6 TFLOP"
std::string formatFlops(double flops);
/// "217 TFLOPS"
std::string formatFlopRate(double flopsPerSecond);
/// In units of 1,000, as the makers count: "2,614 GB/s".
std::string formatByteRate(double bytesPerSecond);

} // namespace npuscope
