#include "charts/roofline_plot.h"

#include "charts/chart_drawing.h"
#include "style/controls.h"
#include "style/text.h"
#include "style/theme.h"

#include <QLineF>
#include <QStringLiteral>
#include <QToolTip>
#include <cmath>

#include <qcustomplot.h>

namespace npuscope {

namespace {

double diameterOf(const RooflinePlot::Point& point)
{
    return 6 + 26 * std::sqrt(point.share);
}

QPointF pixelOf(const QCustomPlot& plot, const RooflinePlot::Point& point)
{
    return {plot.xAxis->coordToPixel(point.intensity), plot.yAxis->coordToPixel(point.flopsPerSecond)};
}

void makeLogarithmic(QCPAxis& axis, QCPRange range, const QString& title,
                     const std::function<QString(double)>& text)
{
    QMap<double, QString> ticks;
    const bool isNarrow = range.upper / range.lower < 300;
    for (int power = qFloor(std::log10(range.lower)); power <= qCeil(std::log10(range.upper)); ++power) {
        for (const double factor : {1, 2, 5}) {
            if (factor == 1 || isNarrow)
                ticks[factor * std::pow(10, power)] = text(factor * std::pow(10, power));
        }
    }
    axis.setScaleType(QCPAxis::stLogarithmic);
    styleAxis(axis, {range.lower, range.upper}, ticks);
    axis.setLabel(title);
    axis.setLabelFont(uiFont(11));
    axis.setLabelColor(theme().muted);
}

void addRoofLabel(QCustomPlot& plot, const QString& text, QPointF at, Qt::Alignment alignment)
{
    QCPItemText* item = addPlotText(plot, text, alignment);
    item->setPadding({6, 2, 4, 2});
    item->position->setCoords(at);
}

} // namespace

RooflinePlot::RooflinePlot() : m_plot(makePassivePlot({240, 160}))
{
    setAccessibleName(tr("Roofline"));
    setMouseTracking(true);

    setLayout(column({m_plot}));
}

void RooflinePlot::setAxes(const std::vector<Roof>& roofs, double bytesPerSecond)
{
    QCPRange across(m_points.front().intensity, m_points.front().intensity);
    QCPRange up(m_points.front().flopsPerSecond, m_points.front().flopsPerSecond);
    for (const Point& point : m_points) {
        across.expand(point.intensity);
        up.expand(point.flopsPerSecond);
    }
    for (const Roof& roof : roofs) {
        up.expand(roof.flopsPerSecond);
        if (bytesPerSecond > 0)
            across.expand(roof.flopsPerSecond / bytesPerSecond);
    }
    makeLogarithmic(
        *m_plot->xAxis, {across.lower / 3, across.upper * 2.5}, tr("FLOP per byte"),
        [](double value) { return value >= 1 ? countText(std::llround(value)) : QString::number(value); });
    // The label of the highest roof needs a share of the height, however many decades that spans.
    makeLogarithmic(
        *m_plot->yAxis, {up.lower / 1.8, up.upper * std::max(1.6, std::pow(up.upper / up.lower, 0.12))},
        QStringLiteral("TFLOPS"), [](double value) {
            return value >= 1e12 ? countText(std::llround(value / 1e12)) : QString::number(value / 1e12);
        });
}

void RooflinePlot::addRoofs(const std::vector<Roof>& roofs, double bytesPerSecond, const QString& memoryLabel)
{
    const QCPRange across = m_plot->xAxis->range();
    const auto addLine = [&](QPointF from, QPointF to) {
        QCPGraph* line = m_plot->addGraph();
        line->setData({from.x(), to.x()}, {from.y(), to.y()}, true);
        line->setPen(QPen(theme().muted, 1.4));
    };
    double highest = roofs.empty() ? m_plot->yAxis->range().upper : 0;
    for (const Roof& roof : roofs) {
        highest = std::max(highest, roof.flopsPerSecond);
        addLine({bytesPerSecond > 0 ? roof.flopsPerSecond / bytesPerSecond : across.lower, roof.flopsPerSecond},
                {across.upper, roof.flopsPerSecond});
        addRoofLabel(*m_plot, roof.label, {across.upper, roof.flopsPerSecond},
                     Qt::AlignRight | Qt::AlignBottom);
    }
    if (bytesPerSecond == 0)
        return;
    const double from = std::max(across.lower, m_plot->yAxis->range().lower / bytesPerSecond);
    addLine({from, from * bytesPerSecond}, {highest / bytesPerSecond, highest});
    // The line rises to the right, so only text below it stays clear of it.
    const double along = from * std::pow(highest / bytesPerSecond / from, 0.15);
    addRoofLabel(*m_plot, memoryLabel, {along, along * bytesPerSecond}, Qt::AlignLeft | Qt::AlignTop);
}

void RooflinePlot::setPoints(std::vector<Point> points, const std::vector<Roof>& roofs, double bytesPerSecond,
                             const QString& memoryLabel)
{
    m_points = std::move(points);
    m_plot->clearPlottables();
    m_plot->clearItems();
    m_plot->setBackground(theme().card);
    m_plot->setBufferDevicePixelRatio(devicePixelRatioF());
    if (!m_points.empty()) {
        setAxes(roofs, bytesPerSecond);
        addRoofs(roofs, bytesPerSecond, memoryLabel);
    }
    for (const Point& point : m_points) {
        QColor fill = point.colour;
        fill.setAlphaF(0.6F);
        QCPGraph* dot = m_plot->addGraph();
        dot->addData(point.intensity, point.flopsPerSecond);
        dot->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCircle, point.colour, fill, diameterOf(point)));
    }
    // The last graph is the ring.
    m_plot->addGraph();
    m_plot->replot();
}

void RooflinePlot::setCurrentRow(std::size_t row)
{
    QCPGraph* ring = m_plot->graph();
    ring->data()->clear();
    if (const auto point = std::ranges::find(m_points, row, &Point::row); point != m_points.end()) {
        ring->addData(point->intensity, point->flopsPerSecond);
        ring->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCircle, QPen(theme().text, 1.5), Qt::NoBrush,
                                              diameterOf(*point) + 6));
    }
    m_plot->replot();
}

QPoint RooflinePlot::placeOfRow(std::size_t row) const
{
    const auto point = std::ranges::find(m_points, row, &Point::row);
    return point == m_points.end() ? QPoint() : m_plot->pos() + pixelOf(*m_plot, *point).toPoint();
}

const RooflinePlot::Point* RooflinePlot::pointAt(const QPoint& place) const
{
    const auto distance = [&](const Point& point) {
        return QLineF(place - m_plot->pos(), pixelOf(*m_plot, point)).length();
    };
    const auto nearest = std::ranges::min_element(m_points, {}, distance);
    return nearest != m_points.end() && distance(*nearest) <= diameterOf(*nearest) / 2 + 4 ? &*nearest
                                                                                           : nullptr;
}

void RooflinePlot::mouseMoveEvent(QMouseEvent* event)
{
    const Point* point = pointAt(event->pos());
    setCursor(point ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(), point ? point->tip : QString(), this);
}

void RooflinePlot::mouseReleaseEvent(QMouseEvent* event)
{
    if (const Point* point = pointAt(event->pos()); point && event->button() == Qt::LeftButton) {
        QToolTip::hideText();
        emit activated(point->row);
    }
}

} // namespace npuscope
