#include "state/focus.h"

#include "device/op_group.h"

#include <cassert>

namespace npuscope {

Focus::Focus(RunAccess access) : m_access(access), m_reader(std::move(access))
{
    connect(&m_reader, &RankReader::reading, this, &Focus::readingRank);
    connect(&m_reader, &RankReader::failed, this, [this] {
        m_coming.reset();
        emit rankRefused();
    });
}

Subject Focus::subject() const
{
    assert(m_run && m_view);
    // The view of a log has figures, from which its steps are charted.
    return {m_run, m_view->capture, m_run->ranks.empty() ? nullptr : m_view->figures};
}

void Focus::setRun(const RunPtr& run, std::size_t viewIndex, const std::function<void()>& then)
{
    m_coming = {run, viewIndex, then};
    m_reader.request(run, viewIndex, [this](const ViewPtr& view) { takeView(view); });
}

void Focus::takeView(const ViewPtr& view)
{
    const Coming coming = *std::exchange(m_coming, std::nullopt);
    const bool isOtherView = view != m_view;
    const bool isOtherRun = coming.run != m_run;
    if (isOtherView)
        emit leavingView();
    m_run = coming.run;
    m_viewIndex = coming.viewIndex;
    m_view = view;
    if (isOtherView) {
        m_selection.reset();
        m_range.reset();
        m_highlight.reset();
        m_opFilter = {};
        emit viewChanged();
    } else if (isOtherRun) {
        emit runChanged();
    }
    if (coming.then)
        coming.then();
}

void Focus::followRun(const RunPtr& run)
{
    const Coming wanted = m_coming.value_or(Coming{m_run, m_viewIndex});
    if (wanted.run && wanted.run->id == run->id && wanted.run != run)
        setRun(run, run->indexOfSameRank(*wanted.run, wanted.viewIndex), wanted.then);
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

void Focus::setOpFilter(OpFilter filter)
{
    m_opFilter = std::move(filter);
    setHighlight(m_opFilter.ops ? highlightOps(*view(), *m_opFilter.ops) : nullptr);
    emit opFilterChanged();
}

void Focus::showEvent(EventRef event, std::span<const Row> siblings)
{
    emit pageRequested("timeline");
    if (event.isOp() && !view()->ops().isTimed(event.row))
        return;
    setHighlight(siblings.empty() ? nullptr : highlightOps(*view(), siblings));
    select(event);
    emit revealRequested();
}

void Focus::showOps(std::span<const Row> ops)
{
    assert(!ops.empty());
    showEvent(EventRef::op(longestOps(view()->ops(), ops, 1).front()), ops);
}

void Focus::showRange(TimeRange range)
{
    emit pageRequested("timeline");
    select(std::nullopt);
    setRange(range);
    emit revealRequested();
}

void Focus::showOperator(const std::string& type, std::optional<Unit> unit)
{
    emit pageRequested("operators");
    emit operatorRequested(type, unit);
}

void Focus::showOperators(OperatorsTopic topic)
{
    emit pageRequested("operators");
    emit operatorsTopicRequested(topic);
}

} // namespace npuscope
