#include "store/capture_builder.h"

#include "base/parallel.h"
#include "store/lost_starts.h"

namespace npuscope {
namespace {

void sortSamples(Counter& counter)
{
    const auto order =
        orderIfUnsorted(counter.time.size(), [&](Row a, Row b) { return counter.time[a] < counter.time[b]; });
    if (order.empty())
        return;
    keepRows(counter.time, order);
    keepRows(counter.value, order);
}

/// `slices` are sorted, and not empty.
TimeRange extentOf(const SliceTable& slices)
{
    TimeRange extent = slices.range(0);
    for (Row row = 1; row < slices.size(); ++row)
        extent.end = std::max(extent.end, slices.range(row).end);
    return extent;
}

/// `ofTracks` has the extent of each track that has slices.
std::optional<TimeRange> extentOf(const Capture& capture, std::span<const std::optional<TimeRange>> ofTracks)
{
    std::optional<TimeRange> extent;
    const auto add = [&](TimeRange range) { extent = extent ? extent->hull(range) : range; };
    for (const Device& device : capture.devices) {
        for (Row row = 0, timed = device.ops.timedCount(); row < timed; ++row)
            add(device.ops.range(row));
        for (const Step& step : device.steps) {
            if (step.start)
                add(step.range());
        }
    }
    for (const std::optional<TimeRange>& range : ofTracks) {
        if (range)
            add(*range);
    }
    if (!extent) {
        for (const Counter& counter : capture.counters) {
            if (!counter.time.empty())
                add({counter.time.front(), counter.time.back()});
        }
    }
    return extent;
}

} // namespace

CaptureBuilder::CaptureBuilder(std::string format, std::string path, Progress* progress)
    : m_progress(progress ? *progress : m_uncounted), m_capture(std::make_shared<Draft>())
{
    m_capture->format = std::move(format);
    m_capture->path = std::move(path);
}

Device& CaptureBuilder::device(int id, Vendor vendor)
{
    Device& device = m_devices[id];
    device.id = id;
    device.vendor = vendor;
    return device;
}

Device* CaptureBuilder::findDevice(std::optional<int> id)
{
    const auto found = id ? m_devices.find(*id) : m_devices.end();
    return found == m_devices.end() ? nullptr : &found->second;
}

StringId CaptureBuilder::streamName(std::int64_t stream)
{
    StringId& name = m_streamNames[stream];
    if (name == StringId::None)
        name = strings().intern(laneName(LaneKind::Stream, stream));
    return name;
}

void CaptureBuilder::shareHostSteps()
{
    for (auto& [id, device] : m_devices) {
        device.ops.sortByStart();
        device.steps = m_capture->hostSteps;
        coverStepsWithOps(device);
    }
}

DraftPtr CaptureBuilder::finish() &&
{
    for (auto& [id, device] : m_devices) {
        if (const std::uint64_t lost = forgetImpossibleStarts(device.ops.start); lost > 0)
            report({.kind = ProblemKind::ZeroStart, .file = m_capture->path, .count = lost});
        stopIfCancelled();
        device.ops.sortByStart();
        for (Counter* counter : {&device.memory.allocated, &device.memory.reserved, &device.memory.process})
            sortSamples(*counter);
        std::ranges::for_each(device.memory.components, sortSamples);
        if (!device.rank)
            device.rank = m_capture->rank;
        m_capture->devices.push_back(std::move(device));
    }
    std::vector<Track>& tracks = m_capture->tracks;
    std::vector<std::optional<TimeRange>> extents(tracks.size());
    const bool isMuchWork = m_capture->hasLongTrack();
    const auto sortTrack = [&](std::size_t index) {
        stopIfCancelled();
        tracks[index].slices.sort();
        if (tracks[index].slices.size() > 0)
            extents[index] = extentOf(tracks[index].slices);
    };
    forEachInParallelIf(isMuchWork, tracks.size(), sortTrack);
    forEachInParallelIf(isMuchWork, m_capture->counters.size(), [this](std::size_t index) {
        stopIfCancelled();
        sortSamples(m_capture->counters[index]);
    });
    if (std::ranges::all_of(m_capture->devices, [](const Device& device) {
            return device.ops.empty() && device.reportedSteps.empty();
        }))
        note(Message("note.no-ops"));
    m_capture->extent = extentOf(*m_capture, extents);
    return std::move(m_capture);
}

} // namespace npuscope
