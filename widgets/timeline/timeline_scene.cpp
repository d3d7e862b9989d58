#include "timeline/timeline_scene.h"

namespace npuscope {

QRect TimelineScene::clipOf(const TimelineRow& row) const
{
    const int top = rulerHeight + (row.y < fixedHeight() ? 0 : fixedHeight());
    return QRect(0, topOf(row), size.width(), row.height) & QRect(0, top, size.width(), size.height() - top);
}

std::optional<QRectF> TimelineScene::boxOf(SideEvent event) const
{
    const auto place = rows.place(event.side, event.event);
    if (!place)
        return std::nullopt;
    const auto [row, level] = *place;
    const TimeRange times = rangeOf(event);
    return QRectF(xOf(times.start), topOf(*row) + TimelineRow::inset + level * row->levelHeight(),
                  std::max(1.0, xOf(times.end) - xOf(times.start)), row->levelHeight() - 1);
}

std::optional<BandsInBox> TimelineScene::bandsOf(const TimelineRow& row) const
{
    if (row.kind != TimelineRow::Kind::Phases && row.kind != TimelineRow::Kind::Layers)
        return std::nullopt;
    return BandsInBox{*sides[row.side].view,
                      row.kind == TimelineRow::Kind::Phases ? BandKind::Phases : BandKind::Parts,
                      visibleOf(row.side),
                      QRect(titleWidth(), topOf(row) + TimelineRow::inset, plotWidth(),
                            row.height - 2 * TimelineRow::inset - 1)};
}

const TimelineRow* TimelineScene::rowAt(int y) const
{
    const int inRows = y - rulerHeight + (y - rulerHeight < fixedHeight() ? 0 : scroll);
    const auto next = std::ranges::upper_bound(rows.all(), inRows, {}, &TimelineRow::y);
    return y < rulerHeight || next == rows.all().begin() || inRows >= rows.height() ? nullptr : &*(next - 1);
}

std::optional<SideEvent> TimelineScene::eventAt(QPointF point) const
{
    const TimelineRow* row = rowAt(static_cast<int>(point.y()));
    if (!row || row->kind != TimelineRow::Kind::Events || point.x() < titleWidth())
        return std::nullopt;
    const int level =
        std::clamp((static_cast<int>(point.y()) - topOf(*row) - TimelineRow::inset) / row->levelHeight(), 0,
                   row->levelCount() - 1);
    const Nanos slack = viewport.range().length() * 3 / plotWidth();
    const std::optional<Row> found =
        row->entry->lane->at(level, timeAt(point.x()) + sides[row->side].origin, slack);
    return found ? std::optional(SideEvent{row->side, {row->entry->track, *found}}) : std::nullopt;
}

const TimeMark* TimelineScene::markAt(QPointF point) const
{
    constexpr double reach = 20;
    if (point.y() >= rulerHeight || point.x() < titleWidth())
        return nullptr;
    const TimeMark* shortest = nullptr;
    for (const TimeMark& mark : marks) {
        const bool isUnder =
            point.x() > xOf(mark.range.start) - reach && point.x() < xOf(mark.range.end) + reach;
        if (isUnder && (!shortest || mark.range.length() < shortest->range.length()))
            shortest = &mark;
    }
    return shortest;
}

std::optional<TimeRange> TimelineScene::gapAt(QPointF point) const
{
    const TimelineRow* row = rowAt(static_cast<int>(point.y()));
    if (!row || point.x() < titleWidth())
        return std::nullopt;
    const bool isOfOps = row->kind == TimelineRow::Kind::Utilization ||
                         (row->kind == TimelineRow::Kind::Events && !row->entry->track);
    const TimelineSide& side = sides[row->side];
    if (!isOfOps || !side.view->figures->has(Capability::IdleTime))
        return std::nullopt;
    return side.view->gapAround(timeAt(point.x()) + side.origin);
}

std::optional<std::size_t> TimelineScene::stepAt(QPointF point) const
{
    const TimelineRow* row = rowAt(static_cast<int>(point.y()));
    if (!row || row->kind != TimelineRow::Kind::Steps || point.x() < titleWidth())
        return std::nullopt;
    return npuscope::stepAt(sides[row->side].view->steps(), timeAt(point.x()) + sides[row->side].origin);
}

} // namespace npuscope
