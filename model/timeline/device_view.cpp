#include "timeline/device_view.h"

#include "base/parallel.h"
#include "base/strings.h"
#include "host/thread_roles.h"
#include "ops/names.h"

#include <map>

namespace npuscope {
namespace {

using LanePtr = std::shared_ptr<const Lane>;

struct TrackLanes {
    std::vector<LanePtr> whole;
    /// Null for a track with no frames of libraries.
    std::vector<LanePtr> withoutLibraryFrames;
    std::vector<ThreadRole> roles;
};

TrackLanes indexTracks(const Capture& capture, const Progress& progress)
{
    TrackLanes lanes{.roles = threadRolesOf(capture)};
    auto isLibraryFrame = namesWith(NameTrait::LibraryFrame, capture.strings);
    for (const Track& track : capture.tracks) {
        progress.stopIfCancelled();
        const SliceTable& slices = track.slices;
        std::vector<Row> rows = allRows(slices.size());
        lanes.whole.push_back(std::make_shared<const Lane>(slices.start, slices.duration, rows));
        const bool hasAny = std::erase_if(rows, [&](Row row) {
                                return slices.role[row] == SliceRole::Frame && isLibraryFrame(slices.name[row]);
                            }) > 0;
        lanes.withoutLibraryFrames.push_back(
            hasAny ? std::make_shared<const Lane>(slices.start, slices.duration, rows) : nullptr);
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
int precedenceOf(const DeviceView& view, std::uint32_t track)
{
    if (!view.figures)
        return 0;
    if (view.capture->tracks[track].device)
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

void addOpLanes(DeviceView& view)
{
    const OpTable& ops = view.ops();
    PerUnit<std::vector<Row>> byUnit;
    // An op with no stream goes on a lane named after its unit.
    std::map<std::pair<StringId, Unit>, std::vector<Row>> byStream;
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row) {
        byUnit[indexOf(ops.unit[row])].push_back(row);
        byStream[{ops.stream[row], ops.stream[row] == StringId::None ? ops.unit[row] : Unit::Other}].push_back(
            row);
        view.unitBusy[indexOf(ops.unit[row])].add(ops.range(row));
    }
    const auto laneOf = [&](const std::vector<Row>& rows) {
        return std::make_shared<const Lane>(ops.start, ops.duration, rows);
    };
    for (const Unit unit : {Unit::AiCore, Unit::AiVector, Unit::Mix, Unit::GpuKernel, Unit::Other, Unit::AiCpu,
                            Unit::Communication, Unit::Memory}) {
        if (!byUnit[indexOf(unit)].empty())
            view.byUnit.push_back({nameOfUnit(unit), laneOf(byUnit[indexOf(unit)])});
    }
    std::vector<NamedEntry> streams;
    streams.reserve(byStream.size());
    for (const auto& [key, rows] : byStream) {
        const std::string_view name = view.capture->strings[key.first];
        if (name.empty())
            streams.emplace_back(keyOf(key.second), LaneEntry{nameOfUnit(key.second), laneOf(rows)});
        else
            streams.emplace_back(name, LaneEntry{titleOfLane(name), laneOf(rows)});
    }
    view.byStream = sortedByName(std::move(streams));
}

void addLayerBands(DeviceView& view)
{
    if (layersOf(*view.figures).empty() || !view.figures->has(Capability::Timeline))
        return;
    view.phases = std::make_shared<const LayerBands>(*view.figures, BandKind::Phases);
    view.parts = std::make_shared<const LayerBands>(*view.figures, BandKind::Parts);
}

bool belongsTo(const DeviceView& view, std::optional<int> device)
{
    // What describes a device that ran no op is shown with all the others.
    const std::vector<Device>& devices = view.capture->devices;
    return !device || std::ranges::find(devices, *device, &Device::id) == devices.end() ||
           *device == view.figures->device->id;
}

void addTrackGroups(DeviceView& view, const TrackLanes& lanes)
{
    const std::vector<Track>& tracks = view.capture->tracks;
    for (const bool onDevice : {false, true}) {
        const std::size_t first = view.groups.size();
        for (std::uint32_t index = 0; index < tracks.size(); ++index) {
            const Track& track = tracks[index];
            if (track.slices.size() == 0 || track.device.has_value() != onDevice ||
                !belongsTo(view, track.device))
                continue;
            const Message title(onDevice ? "lanes.device-group" : "lanes.host-group",
                                titleOfLane(track.process));
            auto group =
                std::ranges::find(view.groups.begin() + first, view.groups.end(), title, &LaneGroup::title);
            if (group == view.groups.end())
                group = view.groups.insert(group, {.title = title,
                                                   .startsFolded = onDevice && !view.byUnit.empty() &&
                                                                   view.figures->device->coreRuns.empty()});
            LaneEntry& entry = group->entries.emplace_back(
                LaneEntry{titleOfTrack(track.name, lanes.roles[index]), lanes.whole[index], index});
            if (const LanePtr& shorter = lanes.withoutLibraryFrames[index])
                entry.withoutLibraryFrames =
                    std::make_shared<const LaneEntry>(LaneEntry{entry.title, shorter, index});
        }
    }
    std::vector<int> precedence(tracks.size());
    for (LaneGroup& group : view.groups) {
        for (const LaneEntry& entry : group.entries)
            precedence[*entry.track] = precedenceOf(view, *entry.track);
        std::ranges::stable_sort(group.entries, naturalLess, [&](const LaneEntry& entry) {
            return std::string_view(tracks[*entry.track].name);
        });
        std::ranges::stable_sort(group.entries, {},
                                 [&](const LaneEntry& entry) { return precedence[*entry.track]; });
    }
    std::ranges::stable_sort(view.groups, {},
                             [&](const LaneGroup& group) { return precedence[*group.entries.front().track]; });
}

void addCounterGroups(DeviceView& view)
{
    const auto add = [](LaneGroup& group, Message title, const Counter& counter) {
        if (!counter.value.empty())
            group.entries.push_back(
                {.title = std::move(title),
                 .counter = &counter,
                 .highest = std::ranges::max(counter.value),
                 .isFlat = std::ranges::min(counter.value) == std::ranges::max(counter.value)});
    };
    LaneGroup memory{.title = Message("lanes.memory"), .startsFolded = true};
    if (view.figures) {
        const DeviceMemory& curves = view.figures->device->memory;
        add(memory, Message("memory.allocated"), curves.allocated);
        add(memory, Message("memory.reserved"), curves.reserved);
        add(memory, Message("memory.process"), curves.process);
    }

    LaneGroup counters{.title = Message("lanes.counters"), .startsFolded = true};
    for (const Counter& counter : view.capture->counters) {
        if (belongsTo(view, counter.device))
            add(counters, asText(counter.unit.empty() ? counter.name : counter.name + " · " + counter.unit),
                counter);
    }
    std::ranges::stable_sort(counters.entries, naturalLess, [](const LaneEntry& entry) {
        return entry.counter->name + " " + entry.counter->unit;
    });
    // Memory is about the device, so it goes right under the ops.
    if (!memory.entries.empty())
        view.groups.insert(view.groups.begin(), std::move(memory));
    if (!counters.entries.empty())
        view.groups.push_back(std::move(counters));
}

ViewPtr buildView(const CapturePtr& capture, FiguresPtr figures, const TrackLanes& trackLanes)
{
    auto view = std::make_shared<DeviceView>();
    view->capture = capture;
    view->figures = std::move(figures);
    if (view->figures)
        runSideBySideIf(view->ops().size() > 50'000,
                        {[&] { addOpLanes(*view); }, [&] { addLayerBands(*view); }});
    addTrackGroups(*view, trackLanes);
    addCounterGroups(*view);
    return view;
}

} // namespace

TimeRange DeviceView::openingRange() const
{
    if (!figures)
        return extent();
    const TimeRange covered = figures->coveredRange().value_or(extent());
    if (!figures->perStep)
        return covered;
    // Compiling can take a thousand times as long as a step, and would leave the others a few pixels.
    const TimeRange steady = figures->window().value_or(covered);
    return steady.length() < covered.length() / 4 ? steady : covered;
}

std::optional<TimeRange> DeviceView::gapAround(Nanos time) const
{
    const std::span<const TimeRange> busy = figures->activity.busy().pieces();
    const auto next = std::ranges::upper_bound(busy, time, {}, &TimeRange::start);
    TimeRange gap = figures->coveredRange().value_or(TimeRange());
    if (next != busy.begin())
        gap.start = std::prev(next)->end;
    if (next != busy.end())
        gap.end = next->start;
    return gap.contains(time) ? std::optional(gap) : std::nullopt;
}

TimeRange DeviceView::rangeOf(EventRef event) const
{
    return event.isOp() ? ops().range(event.row) : capture->tracks[*event.track].slices.range(event.row);
}

std::string_view DeviceView::nameOf(EventRef event) const
{
    return capture->strings[event.isOp() ? ops().name[event.row] : labelOf(event)];
}

StringId DeviceView::labelOf(EventRef event) const
{
    return event.isOp() ? ops().type[event.row] : capture->tracks[*event.track].slices.name[event.row];
}

std::vector<ViewPtr> buildViews(const CapturePtr& capture, std::span<const FiguresPtr> devices,
                                const Progress& progress)
{
    const TrackLanes trackLanes = indexTracks(*capture, progress);
    if (devices.empty())
        return {buildView(capture, nullptr, trackLanes)};
    std::vector<ViewPtr> views;
    for (const FiguresPtr& figures : devices)
        views.push_back(buildView(capture, figures, trackLanes));
    return views;
}

} // namespace npuscope
