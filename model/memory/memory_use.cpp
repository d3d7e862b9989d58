#include "memory/memory_use.h"

namespace npuscope {

std::optional<CounterPeak> peakOf(const Counter& counter)
{
    if (counter.value.empty())
        return std::nullopt;
    const auto index = std::ranges::max_element(counter.value) - counter.value.begin();
    return CounterPeak{counter.time[index], counter.value[index]};
}

std::optional<double> valueAt(const Counter& counter, Nanos time)
{
    const auto next = std::ranges::upper_bound(counter.time, time) - counter.time.begin();
    return next == 0 ? std::nullopt : std::optional(counter.value[next - 1]);
}

Nanos highestMomentIn(const Counter& counter, TimeRange range)
{
    Nanos best = std::max(range.start, counter.time.front());
    for (auto time = std::ranges::upper_bound(counter.time, best);
         time != counter.time.end() && *time <= range.end; ++time) {
        if (valueAt(counter, *time) > valueAt(counter, best))
            best = *time;
    }
    return best;
}

std::vector<double> highestInBins(const Counter& counter, TimeRange range, int count)
{
    std::vector<double> highest;
    highest.reserve(std::max(count, 0));
    auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(counter.time, range.start) - counter.time.begin());
    for (int bin = 1; bin <= count; ++bin) {
        const Nanos end = range.start + static_cast<Nanos>(static_cast<double>(range.length()) * bin / count);
        double value = next == 0 ? std::nan("") : counter.value[next - 1];
        // The last bin also takes a sample at the very end.
        const Nanos limit = bin == count ? end + 1 : end;
        for (; next < counter.time.size() && counter.time[next] < limit; ++next) {
            // The test is negated so that a sample replaces NaN.
            if (!(value >= counter.value[next]))
                value = counter.value[next];
        }
        highest.push_back(value);
    }
    return highest;
}

} // namespace npuscope
