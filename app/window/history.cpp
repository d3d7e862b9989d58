#include "window/history.h"

namespace npuscope {

History::History(const Session& session, Views& views) : QObject(&views), m_session(session), m_views(views)
{
    connect(&views, &Views::changed, this, &History::record);
    connect(&session, &Session::runsChanged, this, &History::forgetClosedRuns);
}

void History::record()
{
    constexpr std::size_t mostPlaces = 100;
    const std::optional<OpenView> now = m_views.current(Views::Scope::Page);
    if (!now)
        return;
    const std::optional<OpenView> left = std::exchange(m_here, now);
    if (!left || (left->runs == now->runs && left->saved.page == now->saved.page))
        return;
    if (m_behind.size() == mostPlaces)
        m_behind.erase(m_behind.begin());
    m_behind.push_back(*left);
    m_ahead.clear();
    emit changed();
}

void History::go(int direction)
{
    record();
    if (!canGo(direction))
        return;
    std::vector<OpenView>& from = direction < 0 ? m_behind : m_ahead;
    if (m_here)
        (direction < 0 ? m_ahead : m_behind).push_back(*m_here);
    m_here = from.back();
    from.pop_back();
    emit changed();
    m_views.show(OpenView(*m_here));
}

void History::takeOverFrom(const History& other)
{
    m_behind = other.m_behind;
    m_here = other.m_here;
    m_ahead = other.m_ahead;
    emit changed();
}

void History::forgetClosedRuns()
{
    const auto isClosed = [this](const OpenView& view) {
        return std::ranges::any_of(view.runs, [this](RunId run) { return !m_session.findRun(run); });
    };
    std::erase_if(m_behind, isClosed);
    std::erase_if(m_ahead, isClosed);
    if (m_here && isClosed(*m_here))
        m_here.reset();
    emit changed();
}

} // namespace npuscope
