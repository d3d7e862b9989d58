#include "saved/saved_checks.h"

#include "ops/activity.h"
#include "saved/sections.h"
#include "store/raw_samples.h"

namespace npuscope {

namespace {

bool isPlausibleTime(Nanos time)
{
    return time >= -2 * latestTime && time <= 2 * latestTime;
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

void checkRefs(const OptionalColumn<SliceRef>& refs, std::span<const Track> tracks)
{
    for (const SliceRef ref : refs.values())
        requireIntact(!ref || (ref.track < tracks.size() && ref.row < tracks[ref.track].slices.size()));
}

void checkSlices(const SliceTable& slices, std::span<const Track> tracks)
{
    requireIntact(slices.sentBy.values().size() <= slices.size());
    checkRefs(slices.sentBy, tracks);
    requireIntact(slices.duration.size() == slices.size() && slices.name.size() == slices.size() &&
                  areRisingTimes(slices.start) && std::ranges::all_of(slices.duration, isPlausibleDuration));
}

void checkDigest(const Digest& digest, std::size_t collectives)
{
    const StepSplit split = digest.split.value_or(StepSplit());
    requireIntact(digest.opCount >= 0 && digest.typicalParts.size() == (digest.split ? allParts.size() : 0) &&
                  std::ranges::all_of(digest.typicalParts, isPlausibleDuration) &&
                  std::ranges::all_of(std::array{split.computing, split.exposed, split.free, split.overlapped,
                                                 split.transfer, split.stageWait, split.rankWait},
                                      isPlausibleDuration) &&
                  std::ranges::all_of(digest.computeCosts, isPlausibleDuration, &StepCost::time) &&
                  std::ranges::all_of(digest.idleCosts, isPlausibleDuration, &StepCost::time));
    for (const PeerWait& wait : digest.waits)
        requireIntact(wait.op < collectives + digest.leftOut.size() && wait.peer >= 0 &&
                      isPlausibleDuration(wait.time));
    for (const CollectiveSum& sum : digest.leftOut)
        requireIntact(collectives > 0 && sum.count > 0 && isPlausibleDuration(sum.duration) &&
                      isPlausibleDuration(sum.transit.value_or(0)) && sum.linkTime.value_or(0) >= 0 &&
                      sum.bytes.value_or(0) >= 0 && sum.movedBytes.value_or(0) >= 0);
}

void checkOps(const OpTable& ops, std::span<const Track> tracks)
{
    requireIntact(ops.start.size() == ops.size() && ops.name.size() == ops.size() &&
                  ops.type.size() == ops.size() && ops.unit.size() == ops.size() &&
                  std::ranges::is_sorted(ops.start) &&
                  areRisingTimes(std::span(ops.start).first(ops.timedCount())) &&
                  std::ranges::all_of(ops.duration, isPlausibleDuration));
    for (const OptionalColumn<SliceRef>* refs : {&ops.launch, &ops.runtimeCall, &ops.frameworkCall})
        checkRefs(*refs, tracks);
}

void checkKernelTest(const Device& device)
{
    const auto isCounter = [](std::optional<double> value) {
        return !value || (*value >= 0 && *value <= largestCoreCounter);
    };
    for (const CoreRun& run : device.coreRuns) {
        requireIntact(run.op < device.ops.size() && isPlausibleDuration(run.time) &&
                      std::ranges::all_of(run.ratios, isCounter));
        for (const std::optional<Nanos> time : run.pipeTimes)
            requireIntact(isPlausibleDuration(time.value_or(0)));
        for (const PathTraffic& traffic : run.traffic)
            requireIntact(isCounter(traffic.rate) && isCounter(traffic.bytes) && isCounter(traffic.usage));
    }
    for (const KernelLaunch& launch : device.kernelLaunches)
        requireIntact(launch.op < device.ops.size());
    requireIntact(std::ranges::is_sorted(device.coreRuns, {}, &CoreRun::op) &&
                  std::ranges::is_sorted(device.kernelLaunches, {}, &KernelLaunch::op));
}

void checkDevice(const Device& device, std::span<const Track> tracks)
{
    const OpTable& ops = device.ops;
    checkOps(ops, tracks);
    if (device.averagesBesideOps)
        checkOps(*device.averagesBesideOps, tracks);
    for (const Collective& collective : device.collectives)
        requireIntact(collective.op < ops.size() && isPlausibleDuration(collective.transit.value_or(0)) &&
                      isPlausibleDuration(collective.linkTime.value_or(0)));
    requireIntact(std::ranges::is_sorted(device.collectives, {}, &Collective::op));
    checkKernelTest(device);
    for (const Link& link : device.links)
        requireIntact(link.source >= 0 && link.target >= 0 && isPlausibleDuration(link.time) &&
                      isPlausibleDuration(link.bytes));
    requireIntact(device.reportedSteps.empty() || device.reportedSteps.size() == device.steps.size());
    for (const ReportedStep& step : device.reportedSteps)
        requireIntact(std::ranges::all_of(
            std::array{step.computing, step.exposed, step.overlapped, step.free, step.receiving},
            isPlausibleDuration));
    for (const Counter* curve : {&device.memory.allocated, &device.memory.reserved, &device.memory.process})
        checkCounter(*curve);
    std::ranges::for_each(device.memory.components, checkCounter);
    checkSteps(device.steps);
    if (device.digest)
        checkDigest(*device.digest, device.collectives.size());
    requireIntact(device.stage.value_or(0) >= 0 && device.stage.value_or(0) < 1'000'000);
    const auto isAmount = [](double amount) { return amount >= 0 && amount <= mostWork; };
    for (const Work& work : device.works)
        requireIntact(isAmount(work.flops) && isAmount(work.usefulFlops) && isAmount(work.bytes));
    if (ops.work.recorded()) {
        for (Row row = 0; row < ops.size(); ++row)
            requireIntact(ops.work[row] <= device.works.size() && ops.workOfOthers[row] >= 0 &&
                          ops.workOfOthers[row] <= 1);
    }
}

template <class Sample>
void checkThinned(const Thinned<Sample>& samples)
{
    requireIntact(samples.count >= samples.kept.size() && (samples.count == 0) == samples.kept.empty());
}

void checkSnapshot(const MemorySnapshot& snapshot)
{
    constexpr std::int64_t mostBytes = std::int64_t{1} << 61;
    std::int64_t allBytes = 0;
    const auto checkBytes = [&](std::int64_t bytes) {
        requireIntact(bytes >= 0 && bytes < 2 * mostBytes - allBytes);
        allBytes += bytes;
    };
    requireIntact(!snapshot.devices.empty());
    for (const SnapshotStack& stack : snapshot.stacks)
        requireIntact(std::ranges::all_of(stack.frames,
                                          [&](std::uint32_t frame) { return frame < snapshot.frames.size(); }));
    for (const SnapshotDevice& device : snapshot.devices) {
        for (const Counter* curve : {&device.requested, &device.reserved}) {
            checkCounter(*curve);
            requireIntact(!curve->time.empty() && curve->time.front() == 0 &&
                          curve->time.back() <= device.eventCount);
            requireIntact(std::ranges::all_of(curve->value,
                                              [](double bytes) { return bytes >= 0 && bytes <= mostBytes; }));
        }
        for (const SnapshotBlock& block : device.blocks) {
            requireIntact(block.stack < snapshot.stacks.size() && block.from <= device.eventCount);
            checkBytes(block.bytes);
        }
        for (const std::int64_t bytes : {device.reservedBytes, device.freeSegmentBytes, device.fragmentedBytes})
            checkBytes(bytes);
        requireIntact(!device.shortage || device.shortage->stack < snapshot.stacks.size());
    }
}

/// A view has a margin around what was recorded, so it may start before zero.
void checkShownRange(TimeRange range)
{
    requireIntact(-latestTime < range.start && range.start <= range.end && range.end < latestTime);
}

} // namespace

void checkSaved(const Capture& capture)
{
    const TimeRange extent = capture.extent.value_or(TimeRange{});
    requireIntact(isPlausibleTime(extent.start) && isPlausibleTime(extent.end));
    checkSteps(capture.hostSteps);
    std::ranges::for_each(capture.counters, checkCounter);
    for (const Track& track : capture.tracks)
        checkSlices(track.slices, capture.tracks);
    for (const Device& device : capture.devices)
        checkDevice(device, capture.tracks);
    for (const Flow& flow : capture.flows)
        requireIntact(std::max(flow.fromTrack, flow.toTrack) < capture.tracks.size());
}

void checkSaved(const RunExtras& extras)
{
    if (extras.timeline)
        checkSaved(*extras.timeline);
    for (const auto& snapshot : extras.attachments.snapshots)
        checkSnapshot(*snapshot);
    for (const auto& log : extras.attachments.logs) {
        requireIntact(log->samples != nullptr);
        checkThinned(log->samples->losses);
        requireIntact(log->samples->series.size() <= UINT8_MAX &&
                      (!log->failure || !log->failure->lines.empty()));
        for (const auto& [name, series] : log->samples->series) {
            checkThinned(series.steps);
            for (const RawStep& step : series.steps.kept)
                requireIntact(step.value > 0);
        }
    }
}

void checkSaved(const KeptTimeline& timeline)
{
    checkShownRange(timeline.extent);
    checkShownRange(timeline.visible.value_or(TimeRange()));
    for (const TimeMark& mark : timeline.marks)
        checkShownRange(mark.range);
}

void checkSaved(const SavedView& view, std::size_t runCount)
{
    requireIntact(view.shown.run < runCount);
    checkShownRange(view.range.value_or(TimeRange()));
    if (const auto& filter = view.events.filter)
        requireIntact(std::ranges::max(*filter) < view.events.opCount);
    if (!view.comparison)
        return;
    checkSaved(view.comparison->timeline);
    for (const SavedSide* side : {&view.comparison->base, &view.comparison->other}) {
        requireIntact(side->place.run < runCount);
        if (side->window)
            checkShownRange(side->window->range);
    }
}

} // namespace npuscope
