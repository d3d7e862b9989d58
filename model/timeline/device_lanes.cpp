#include "timeline/device_lanes.h"

#include "base/parallel.h"
#include "base/strings.h"
#include "ops/names.h"

#include <map>

namespace npuscope {
namespace {

/// A capture, and the device whose lanes are built. `figures` is null if the capture has no device.
struct Viewed {
    const Capture& capture;
    const DeviceFigures* figures = nullptr;
};

std::vector<TrackLanes::OfTrack> indexTracks(const Capture& capture, const Progress& progress)
{
    const std::vector<ThreadRole> roles = threadRolesOf(capture);
    auto isLibraryFrame = namesWith(NameTrait::LibraryFrame, capture.strings);
    std::vector<TrackLanes::OfTrack> lanes(capture.tracks.size());
    for (std::size_t index = 0; index < lanes.size(); ++index) {
        progress.stopIfCancelled();
        const SliceTable& slices = capture.tracks[index].slices;
        std::vector<Row> rows = allRows(slices.size());
        lanes[index] = {.whole = std::make_shared<const Lane>(slices.start, slices.duration, rows),
                        .role = roles[index]};
        const bool hasAny = std::erase_if(rows, [&](Row row) {
                                return slices.role[row] == SliceRole::Frame && isLibraryFrame(slices.name[row]);
                            }) > 0;
        if (hasAny)
            lanes[index].withoutLibraryFrames =
                std::make_shared<const Lane>(slices.start, slices.duration, rows);
    }
    return lanes;
}

/// A thread with a role keeps only the number of its name.
Message titleOfTrack(std::string_view name, ThreadRole role)
{
    if (role == ThreadRole::Unknown)
        return titleOfLane(name);
    const auto first = std::ranges::find_if(name, isDigit);
    const std::string_view number(first, std::find_if_not(first, name.end(), isDigit));
    return Message("thread." + std::string(keyOf(role)), number.empty() ? name : number);
}

/// The main thread comes first, then those that launch ops.
int precedenceOf(Viewed view, std::uint32_t track)
{
    if (!view.figures)
        return 0;
    if (view.capture.tracks[track].device)
        return 3;
    const HostOutline& host = view.figures->host;
    if (host.mainThread == track)
        return 0;
    return std::ranges::count(host.threads, track) > 0 ? 1 : 2;
}

using NamedEntry = std::pair<std::string_view, LaneEntry>;

/// Sorts by the stored name, so that the order is the same in every language.
std::vector<LaneEntry> sortedByName(std::vector<NamedEntry> named)
{
    std::ranges::stable_sort(named, naturalLess, &NamedEntry::first);
    std::vector<LaneEntry> entries;
    entries.reserve(named.size());
    for (NamedEntry& each : named)
        entries.push_back(std::move(each.second));
    return entries;
}

std::shared_ptr<const Lane> laneOfOps(const OpTable& ops, std::span<const Row> rows)
{
    return std::make_shared<const Lane>(ops.start, ops.duration, rows);
}

void addUnitLanes(DeviceLanes& lanes, const OpTable& ops)
{
    PerUnit<std::vector<Row>> byUnit;
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row) {
        byUnit[indexOf(ops.unit[row])].push_back(row);
        lanes.unitBusy[indexOf(ops.unit[row])].add(ops.range(row));
    }
    for (const Unit unit : {Unit::AiCore, Unit::AiVector, Unit::Mix, Unit::GpuKernel, Unit::Other, Unit::AiCpu,
                            Unit::Communication, Unit::Memory}) {
        if (!byUnit[indexOf(unit)].empty())
            lanes.byUnit.push_back({nameOfUnit(unit), laneOfOps(ops, byUnit[indexOf(unit)])});
    }
}

void addStreamLanes(DeviceLanes& lanes, const DeviceRef& device)
{
    const OpTable& ops = device->ops;
    // An op with no stream goes on a lane named after its unit.
    std::map<std::pair<StringId, Unit>, std::vector<Row>> byStream;
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row)
        byStream[{ops.stream[row], ops.stream[row] == StringId::None ? ops.unit[row] : Unit::Other}].push_back(
            row);
    std::vector<NamedEntry> streams;
    streams.reserve(byStream.size());
    for (const auto& [key, rows] : byStream) {
        const std::string_view name = device.text(key.first);
        if (name.empty())
            streams.emplace_back(keyOf(key.second), LaneEntry{nameOfUnit(key.second), laneOfOps(ops, rows)});
        else
            streams.emplace_back(name, LaneEntry{titleOfLane(name), laneOfOps(ops, rows)});
    }
    lanes.byStream = sortedByName(std::move(streams));
}

void addLayerBands(DeviceLanes& lanes, const DeviceFigures& figures)
{
    if (layersOf(figures).empty() || !figures.has(Capability::Timeline))
        return;
    lanes.phases = std::make_shared<const LayerBands>(figures, BandKind::Phases);
    lanes.parts = std::make_shared<const LayerBands>(figures, BandKind::Parts);
}

