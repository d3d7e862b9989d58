#include "charts/chart.h"

#include "charts/chart_drawing.h"
#include "charts/legend.h"
#include "style/controls.h"

#include <qcustomplot.h>

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QRubberBand>
#include <QSaveFile>
#include <QTemporaryDir>
#include <QToolTip>

namespace npuscope {

Chart::Chart(const QString& name)
    : m_plot(makePassivePlot({160, 80})), m_legend(new Legend),
      m_band(new QRubberBand(QRubberBand::Rectangle, this))
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);

    m_band->hide();
    setLayout(column({{m_plot, 1}, m_legend}, 4));
}

void Chart::setSpec(ChartSpec spec)
{
    m_spec = std::move(spec);
    m_legend->setEntries(m_spec.legendIsElsewhere ? std::vector<LegendEntry>() : m_spec.legend);
    layout()->activate();
    setView(m_spec.opening.value_or(m_spec.bounds));
}

void Chart::setMarkedRange(std::optional<TimeRange> range)
{
    if (std::exchange(m_marked, range) != range && m_spec.spanOf)
        redraw();
}

void Chart::setView(ChartSpan view)
{
    const double length =
        std::max(std::min(std::max(view.length(), m_spec.narrowest), m_spec.bounds.length()), 1e-9);
    const double from =
        std::max(m_spec.bounds.from, std::min((view.from + view.to - length) / 2, m_spec.bounds.to - length));
    m_view = {from, from + length};
    redraw();
}

void Chart::redraw()
{
    m_plot->setBufferDevicePixelRatio(devicePixelRatioF());
    drawChart(*m_plot, m_spec, m_view, m_marked && m_spec.spanOf ? m_spec.spanOf(*m_marked) : std::nullopt);
}

QPoint Chart::pointAt(double x) const
{
    return m_plot->pos() + QPoint(qRound(m_plot->xAxis->coordToPixel(x)), m_plot->axisRect()->center().y());
}

double Chart::xAt(const QPointF& point) const
{
    return std::clamp(m_plot->xAxis->pixelToCoord(point.x() - m_plot->x()), m_view.from, m_view.to);
}

double Chart::perPixel() const
{
    return m_view.length() / std::max(1, m_plot->axisRect()->width());
}

void Chart::zoom(double about, double factor)
{
    setView({about - (about - m_view.from) * factor, about + (m_view.to - about) * factor});
}

bool Chart::event(QEvent* event)
{
    const bool handled = QWidget::event(event);
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show)
        redraw();
    return handled;
}

void Chart::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        m_pressedAt = event->pos();
}

void Chart::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_pressedAt) {
        const bool inside = m_spec.hover && m_plot->axisRect()->rect().contains(event->pos() - m_plot->pos());
        const QString tip = inside ? m_spec.hover(xAt(event->position()), perPixel()) : QString();
        setCursor(!tip.isEmpty() && m_spec.click ? Qt::PointingHandCursor : Qt::ArrowCursor);
        QToolTip::showText(event->globalPosition().toPoint(), tip, this);
    } else if (event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
        const double shift = (std::exchange(m_pressedAt, event->pos())->x() - event->pos().x()) * perPixel();
        setView({m_view.from + shift, m_view.to + shift});
    } else if (std::abs(event->pos().x() - m_pressedAt->x()) > 4) {
        const QRect plot = m_plot->axisRect()->rect().translated(m_plot->pos());
        m_band->setGeometry(
            QRect(QPoint(m_pressedAt->x(), plot.top()), QPoint(event->pos().x(), plot.bottom())).normalized() &
            plot);
        m_band->show();
        m_band->raise();
    }
}

void Chart::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<QPoint> pressedAt = std::exchange(m_pressedAt, std::nullopt);
    if (!pressedAt)
        return;
    const double first = xAt(*pressedAt);
    const double second = xAt(event->position());
    if (m_band->isVisible()) {
        m_band->hide();
        setView({std::min(first, second), std::max(first, second)});
    } else if (const auto click = m_spec.click; click && event->modifiers() == Qt::NoModifier) {
        QToolTip::hideText();
        click(second, perPixel());
    }
}

void Chart::wheelEvent(QWheelEvent* event)
{
    // A plain wheel scrolls the page.
    if (event->modifiers().testFlag(Qt::ControlModifier))
        zoom(xAt(event->position()), std::pow(0.75, event->angleDelta().y() / 120.0));
    else
        event->ignore();
}

void Chart::keyPressEvent(QKeyEvent* event)
{
    const double middle = (m_view.from + m_view.to) / 2;
    const double stride = m_view.length() / 5;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
    case Qt::Key_W: zoom(middle, 0.6); break;
    case Qt::Key_Minus:
    case Qt::Key_S: zoom(middle, 1 / 0.6); break;
    case Qt::Key_Left:
    case Qt::Key_A: setView({m_view.from - stride, m_view.to - stride}); break;
    case Qt::Key_Right:
    case Qt::Key_D: setView({m_view.from + stride, m_view.to + stride}); break;
    case Qt::Key_0: setView(m_spec.bounds); break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        if (const auto click = m_spec.click)
            click(middle, perPixel());
        break;
    default: QWidget::keyPressEvent(event);
    }
}

void Chart::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Zoom out"), this, [this] { setView(m_spec.bounds); })
        ->setEnabled(m_view != m_spec.bounds);
    menu->addAction(tr("Save as PNG…"), this, [this] { askToSave(QStringLiteral("png")); });
    menu->addAction(tr("Save as PDF…"), this, [this] { askToSave(QStringLiteral("pdf")); });
    menu->popup(event->globalPos());
}

void Chart::askToSave(const QString& suffix)
{
    auto* dialog = new QFileDialog(this, tr("Save chart"), accessibleName() + u'.' + suffix,
                                   QStringLiteral("%1 (*.%2)").arg(suffix.toUpper(), suffix));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    connect(dialog, &QFileDialog::fileSelected, this, [this, suffix](QString path) {
        // Under any other name, the picture could replace a profile.
        if (!path.endsWith(u".png", Qt::CaseInsensitive) && !path.endsWith(u".pdf", Qt::CaseInsensitive))
            path += u'.' + suffix;
        if (const QString error = save(path); !error.isEmpty()) {
            auto* box = new QMessageBox(QMessageBox::Warning, tr("Save chart"), error, QMessageBox::Ok, this);
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
        }
    });
    dialog->open();
}

QString Chart::save(const QString& path)
{
    QCustomPlot copy;
    copy.setAutoAddPlottableToLegend(false);
    copy.resize(m_plot->size().expandedTo({900, 400}));
    drawChart(copy, m_spec, m_view, std::nullopt);
    setLegendInPlot(copy, m_spec.legend);

    // QCustomPlot writes in place and does not say when a PDF fails.
    const QTemporaryDir scratch;
    QFile drawn(scratch.filePath(QStringLiteral("chart")));
    if (path.endsWith(u".pdf", Qt::CaseInsensitive))
        copy.savePdf(drawn.fileName(), copy.width(), copy.height(), QCP::epNoCosmetic,
                     QStringLiteral("npuscope"), accessibleName());
    else
        copy.savePng(drawn.fileName(), copy.width(), copy.height(), 2);
    QSaveFile file(path);
    if (drawn.open(QIODevice::ReadOnly) && file.open(QIODevice::WriteOnly) && file.write(drawn.readAll()) > 0 &&
        file.commit())
        return {};
    return tr("%1 cannot be written (%2). Choose another place.")
        .arg(path, drawn.isOpen() ? file.errorString() : drawn.errorString());
}

} // namespace npuscope
