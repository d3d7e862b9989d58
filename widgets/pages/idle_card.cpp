#include "pages/idle_card.h"

#include "present/op_tables.h"
#include "style/text.h"

namespace npuscope {

IdleCard::IdleCard(Focus& focus) : m_focus(focus)
{
    setBody(m_table);
    addControl(m_range);
    addControl(m_tabs);
    m_table->setRowsAreLinks();
    m_table->setSpareColumns({"count", "start_ns", "cause_ns"});
    connect(m_tabs, &QTabBar::currentChanged, this, &IdleCard::list);
    connect(&focus, &Focus::leavingView, this, [this] { m_table->setTable({}); });
    connect(&focus, &Focus::idleCausesRequested, this, [this] { m_tabs->setCurrentIndex(0); });
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { m_focus.showGap(m_gaps.at(line)); });
}

void IdleCard::rebuild()
{
    const Subject subject = m_focus.subject();
    const bool hasHost = subject.capture->hasHostCalls();
    const QSignalBlocker quiet(m_tabs);
    offerTab(*m_tabs, 0, hasHost && subject.has(Capability::IdleCauses));
    m_tabs->setVisible(m_tabs->isTabEnabled(0));
    if (!m_tabs->isTabEnabled(0))
        m_tabs->setCurrentIndex(1);
    setHint(hasHost ? tr("click one to see it in the timeline")
                    : tr("host calls were not recorded; in PyTorch profile CPU activity too"));
    m_range->listSteps();
}

void IdleCard::followRange()
{
    m_range->followRange();
    list();
}

void IdleCard::list()
{
    constexpr std::size_t shownGaps = 100;
    const Subject subject = m_focus.subject();
    if (!subject.has(Capability::Timeline))
        return;
    m_range->setVisible(listsCauses());
    if (!listsCauses()) {
        setTitle(tr("Longest idle gaps"));
        m_job.start([view = m_focus.view()](Progress&) {
            const std::vector<IdleGap> gaps = longestIdleGaps(*view->figures, shownGaps);
            HostAnswer listing{idleGapTable(*view, gaps)};
            std::ranges::transform(gaps, std::back_inserter(listing.gaps), &IdleGap::range);
            return listing;
        });
        return;
    }
    setTitle(subject.figures->perStep && !m_focus.range() ? tr("Idle time in the typical step")
                                                          : tr("Idle time"));
    m_job.start([subject, request = HostRequest{m_focus.range(), {}, windowTranslator()}](Progress&) {
        return askIdleTime(subject, request);
    });
}

void IdleCard::showListing(HostAnswer listing)
{
    m_gaps = std::move(listing.gaps);
    m_table->setTable(withoutBlankColumns(listing.table));
    if (!m_gaps.empty())
        setMessage({});
    else if (listsCauses() && m_focus.range())
        setMessage(tr("The device is not idle in this range"));
    else
        setMessage(m_focus.view()->figures->perStep ? tr("The device is not idle in these steps")
                                                    : tr("The device was never idle"));
}

Page::Export IdleCard::exported() const
{
    if (listsCauses())
        return {QStringLiteral("idle"), m_table->shownTable(), {}, HotspotQuery{.range = m_focus.range()}};
    return {QStringLiteral("idle-gaps"), m_table->shownTable()};
}

} // namespace npuscope
