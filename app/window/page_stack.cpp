#include "window/page_stack.h"

#include "present/wording.h"
#include "style/text.h"
#include "style/theme.h"

#include <QPainter>

namespace npuscope {

namespace {

/// A style sheet gives all tabs one colour, so those whose data is true are dimmed with a veil.
class DimmingTabBar : public QTabBar {
protected:
    void paintEvent(QPaintEvent* event) override
    {
        QTabBar::paintEvent(event);
        QPainter painter(this);
        painter.setOpacity(0.5);
        for (int tab = 0; tab < count(); ++tab) {
            if (tab != currentIndex() && tabData(tab).toBool())
                painter.fillRect(tabRect(tab).adjusted(0, 0, 0, -2), theme().card);
        }
    }
};

int tabOfPage(const std::string& key)
{
    return static_cast<int>(std::ranges::find(allPages(), key, &PageEntry::key) - allPages().begin());
}

} // namespace

QString PageStack::titleOf(const PageEntry& page)
{
    return qt(Message(std::string("page.") + page.key));
}

PageStack::PageStack(Focus& focus) : m_focus(focus), m_tabs(new DimmingTabBar)
{
    m_tabs->setAccessibleName(tr("Pages"));
    m_tabs->setExpanding(false);
    m_tabs->setFont(uiFont(14, QFont::Medium));
    for (const PageEntry* entry : allPages())
        m_tabs->addTab(titleOf(*entry));
    m_pagesByTab.resize(allPages().size());
    m_pages->setCurrentWidget(&pageAt(0));

    auto* tabRow = new QFrame;
    tabRow->setObjectName("tabRow");
    m_topBar = row({{m_tabs, 1}, m_device}, 8);
    m_topBar->setContentsMargins(14, 0, 14, 0);
    tabRow->setLayout(m_topBar);
    QLabel* preview = makeParagraph(qt(Message("caveat.preview")));
    preview->setContentsMargins(16, 8, 16, 0);
    preview->hide();
    for (const auto signal : {&Focus::viewChanged, &Focus::runChanged})
        connect(&focus, signal, this,
                [this, preview] { preview->setVisible(m_focus.run() && m_focus.run()->isPreview()); });
    setLayout(column({tabRow, preview, {m_pages, 1}}, 0));

    connect(m_tabs, &QTabBar::currentChanged, this, [this](int tab) {
        m_focus.leaveGap();
        m_pages->setCurrentWidget(&pageAt(tab));
        listDevices();
        emit pageChanged();
    });
    connect(m_device, &QComboBox::activated, this, [this](int index) { m_focus.setRun(m_focus.run(), index); });

    connect(&focus, &Focus::pageRequested, this, &PageStack::showPage);
    connect(&focus, &Focus::viewChanged, this, &PageStack::listDevices);
    connect(&focus, &Focus::runChanged, this, &PageStack::listDevices);
    connect(&focus, &Focus::viewChanged, this, &PageStack::dimEmptyPages);
    connect(&focus, &Focus::runChanged, this, &PageStack::dimEmptyPages);
    connect(&focus, &Focus::lanesBuilt, this, &PageStack::dimEmptyPages);
    connect(&focus, &Focus::rankRefused, this, &PageStack::listDevices);
}

void PageStack::addToTopBar(QLayout* leading, QWidget* trailing)
{
    m_topBar->insertLayout(0, leading);
    m_topBar->addWidget(trailing);
}

std::string PageStack::currentKey() const
{
    return allPages()[m_tabs->currentIndex()]->key;
}

void PageStack::showPage(const std::string& key)
{
    m_tabs->setCurrentIndex(tabOfPage(key));
}

ComparePage& PageStack::comparePage()
{
    pageAt(tabOfPage("compare"));
    return *m_compare;
}

Page& PageStack::pageAt(int tab)
{
    Page*& page = m_pagesByTab[tab];
    if (!page) {
        page = allPages()[tab]->make(m_focus);
        m_pages->addWidget(page);
        if (auto* compare = qobject_cast<ComparePage*>(page))
            m_compare = compare;
        emit pageMade(*page);
    }
    return *page;
}

void PageStack::listDevices()
{
    m_device->clear();
    QStringList names;
    if (const RunPtr& run = m_focus.run()) {
        for (const RankPtr& rank : run->ranks)
            names += qt(placeOf(rank->device));
    }
    // Fitting the width to the contents measures each name.
    constexpr qsizetype mostToMeasure = 100;
    const bool areMany = names.size() > mostToMeasure;
    m_device->setMinimumContentsLength(areMany ? static_cast<int>(names.back().size()) : 0);
    m_device->setSizeAdjustPolicy(areMany ? QComboBox::AdjustToMinimumContentsLengthWithIcon
                                          : QComboBox::AdjustToContents);
    m_device->addItems(names);
    m_device->setCurrentIndex(static_cast<int>(m_focus.viewIndex()));
    // The comparison chooses a rank for each side.
    m_device->setVisible(m_device->count() > 1 && !isComparing());
}

void PageStack::dimEmptyPages()
{
    // Whether the Model page has content shows once the layers are inferred, with the lanes.
    const bool isKnown = m_focus.run() && m_focus.view()->hasLanes();
    for (int tab = 0; const PageEntry* entry : allPages())
        m_tabs->setTabData(tab++,
                           isKnown && entry->hasContent && !entry->hasContent(*m_focus.run(), *m_focus.view()));
    m_tabs->update();
}

} // namespace npuscope
