#include "state/focus.h"

namespace npuscope {

std::vector<FiguresPtr> OpenRun::figures() const
{
    std::vector<FiguresPtr> all;
    for (const ViewPtr& view : views) {
        if (view->figures)
            all.push_back(view->figures);
    }
    return all;
}

void Focus::setRun(RunPtr run, std::size_t viewIndex)
{
    if (run == m_run && viewIndex == m_viewIndex)
        return;
    emit leavingView();
    m_run = std::move(run);
    m_viewIndex = viewIndex;
    m_selection.reset();
    m_range.reset();
    m_highlight.reset();
    emit viewChanged();
}

void Focus::select(std::optional<EventRef> event)
{
    if (std::exchange(m_selection, event) != event)
        emit selectionChanged();
}

void Focus::setRange(std::optional<TimeRange> range)
{
    if (std::exchange(m_range, range) != range)
        emit rangeChanged();
}

void Focus::setHighlight(HighlightPtr highlight)
{
    m_highlight = std::move(highlight);
    emit highlightChanged();
}

void Focus::showEvent(EventRef event, std::span<const Row> siblings)
{
    emit pageRequested(PageId::Timeline);
    if (event.isOp() && !view()->ops().isTimed(event.row))
        return;
    setHighlight(siblings.empty() ? nullptr : highlightOps(*view(), siblings));
    select(event);
    emit revealRequested();
}

void Focus::showRange(TimeRange range)
{
    emit pageRequested(PageId::Timeline);
    select(std::nullopt);
    setRange(range);
    emit revealRequested();
}

void Focus::showOperator(const std::string& type, std::optional<Unit> unit)
{
    emit pageRequested(PageId::Operators);
    emit operatorRequested(type, unit);
}

} // namespace npuscope
