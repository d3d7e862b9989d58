#include "saved/saved_checks.h"

#include "saved/sections.h"
#include "store/raw_samples.h"

namespace npuscope {

namespace {

bool isPlausibleTime(Nanos time)
{
    return time >= -2 * latestTime && time <= 2 * latestTime;
}

bool isPlausibleDuration(Nanos duration)
{
    return duration >= 0 && duration <= longestDuration;
}

bool areRisingTimes(std::span<const Nanos> times)
{
    return std::ranges::is_sorted(times) &&
           (times.empty() || (isPlausibleTime(times.front()) && isPlausibleTime(times.back())));
}

void checkSteps(std::span<const Step> steps)
{
    for (const Step& step : steps) {
        requireIntact(isPlausibleTime(step.start.value_or(0)) && isPlausibleDuration(step.duration) &&
                      (step.start || !step.covered));
        const TimeRange mark = step.hostMark.value_or(TimeRange{});
        requireIntact(isPlausibleTime(mark.start) && isPlausibleTime(mark.end));
    }
}

void checkCounter(const Counter& counter)
{
    requireIntact(counter.time.size() == counter.value.size() && areRisingTimes(counter.time));
}

void checkSlices(const SliceTable& slices)
{
    requireIntact(slices.duration.size() == slices.size() && slices.name.size() == slices.size() &&
                  areRisingTimes(slices.start) && std::ranges::all_of(slices.duration, isPlausibleDuration));
}

void checkDevice(const Device& device, std::span<const Track> tracks)
{
    const OpTable& ops = device.ops;
    requireIntact(ops.start.size() == ops.size() && ops.name.size() == ops.size() &&
                  ops.type.size() == ops.size() && ops.unit.size() == ops.size() &&
                  std::ranges::is_sorted(ops.start) &&
                  areRisingTimes(std::span(ops.start).first(ops.timedCount())) &&
                  std::ranges::all_of(ops.duration, isPlausibleDuration));
    for (const OptionalColumn<SliceRef>* refs : {&ops.launch, &ops.runtimeCall, &ops.frameworkCall}) {
        for (const SliceRef ref : refs->values())
            requireIntact(!ref || (ref.track < tracks.size() && ref.row < tracks[ref.track].slices.size()));
    }
    for (const Collective& collective : device.collectives)
        requireIntact(collective.op < ops.size() && isPlausibleDuration(collective.transit.value_or(0)));
    for (const Counter* curve : {&device.memory.allocated, &device.memory.reserved, &device.memory.process})
        checkCounter(*curve);
    checkSteps(device.steps);
    const auto isAmount = [](double amount) { return amount >= 0 && amount <= mostWork; };
    for (const Work& work : device.works)
        requireIntact(isAmount(work.flops) && isAmount(work.usefulFlops) && isAmount(work.bytes));
    for (Row row = 0; row < ops.size() && ops.work.recorded(); ++row)
        requireIntact(ops.work[row] <= device.works.size() && ops.workOfOthers[row] >= 0 &&
                      ops.workOfOthers[row] <= 1);
}

template <class Sample>
void checkThinned(const Thinned<Sample>& samples)
{
    requireIntact(samples.count >= samples.kept.size() && (samples.count == 0) == samples.kept.empty());
}

} // namespace

void checkSaved(const Capture& capture)
{
    const TimeRange extent = capture.extent.value_or(TimeRange{});
    requireIntact(isPlausibleTime(extent.start) && isPlausibleTime(extent.end));
    checkSteps(capture.hostSteps);
    std::ranges::for_each(capture.counters, checkCounter);
    std::ranges::for_each(capture.tracks, checkSlices, &Track::slices);
    for (const Device& device : capture.devices)
        checkDevice(device, capture.tracks);
    for (const Flow& flow : capture.flows)
        requireIntact(std::max(flow.fromTrack, flow.toTrack) < capture.tracks.size());
}

void checkSaved(const Attachments& attachments)
{
    for (const auto& log : attachments.logs) {
        requireIntact(log->samples != nullptr);
        checkThinned(log->samples->losses);
        for (const RawSeries& series : log->samples->series) {
            checkThinned(series.steps);
            for (const RawStep& step : series.steps.kept)
                requireIntact(step.value > 0);
        }
    }
}

} // namespace npuscope
