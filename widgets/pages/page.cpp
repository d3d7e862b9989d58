#include "pages/page.h"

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

void Page::explain(const QString& title, const QString& advice)
{
    if (!title.isEmpty() && m_focus.run() && m_focus.run()->isPreview())
        m_body->setMessage(tr("This waits for the trace"),
                           tr("If you cancelled its reading, open the run again."));
    else
        m_body->setMessage(title, advice);
    m_body->setVisible(title.isEmpty() || !m_attached || m_attached->isHidden());
}

bool Page::requireOps(bool timed)
{
    const FiguresPtr& figures = m_focus.view()->figures;
    if (const Run& run = *m_focus.run(); run.ranks.empty() && !run.attachments.empty()) {
        explain(tr("This needs a profile"), tr("Logs and monitors record no ops. Profile a few steady steps, "
                                               "open the folder, and drop this file on it."));
        return false;
    }
    if (!figures || figures->total.count == 0) {
        explain(
            tr("No op was recorded"),
            tr("Nothing ran on a device, or only the host was profiled. In PyTorch add ProfilerActivity.NPU or "
               ".CUDA; "
               "with msprof or TensorFlow on Ascend turn task tracing on. The Timeline shows what there is."));
        return false;
    }
    if (timed && figures->device->hasOnlyCollectives()) {
        explain(tr("Only this rank’s collectives are here."),
                tr("Put its whole profile into the job’s folder, and open that again. The Ranks page has its "
                   "step."));
        return false;
    }
    if (timed && !figures->span) {
        explain(
            tr("The ops have no start times"),
            tr("A spreadsheet rounds them away when it saves the table. Open the file that the profiler wrote. "
               "The Operators page has the totals."));
        return false;
    }
    return true;
}

QString Page::stepAdvice()
{
    return tr("In PyTorch give the profiler a schedule and call prof.step() after each step. In TensorFlow or "
              "MindSpore on Ascend turn training_trace on.");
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
    if (std::exchange(m_stale, false)) {
        m_builtDark = theme().dark;
        m_rangeStale = true;
        explain({}, {});
        rebuild();
    }
    if (std::exchange(m_rangeStale, false))
        followRange();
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
