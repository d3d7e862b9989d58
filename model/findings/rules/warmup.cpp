#include "base/statistics.h"
#include "findings/rule.h"

namespace npuscope {

namespace {

Outcome warmupSteps(const Evidence& evidence)
{
    constexpr std::size_t mostNamed = 3;
    const std::optional<StepSeries> series = evidence.steps();
    if (!series || series->times.warmup.empty())
        return Outcome::fineIf(series && series->steps.size() > 1);
    const Nanos median = medianOfCopy(steadyDurations(*series));
    Nanos total = 0;
    std::vector<Message> times;
    for (const std::size_t step : series->times.warmup) {
        total += series->steps[step].duration;
        times.push_back(asDuration(series->steps[step].duration));
    }
    const std::int64_t count = std::ssize(times);
    Finding finding{
        .title = countedMessage("warmup.title", count,
                                times.size() <= mostNamed ? listOf(times)
                                                          : Message("warmup.in-all", asDuration(total))),
        .evidence = {Message("warmup.excess", asDuration(total - count * median), asDuration(median))},
        .topic = Topic::Steps};
    if (static_cast<double>(total - count * median) >= threshold("warmup.compiling_ns"))
        finding.seen.insert("long");
    return finding;
}

} // namespace

extern const Rule warmupRule{.id = "warmup", .checkRun = warmupSteps, .needsCauses = false};

} // namespace npuscope
