#include "timeline/lower_panel.h"

namespace npuscope {

LowerPanel::LowerPanel(TimelineView& timeline, const std::vector<std::pair<QString, QWidget*>>& tabs,
                       QWidget* aside)
    : m_timeline(timeline)
{
    for (const auto& [title, content] : tabs) {
        m_tabs->addTab(title);
        m_stack->addWidget(content);
    }
    setLayout(column({row({m_tabs, {aside, 1}, m_toggle}, 12), {m_stack, 1}}, 4));
    connect(m_tabs, &QTabBar::currentChanged, m_stack, &QStackedWidget::setCurrentIndex);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this] {
        if (!isOpen())
            toggle();
    });
    setOpen(false);
}

void LowerPanel::setCurrent(QWidget* tab)
{
    m_tabs->setCurrentIndex(m_stack->indexOf(tab));
}

void LowerPanel::setTitle(QWidget* tab, const QString& title)
{
    m_tabs->setTabText(m_stack->indexOf(tab), title);
}

void LowerPanel::offer()
{
    if (!m_wasClosedByUser && !isOpen())
        setOpen(true);
}

void LowerPanel::toggle()
{
    m_wasClosedByUser = isOpen();
    setOpen(!isOpen());
}

/// The splitter may have been given the sizes of a panel that was open.
void LowerPanel::showEvent(QShowEvent*)
{
    if (isOpen())
        return;
    if (height() > 3 * sizeHint().height())
        m_openHeight = height();
    setOpen(false);
}

void LowerPanel::setOpen(bool opens)
{
    auto* splitter = qobject_cast<QSplitter*>(parentWidget());
    if (splitter && !opens && isOpen())
        m_openHeight = height();
    m_stack->setVisible(opens);
    m_toggle->setText(opens ? tr("Close panel") : tr("Open panel"));
    setSizePolicy(QSizePolicy::Preferred, opens ? QSizePolicy::Preferred : QSizePolicy::Fixed);
    if (!splitter)
        return;
    const int before = height();
    const int whole = std::max(splitter->height(), 3 * m_openHeight) - splitter->handleWidth();
    const int own = opens ? m_openHeight : sizeHint().height();
    // A click opens the panel, and the lanes must not change their height under the pointer then.
    m_timeline.setCoveredHeight(opens && isVisible() ? std::max(0, own - before) : 0);
    splitter->setSizes({whole - own, own});
}

} // namespace npuscope
