#include "window/history.h"

#include "window/page_stack.h"

namespace npuscope {

History::History(const Session& session, Focus& focus, PageStack& pages)
    : QObject(&pages), m_session(session), m_focus(focus), m_pages(pages)
{
    m_settling.setSingleShot(true);
    connect(&m_settling, &QTimer::timeout, this, &History::record);
    const auto settle = [this] { m_settling.start(0); };
    for (const auto signal :
         {&Focus::viewChanged, &Focus::rangeChanged, &Focus::selectionChanged, &Focus::opFilterChanged})
        connect(&focus, signal, this, settle);
    connect(&pages, &PageStack::pageChanged, this, settle);
    connect(&session, &Session::runsChanged, this, &History::forgetClosedRuns);
}

void History::record()
{
    constexpr std::size_t mostPlaces = 100;
    const RunPtr& run = m_focus.run();
    if (!run || m_focus.wantedRun() != run || m_focus.wantedIndex() != m_focus.viewIndex())
        return;
    const Place left =
        std::exchange(m_here, {run->id, m_focus.viewIndex(), m_pages.currentKey(), m_focus.range(),
                               m_focus.showsGap(), m_focus.view(), m_focus.selection(), m_focus.opFilter()});
    if (left.run == RunId::None || (left.run == m_here.run && left.page == m_here.page))
        return;
    if (m_behind.size() == mostPlaces)
        m_behind.erase(m_behind.begin());
    m_behind.push_back(left);
    m_ahead.clear();
    emit changed();
}

void History::go(int direction)
{
    record();
    if (!canGo(direction))
        return;
    std::vector<Place>& from = direction < 0 ? m_behind : m_ahead;
    (direction < 0 ? m_ahead : m_behind).push_back(std::exchange(m_here, from.back()));
    from.pop_back();
    emit changed();
    const RunPtr run = m_session.findRun(m_here.run);
    m_focus.setRun(run, m_here.viewIndex < run->ranks.size() ? m_here.viewIndex : 0, [this, place = m_here] {
        m_pages.showPage(place.page);
        m_focus.restoreRange(place.range, place.isGap);
        if (place.view.lock() != m_focus.view())
            return;
        m_focus.select(place.selection);
        if (place.filter.ops != m_focus.opFilter().ops)
            m_focus.setOpFilter(place.filter);
    });
}

void History::forgetClosedRuns()
{
    const auto isClosed = [this](const Place& place) { return !m_session.findRun(place.run); };
    std::erase_if(m_behind, isClosed);
    std::erase_if(m_ahead, isClosed);
    if (isClosed(m_here))
        m_here = {};
    emit changed();
}

} // namespace npuscope
