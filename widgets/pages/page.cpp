#include "pages/page.h"

#include "charts/chart.h"
#include "style/text.h"
#include "style/theme.h"

#include <QEvent>

namespace npuscope {
namespace {

/// Wrapped text would make a scroll area give every part its preferred height. With this, parts shrink
/// to their least before the page scrolls.
class PageBody : public OrMessage {
public:
    using OrMessage::OrMessage;

    bool hasHeightForWidth() const override { return false; }
};

} // namespace

Page::Page(Focus& focus) : m_focus(focus)
{
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    connect(&focus, &Focus::viewChanged, this, &Page::invalidate);
    connect(&focus, &Focus::lanesBuilt, this, &Page::refresh);
    connect(&focus, &Focus::runChanged, this, &Page::followRun);
    connect(&focus, &Focus::rangeChanged, this, [this] {
        m_rangeStale = true;
        refresh();
    });
}

void Page::setContent(QLayout* content, QWidget* attached)
{
    m_body = new PageBody(widgetOf(content));
    m_attached = attached;
    QBoxLayout* whole = column({{m_body, 2}}, 12);
    whole->setContentsMargins(14, 12, 14, 12);
    if (attached)
        whole->addWidget(attached, 1);
    setWidget(widgetOf(whole));
}

void Page::setExportedTable(const QString& name, const TableView* table)
{
    m_exportName = name;
    m_exported = table;
}

std::optional<Page::Export> Page::exported() const
{
    if (!m_exported || m_exported->table().rows.empty())
        return std::nullopt;
    return Export{m_exportName, m_exported->shownTable()};
}

void Page::explain(const QString& title, const QString& advice)
{
    if (!title.isEmpty() && m_focus.run() && m_focus.run()->isPreview())
        m_body->setMessage(tr("This page needs the trace"),
                           tr("If you cancelled reading it, open the run again."));
    else
        m_body->setMessage(title, advice);
    m_body->setVisible(title.isEmpty() || !m_attached || m_attached->isHidden());
}

bool Page::require(Capability need)
{
    const std::optional<Lack> lack = lackOf(m_focus.subject(), need);
    if (lack)
        explain(qt(lack->what), qt(lack->remedy));
    return !lack;
}

void Page::openStep(std::size_t step) const
{
    if (const Step& chosen = m_focus.view()->steps()[step]; chosen.start)
        m_focus.showRange(chosen.range());
}

void Page::invalidate()
{
    m_stale = true;
    refresh();
}

void Page::refresh()
{
    if (!isVisible() || !m_focus.run())
        return;
    if (needsLanes() && !m_focus.view()->hasLanes()) {
        m_body->setMessage(qt(Message("task.reading", m_focus.run()->name)));
        m_focus.buildLanes();
        return;
    }
    if (std::exchange(m_stale, false)) {
        m_builtDark = theme().dark;
        m_rangeStale = true;
        explain({}, {});
        rebuild();
    }
    if (std::exchange(m_rangeStale, false)) {
        for (Chart* chart : findChildren<Chart*>())
            chart->setMarkedRange(m_focus.range());
        followRange();
    }
}

void Page::showEvent(QShowEvent* event)
{
    QScrollArea::showEvent(event);
    refresh();
}

void Page::changeEvent(QEvent* event)
{
    QScrollArea::changeEvent(event);
    if ((event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) &&
        m_builtDark != theme().dark && m_body)
        invalidate();
}

} // namespace npuscope
