#include "ascend/prof/prof_clock.h"

#include "ascend/common/device_info.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "io/small_json.h"
#include "io/text_source.h"

namespace npuscope {

std::optional<TimeRange> AnchoredClock::range(std::uint64_t from, std::uint64_t to) const
{
    const std::optional<TimeRange> whole = ticks.range(from, to);
    const std::optional<Nanos> distance = ticks.nanos(std::max(from, anchorTick) - std::min(from, anchorTick));
    if (!whole || !distance || *distance > latestTime - anchorTime)
        return std::nullopt;
    const Nanos start = from >= anchorTick ? anchorTime + *distance : anchorTime - *distance;
    return TimeRange{start, start + whole->length()};
}

std::optional<std::uint64_t> loggedNumber(const Path& log, std::string_view key)
{
    return parseUnsigned(digitsAfter(replaced(textHead(log, 4096), " ", ""), std::string(key) + ':'));
}

Nanos timeOfDayAt(const Path& hostStartLog, const Path& startInfo)
{
    const SmallJson info = SmallJson::fromFile(startInfo);
    const std::optional<Nanos> begin = parseMicros(info.text("/collectionTimeBegin"));
    const std::optional<Nanos> monotonicThen = parseScaled(info.text("/clockMonotonicRaw"), 0);
    const std::optional<std::uint64_t> monotonic = loggedNumber(hostStartLog, "clock_monotonic_raw");
    if (!(begin >= 0) || !(monotonicThen >= 0) || !monotonic || *monotonic > std::uint64_t{latestTime})
        return 0;
    return std::clamp<Nanos>(*begin - *monotonicThen + static_cast<Nanos>(*monotonic), 0, latestTime);
}

std::optional<AnchoredClock> hostClockOf(const Path& host)
{
    const auto hertz = parseTickRate(SmallJson::fromFile(host / "info.json").text("/CPU/0/Frequency"));
    const std::optional<std::uint64_t> tick = loggedNumber(host / "host_start.log", "cntvct");
    const Nanos time = timeOfDayAt(host / "host_start.log", host / "start_info");
    if (!hertz || !tick || time == 0)
        return std::nullopt;
    return AnchoredClock{TickClock(*hertz), *tick, time};
}

std::optional<AnchoredClock> monotonicClockOf(const Path& host)
{
    const std::optional<std::uint64_t> tick = loggedNumber(host / "host_start.log", "clock_monotonic_raw");
    const Nanos time = timeOfDayAt(host / "host_start.log", host / "start_info");
    if (!tick || time == 0)
        return std::nullopt;
    return AnchoredClock{TickClock(1'000'000'000), *tick, time};
}

} // namespace npuscope
