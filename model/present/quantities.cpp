#include "present/quantities.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <string_view>

namespace npuscope {
namespace {

struct TimeUnit {
    Nanos size;
    int digits;
    std::string_view symbol;
};

constexpr std::array<TimeUnit, 4> timeUnits{
    {{1'000'000'000, 9, "s"}, {1'000'000, 6, "ms"}, {1'000, 3, "µs"}, {1, 0, "ns"}}};

TimeUnit unitFor(Nanos magnitude)
{
    for (const TimeUnit& unit : timeUnits) {
        if (magnitude >= unit.size)
            return unit;
    }
    return timeUnits.back();
}

std::string threeDigits(double value)
{
    return value >= 99.95 ? formatCount(std::llround(value))
                          : fmt::format("{:.{}f}", value, value >= 9.995 ? 1 : 2);
}

/// Cuts the digits after `decimals`; integer arithmetic keeps the rest exact.
std::string fixedPoint(Nanos time, TimeUnit unit, int decimals)
{
    const Nanos size = std::abs(time);
    std::string text = (time < 0 ? "−" : "") + formatCount(size / unit.size);
    if (decimals > 0)
        text += fmt::format(".{:0{}}", size % unit.size, unit.digits).substr(0, decimals + 1);
    return fmt::format("{} {}", text, unit.symbol);
}

} // namespace

std::string formatCount(std::int64_t count)
{
    std::string digits = std::to_string(count);
    for (auto at = std::ssize(digits) - 3; at > (count < 0 ? 1 : 0); at -= 3)
        digits.insert(at, ",");
    return digits;
}

std::string formatDuration(Nanos duration)
{
    if (duration < 0)
        return "−" + formatDuration(-duration);
    // 999.6 µs rounds to 1.00 ms, not to 1,000 µs.
    const TimeUnit unit = unitFor(duration + duration / 1999);
    if (unit.size == 1)
        return fmt::format("{} ns", duration);
    return fmt::format("{} {}", threeDigits(static_cast<double>(duration) / static_cast<double>(unit.size)),
                       unit.symbol);
}

std::string formatChange(Nanos change)
{
    if (change == 0)
        return "0";
    return (change > 0 ? "+" : "") + formatDuration(change);
}

std::string formatExactDuration(Nanos duration)
{
    const TimeUnit unit = unitFor(std::abs(duration));
    return fixedPoint(duration, unit, unit.digits);
}

std::string formatTick(Nanos time, Nanos step, Nanos magnitude)
{
    const TimeUnit unit = unitFor(std::max(magnitude, step));
    int decimals = 0;
    for (Nanos size = unit.size; size > 1 && step % size != 0; size /= 10)
        ++decimals;
    return fixedPoint(time, unit, decimals);
}

std::string formatShare(double share, int decimals)
{
    const double percent = share * 100;
    const double least = std::pow(10.0, -decimals);
    if (percent > 0 && percent < least / 2)
        return fmt::format("< {:.{}f} %", least, decimals);
    if (percent < 100 - 1e-9 && percent >= 100 - least / 2)
        return fmt::format("> {:.{}f} %", 100 - least, decimals);
    return fmt::format("{:.{}f} %", percent, decimals);
}

std::string formatBytes(std::int64_t bytes)
{
    if (bytes < 1024)
        return fmt::format("{} B", bytes);
    constexpr std::array symbols{"KiB", "MiB", "GiB", "TiB"};
    double value = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < symbols.size(); ++unit)
        value /= 1024;
    return fmt::format("{} {}", threeDigits(value), symbols[unit]);
}

std::string formatBytesChange(std::int64_t change)
{
    if (change == 0)
        return formatBytes(0);
    return (change > 0 ? "+" : "−") + formatBytes(std::abs(change));
}

std::string formatFlops(double flops)
{
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    std::size_t prefix = 0;
    for (; flops >= 999.5 && prefix + 1 < prefixes.size(); ++prefix)
        flops /= 1000;
    return fmt::format("{} {}FLOP", threeDigits(flops), prefixes[prefix]);
}

std::string formatFlopRate(double flopsPerSecond)
{
    return flopsPerSecond >= 1e12 ? threeDigits(flopsPerSecond / 1e12) + " TFLOPS"
                                  : formatFlops(flopsPerSecond) + "S";
}

std::string formatByteRate(double bytesPerSecond)
{
    return bytesPerSecond >= 1e9 ? threeDigits(bytesPerSecond / 1e9) + " GB/s"
                                 : threeDigits(bytesPerSecond / 1e6) + " MB/s";
}

} // namespace npuscope
