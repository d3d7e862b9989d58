#include "timeline/step_strip.h"

#include "style/text.h"
#include "style/theme.h"
#include "timeline/timeline_tips.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace npuscope {
namespace {

constexpr int stripTitleWidth = 84;
constexpr double widestStepSlot = 34;

} // namespace

StepStrip::StepStrip()
{
    setAccessibleName(tr("Steps"));
    setFixedHeight(30);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
}

void StepStrip::setView(ViewPtr view)
{
    m_view = std::move(view);
    const std::vector<Step>& steps = m_view->steps();
    const StepTimes times = analyseSteps(steps);
    m_scale = 1;
    for (const std::size_t step : times.steady)
        m_scale = std::max(m_scale, steps[step].duration);
    const auto covered = static_cast<double>(times.coveredCount);
    const double others = static_cast<double>(steps.size()) - covered;
    m_edges = {0};
    for (const Step& step : steps)
        m_edges.push_back(m_edges.back() + (step.covered && others > covered ? others / covered / 2 + 0.5 : 1));
    setVisible(std::ranges::count_if(steps, [](const Step& step) { return step.start.has_value(); }) > 1);
    update();
}

void StepStrip::setVisibleRange(TimeRange range)
{
    m_visible = range;
    update();
}

QRectF StepStrip::slotOf(std::size_t step) const
{
    const double scale = std::min((width() - stripTitleWidth - 10) / m_edges.back(), widestStepSlot);
    return {stripTitleWidth + m_edges[step] * scale, 0, (m_edges[step + 1] - m_edges[step]) * scale,
            static_cast<double>(height())};
}

std::optional<std::size_t> StepStrip::stepUnder(double x) const
{
    const double scale = slotOf(0).width() / m_edges[1];
    const auto next = std::ranges::upper_bound(m_edges, (x - stripTitleWidth) / scale);
    return next == m_edges.begin() || next == m_edges.end()
               ? std::nullopt
               : std::optional<std::size_t>(next - m_edges.begin() - 1);
}

void StepStrip::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const std::vector<Step>& steps = m_view->steps();
    painter.setFont(uiFont(12));
    painter.setPen(hasFocus() ? theme().accent : theme().muted);
    painter.drawText(QRect(4, 0, stripTitleWidth, height()), Qt::AlignVCenter,
                     tr("%1 steps").arg(countText(std::ssize(steps))));
    const QColor covered = mixed(theme().card, theme().accent, 0.35);
    for (const bool inView : {false, true}) {
        for (std::size_t index = 0; index < steps.size(); ++index) {
            const Step& step = steps[index];
            // A step that only peeks in at the edge is not one of those in view.
            if (inView != (step.start && step.range().overlapWith(m_visible) * 5 >
                                             std::min(step.duration, m_visible.length())))
                continue;
            const QRectF slot = slotOf(index);
            const double tall =
                std::clamp(static_cast<double>(step.duration) / static_cast<double>(m_scale) * 0.8, 0.08, 1.0) *
                (height() - 4);
            const QColor outOfView = step.covered ? covered : theme().idle;
            painter.fillRect(QRectF(slot.left(), height() - 2 - tall,
                                    std::max(1.0, slot.width() - (slot.width() > 4 ? 1.5 : 0)), tall),
                             inView ? theme().accent : outOfView);
        }
    }
}

void StepStrip::mouseMoveEvent(QMouseEvent* event)
{
    const std::optional<std::size_t> index = stepUnder(event->position().x());
    setCursor(index ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const QString tip = index ? TimelineTips::ofStep(m_view->steps()[*index]) : QString();
    QToolTip::showText(event->globalPosition().toPoint(), tip, this);
}

void StepStrip::choose(std::optional<std::size_t> step)
{
    if (step && *step < m_view->steps().size() && m_view->steps()[*step].start)
        emit stepChosen(*step);
}

void StepStrip::mousePressEvent(QMouseEvent* event)
{
    choose(stepUnder(event->position().x()));
}

void StepStrip::keyPressEvent(QKeyEvent* event)
{
    const std::size_t current = stepAt(m_view->steps(), m_visible.start + m_visible.length() / 2).value_or(0);
    if (event->key() == Qt::Key_Left)
        choose(std::max<std::size_t>(current, 1) - 1);
    else if (event->key() == Qt::Key_Right)
        choose(current + 1);
    else
        QWidget::keyPressEvent(event);
}

} // namespace npuscope
