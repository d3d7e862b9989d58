#include "device/thresholds.h"
#include "findings/rule.h"

#include <cmath>

namespace npuscope {

namespace {

Outcome lowFrequency(const OpEvidence& evidence)
{
    const DeviceWindow* window = evidence.timeline();
    if (!window)
        return Outcome::notChecked();
    const std::vector<Counter>& counters = window->device().capture->counters;
    const auto clock = std::ranges::find_if(counters, [&](const Counter& counter) {
        return counter.meaning == CounterMeaning::CoreFrequency && counter.device == window->device()->id;
    });
    if (clock == counters.end() || clock->value.empty())
        return Outcome::notChecked();
    // Only while ops ran: an idle core slows down by design.
    double weighted = 0;
    Nanos computing = 0;
    for (std::size_t sample = 0; sample < clock->time.size(); ++sample) {
        const TimeRange held{clock->time[sample],
                             sample + 1 < clock->time.size() ? clock->time[sample + 1] : latestTime};
        for (const TimeRange stretch : window->time().piecesIn(held)) {
            const Nanos time = window->figures().activity.core().within(
                {std::max(held.start, stretch.start), std::min(held.end, stretch.end)});
            weighted += clock->value[sample] * static_cast<double>(time);
            computing += time;
        }
    }
    const double rated = std::ranges::max(clock->value);
    const double mean = computing > 0 ? weighted / static_cast<double>(computing) : rated;
    if (rated <= 0 || rated - mean < rated * threshold("low-frequency.share"))
        return Outcome::fine();
    return evidence.costing(
        [&](const DeviceWindow& some) {
            return std::llround(static_cast<double>(some.parts()[Part::Core]) * (1 - mean / rated));
        },
        [&](const DeviceWindow&, Nanos) {
            return Finding{.title = Message("frequency.title", std::llround(mean), asShare(1 - mean / rated, 0),
                                            std::llround(rated)),
                           .evidence = {Message("frequency.estimate")},
                           .range = window->figures().window()};
        });
}

} // namespace

extern const Rule lowFrequencyRule{.id = "low-frequency", .checkOps = lowFrequency};

} // namespace npuscope
