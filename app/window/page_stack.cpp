#include "window/page_stack.h"

#include "pages/compare_page.h"
#include "pages/memory_page.h"
#include "pages/operators_page.h"
#include "pages/overview_page.h"
#include "pages/placement_page.h"
#include "pages/ranks_page.h"
#include "pages/steps_page.h"
#include "pages/timeline_page.h"
#include "pages/utilization_page.h"
#include "present/wording.h"
#include "style/text.h"
#include "style/theme.h"

#include <QStackedWidget>
#include <QTabBar>

namespace npuscope {

QStringList PageStack::titles()
{
    return {tr("Overview"), tr("Timeline"), tr("Operators"), tr("Placement"), tr("Utilization"),
            tr("Steps"),    tr("Memory"),   tr("Ranks"),     tr("Compare")};
}

PageStack::PageStack(Focus& focus)
    : m_focus(focus), m_tabs(new QTabBar), m_device(makeCombo(tr("Rank"))), m_pages(new QStackedWidget),
      m_compare(new ComparePage(focus))
{
    m_tabs->setAccessibleName(tr("Pages"));
    m_tabs->setExpanding(false);
    m_tabs->setFont(uiFont(14, QFont::Medium));
    for (const QString& title : titles())
        m_tabs->addTab(title);
    auto* operators = new OperatorsPage(focus);
    for (Page* page : std::initializer_list<Page*>{new OverviewPage(focus), new TimelinePage(focus), operators,
                                                   new PlacementPage(focus), new UtilizationPage(focus),
                                                   new StepsPage(focus), new MemoryPage(focus),
                                                   new RanksPage(focus), m_compare})
        m_pages->addWidget(page);

    auto* tabRow = new QFrame;
    tabRow->setObjectName("tabRow");
    tabRow->setLayout(
        row({{m_tabs, 1}, m_device, makeLink(tr("Export…"), [this] { emit exportRequested(); })}));
    tabRow->layout()->setContentsMargins(8, 0, 12, 0);
    setLayout(column({tabRow, {m_pages, 1}}, 0));

    connect(m_tabs, &QTabBar::currentChanged, this, [this](int page) {
        m_pages->setCurrentIndex(page);
        listDevices();
        emit pageChanged();
    });
    connect(m_device, &QComboBox::activated, this, [this](int index) { m_focus.setRun(m_focus.run(), index); });
    connect(operators, &OperatorsPage::exportRequested, this, &PageStack::exportRequested);
    connect(&focus, &Focus::pageRequested, this, &PageStack::showPage);
    connect(&focus, &Focus::viewChanged, this, &PageStack::listDevices);
    connect(&focus, &Focus::runChanged, this, &PageStack::listDevices);
    connect(&focus.rankReader(), &RankReader::failed, this, &PageStack::listDevices);
}

PageId PageStack::currentId() const
{
    return static_cast<PageId>(m_tabs->currentIndex());
}

Page& PageStack::current() const
{
    return *static_cast<Page*>(m_pages->currentWidget());
}

void PageStack::showPage(PageId page)
{
    m_tabs->setCurrentIndex(static_cast<int>(page));
}

void PageStack::listDevices()
{
    m_device->clear();
    for (const FiguresPtr& figures : m_focus.run() ? m_focus.run()->figures() : std::vector<FiguresPtr>())
        m_device->addItem(qt(placeName(*figures->device.device)));
    m_device->setCurrentIndex(static_cast<int>(m_focus.viewIndex()));
    // The comparison chooses a rank for each side.
    m_device->setVisible(m_device->count() > 1 && currentId() != PageId::Compare);
}

} // namespace npuscope
