#include "timeline/viewport.h"

#include <cmath>

namespace npuscope {
namespace {

constexpr Nanos narrowestView = 100;
constexpr std::size_t longestHistory = 200;

Nanos scaledBy(Nanos length, double factor)
{
    const auto limit = static_cast<double>(latestTime) / 2;
    return std::llround(std::clamp(static_cast<double>(length) * factor, -limit, limit));
}

} // namespace

void Viewport::reset(TimeRange bounds, TimeRange range)
{
    const Nanos margin = std::max(bounds.length() / 25, narrowestView);
    m_bounds = {bounds.start - margin, bounds.end + margin};
    m_history.clear();
    frame(range, 0.01);
}

void Viewport::remember()
{
    if (m_history.size() == longestHistory)
        m_history.erase(m_history.begin());
    if (m_history.empty() || m_history.back() != m_range)
        m_history.push_back(m_range);
}

void Viewport::back()
{
    while (!m_history.empty()) {
        const TimeRange earlier = m_history.back();
        m_history.pop_back();
        if (earlier != m_range) {
            m_range = earlier;
            return;
        }
    }
}

void Viewport::show(TimeRange range)
{
    const Nanos length = std::min(std::max(range.length(), narrowestView), m_bounds.length());
    const Nanos start =
        std::clamp(range.start + (range.length() - length) / 2, m_bounds.start, m_bounds.end - length);
    m_range = {start, start + length};
}

void Viewport::frame(TimeRange range, double margin)
{
    show({range.start - scaledBy(range.length(), margin), range.end + scaledBy(range.length(), margin)});
}

void Viewport::zoom(Nanos about, double factor)
{
    factor = std::max(factor, static_cast<double>(narrowestView) / static_cast<double>(m_range.length()));
    show({about - scaledBy(about - m_range.start, factor), about + scaledBy(m_range.end - about, factor)});
}

void Viewport::pan(double shareOfView)
{
    show(m_range.shifted(scaledBy(m_range.length(), shareOfView)));
}

Nanos Viewport::timeAt(double x, double width) const
{
    return m_range.start + scaledBy(m_range.length(), x / width);
}

} // namespace npuscope