bool belongsTo(Viewed view, std::optional<int> device)
{
    // What describes a device that ran no op is shown with all the others.
    const std::vector<Device>& devices = view.capture.devices;
    return !device || std::ranges::find(devices, *device, &Device::id) == devices.end() ||
           *device == view.figures->device->id;
}

void addTrackGroups(DeviceLanes& lanes, Viewed view, std::span<const TrackLanes::OfTrack> ofTracks)
{
    const std::vector<Track>& tracks = view.capture.tracks;
    for (const bool onDevice : {false, true}) {
        const std::size_t first = lanes.groups.size();
        for (std::uint32_t index = 0; index < tracks.size(); ++index) {
            const Track& track = tracks[index];
            if (track.slices.size() == 0 || track.device.has_value() != onDevice ||
                !belongsTo(view, track.device))
                continue;
            const Message title(onDevice ? "lanes.device-group" : "lanes.host-group",
                                titleOfLane(track.process));
            auto group =
                std::ranges::find(lanes.groups.begin() + first, lanes.groups.end(), title, &LaneGroup::title);
            if (group == lanes.groups.end())
                group = lanes.groups.insert(group, {.title = title,
                                                    .startsFolded = onDevice && !lanes.byUnit.empty() &&
                                                                    view.figures->device->coreRuns.empty()});
            LaneEntry& entry = group->entries.emplace_back(
                LaneEntry{titleOfTrack(track.name, ofTracks[index].role), ofTracks[index].whole, index});
            if (const auto& shorter = ofTracks[index].withoutLibraryFrames)
                entry.withoutLibraryFrames =
                    std::make_shared<const LaneEntry>(LaneEntry{entry.title, shorter, index});
        }
    }
    std::vector<int> precedence(tracks.size());
    for (LaneGroup& group : lanes.groups) {
        for (const LaneEntry& entry : group.entries)
            precedence[*entry.track] = precedenceOf(view, *entry.track);
        std::ranges::stable_sort(group.entries, naturalLess, [&](const LaneEntry& entry) {
            return std::string_view(tracks[*entry.track].name);
        });
        std::ranges::stable_sort(group.entries, {},
                                 [&](const LaneEntry& entry) { return precedence[*entry.track]; });
    }
    std::ranges::stable_sort(lanes.groups, {},
                             [&](const LaneGroup& group) { return precedence[*group.entries.front().track]; });
}

void addCounterGroups(DeviceLanes& lanes, Viewed view)
{
    const auto add = [](LaneGroup& group, Message title, const Counter& counter) {
        if (counter.value.empty())
            return;
        const double highest = std::ranges::max(counter.value);
        group.entries.push_back({.title = std::move(title),
                                 .counter = &counter,
                                 .highest = highest,
                                 .isFlat = std::ranges::min(counter.value) == highest});
    };
    LaneGroup memory{.title = Message("lanes.memory"), .startsFolded = true};
    if (view.figures) {
        const DeviceMemory& curves = view.figures->device->memory;
        add(memory, Message("memory.allocated"), curves.allocated);
        add(memory, Message("memory.reserved"), curves.reserved);
        add(memory, Message("memory.process"), curves.process);
    }

    LaneGroup counters{.title = Message("lanes.counters"), .startsFolded = true};
    for (const Counter& counter : view.capture.counters) {
        if (belongsTo(view, counter.device))
            add(counters, asText(counter.unit.empty() ? counter.name : counter.name + " · " + counter.unit),
                counter);
    }
    std::ranges::stable_sort(counters.entries, naturalLess, [](const LaneEntry& entry) {
        return entry.counter->name + " " + entry.counter->unit;
    });
    // Memory is about the device, so it goes right under the ops.
    if (!memory.entries.empty())
        lanes.groups.insert(lanes.groups.begin(), std::move(memory));
    if (!counters.entries.empty())
        lanes.groups.push_back(std::move(counters));
}

} // namespace

const std::vector<TrackLanes::OfTrack>& TrackLanes::of(const Capture& capture, const Progress& progress)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_tracks)
        m_tracks = indexTracks(capture, progress);
    return *m_tracks;
}

DeviceLanes buildLanes(const Capture& capture, const DeviceFigures* figures, TrackLanes& tracks,
                       const Progress& progress)
{
    DeviceLanes lanes;
    const std::vector<TrackLanes::OfTrack>& ofTracks = tracks.of(capture, progress);
    if (figures)
        runSideBySideIf(figures->device->ops.size() > 50'000,
                        {[&] { addUnitLanes(lanes, figures->device->ops); },
                         [&] { addStreamLanes(lanes, figures->device); },
                         [&] { addLayerBands(lanes, *figures); }});
    addTrackGroups(lanes, {capture, figures}, ofTracks);
    addCounterGroups(lanes, {capture, figures});
    return lanes;
}

} // namespace npuscope
