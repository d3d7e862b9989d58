#include "timeline/device_view.h"

namespace npuscope {

const DeviceLanes& DeviceView::lanes(const Progress& progress) const
{
    if (m_hasLanes)
        return m_lanes;
    const std::scoped_lock lock(m_building);
    if (!m_hasLanes)
        m_lanes = buildLanes(*capture, figures.get(), *m_tracks, progress);
    m_hasLanes = true;
    return m_lanes;
}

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
    return event.isOp() ? ops().range(event.row) : capture->rangeOf({*event.track, event.row});
}

std::string_view DeviceView::nameOf(EventRef event) const
{
    return capture->strings[event.isOp() ? ops().name[event.row] : labelOf(event)];
}

std::vector<Argument> DeviceView::argumentsOf(EventRef event) const
{
    return capture->args.unpack(event.isOp() ? ops().args[event.row]
                                             : capture->tracks[*event.track].slices.args[event.row]);
}

StringId DeviceView::labelOf(EventRef event) const
{
    return event.isOp() ? ops().type[event.row] : capture->nameOf({*event.track, event.row});
}

std::vector<ViewPtr> viewsOf(const CapturePtr& capture, std::span<const FiguresPtr> devices)
{
    const auto tracks = std::make_shared<TrackLanes>();
    if (devices.empty())
        return {std::make_shared<const DeviceView>(capture, nullptr, tracks)};
    std::vector<ViewPtr> views;
    for (const FiguresPtr& figures : devices)
        views.push_back(std::make_shared<const DeviceView>(capture, figures, tracks));
    return views;
}

} // namespace npuscope
