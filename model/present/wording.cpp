#include "present/wording.h"

namespace npuscope {

std::string describeSteps(const StepTimes& times, std::size_t stepCount)
{
    std::string text = wordCounted("steps.steady", std::ssize(times.steady));
    if (!times.warmup.empty())
        text = word("steps.warmup", text, times.warmup.size());
    if (times.coveredCount > 0 && times.coveredCount < stepCount)
        text =
            word("steps.covered", text, formatCount(static_cast<std::int64_t>(stepCount - times.coveredCount)));
    return times.inferred ? word("steps.inferred", text) : text;
}

std::string describePeaks(const Peaks& peaks)
{
    if (peaks.all.empty())
        return word("peaks.none");
    if (!peaks.period)
        return word("peaks.one", formatShare(peaks.height, 0), formatDuration(peaks.length));
    return word("peaks.many", formatCount(std::ssize(peaks.all)), formatShare(peaks.height, 0),
                formatDuration(peaks.length), formatDuration(*peaks.period));
}

std::string describeSource(const Run& run)
{
    const std::vector<DeviceRef> devices = run.devices();
    const std::string format = word("format." + run.format());
    return devices.empty() ? format : productName(*devices.front().device) + " · " + format;
}

} // namespace npuscope
