#include "timeline/hit_list.h"

#include "present/op_tables.h"
#include "style/text.h"

namespace npuscope {

HitList::HitList(Focus& focus) : m_focus(focus)
{
    setBody(m_table);
    connect(&focus, &Focus::highlightChanged, this, &HitList::fill);
    connect(&focus, &Focus::viewChanged, this, &HitList::fill);
    connect(m_table, &TableView::rowChosen, this,
            [this](std::size_t line) { emit eventChosen(m_hits[line].event); });
}

void HitList::showEvent(QShowEvent* event)
{
    Card::showEvent(event);
    fill();
}

void HitList::fill()
{
    constexpr std::size_t mostListed = 5000;
    m_table->setTable({});
    if (!isVisible() || !m_focus.view())
        return;
    const DeviceView& view = *m_focus.view();
    const std::span all =
        m_focus.highlight() ? std::span(m_focus.highlight()->hits) : std::span<const Highlight::Hit>();
    m_hits.resize(std::min(mostListed, all.size()));
    const auto order = [&](const Highlight::Hit& hit) {
        return std::pair(-view.rangeOf(hit.event).length(), hit.start);
    };
    std::ranges::partial_sort_copy(all, m_hits, {}, order, order);
    m_table->setTable(hitTable(view, m_hits));
    setTitle(tr("%1 found").arg(countText(std::ssize(all))));
    setHint(m_hits.size() < all.size()
                ? tr("the longest %1 · click one to go to it").arg(countText(std::ssize(m_hits)))
                : tr("longest first · click one to go to it"));
    setMessage(all.empty() ? tr("Nothing is highlighted") : QString(),
               tr("Search above, or choose “All like this” in the menu of an event."));
}

} // namespace npuscope
