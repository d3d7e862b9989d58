#include "charts/chart_drawing.h"

#include "base/statistics.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

#include <bit>
#include <cmath>

#include <qcustomplot.h>

namespace npuscope {
namespace {

void addSeries(QCustomPlot& plot, const ChartSeries& series, QCPBars*& stack)
{
    using Style = ChartSeries::Style;
    if (series.style == Style::Bars || series.style == Style::StackedBars) {
        auto* bars = new QCPBars(plot.xAxis, plot.yAxis);
        bars->setData(series.x, series.y, true);
        bars->setWidth(series.width);
        bars->setPen(Qt::NoPen);
        bars->setBrush(series.colour);
        bars->setAntialiased(false);
        bars->setAntialiasedFill(false);
        bars->setStackingGap(0);
        if (series.style == Style::StackedBars)
            bars->moveAbove(std::exchange(stack, bars));
        return;
    }
    QCPGraph* graph = plot.addGraph();
    graph->setData(series.x, series.y, true);
    // Wider pens are a hundred times slower on noisy data.
    graph->setPen(QPen(series.colour, 1));
    graph->setAntialiased(false);
    graph->setLineStyle(series.style == Style::Steps ? QCPGraph::lsStepLeft : QCPGraph::lsNone);
    if (series.style == Style::Markers)
        graph->setScatterStyle(
            QCPScatterStyle(QCPScatterStyle::ssTriangleInverted, series.colour, series.colour, 5));
}

QCPItemText* addChartText(QCustomPlot& plot, const QString& text, Qt::Alignment alignment)
{
    QCPItemText* item = addPlotText(plot, text, alignment);
    item->setClipToAxisRect(false);
    item->position->setTypeX(QCPItemPosition::ptAxisRectRatio);
    return item;
}

void addLevel(QCustomPlot& plot, const ChartLevel& level)
{
    auto* line = new QCPItemStraightLine(&plot);
    line->point1->setCoords(0, level.y);
    line->point2->setCoords(1, level.y);
    line->setPen(QPen(theme().text, 1, Qt::DashLine));
    line->setAntialiased(false);
    QCPItemText* label = addChartText(plot, level.label, Qt::AlignRight | Qt::AlignBottom);
    label->position->setCoords(1, level.y);
    label->setColor(theme().text);
    label->setPadding({3, 0, 3, 2});
    QColor backing = theme().card;
    backing.setAlpha(210);
    label->setBrush(backing);
}

void addTint(QCustomPlot& plot, ChartSpan span)
{
    auto* tint = new QCPItemRect(&plot);
    for (const auto& [corner, x, y] :
         {std::tuple(tint->topLeft, span.from, 0.0), {tint->bottomRight, span.to, 1.0}}) {
        corner->setTypeY(QCPItemPosition::ptAxisRectRatio);
        corner->setCoords(x, y);
    }
    QColor colour = theme().accent;
    tint->setPen(QPen(colour));
    colour.setAlpha(36);
    tint->setBrush(colour);
}

/// Returns at most about `count` round values in `span`, with their labels.
QMap<double, QString> axisTicks(AxisKind kind, ChartSpan span, int count, const NumberAt& numberAt = {})
{
    QMap<double, QString> ticks;
    if (kind == AxisKind::Share) {
        for (int percent = 0; percent <= 100; percent += count >= 5 ? 25 : 50)
            ticks[percent / 100.0] = qt(formatShare(percent / 100.0, 0));
        return ticks;
    }
    if (kind == AxisKind::Real) {
        // Counted in hundredths of the span's order of magnitude, to round as whole numbers do.
        const double unit = std::pow(10.0, std::floor(std::log10(span.length())) - 2);
        const double step =
            unit * static_cast<double>(roundStep(std::llround(span.length() / unit / std::max(count, 1))));
        for (int tick = static_cast<int>(std::ceil(span.from / step));
             tick <= 2 * count + 2 && tick * step <= span.to; ++tick)
            ticks[tick * step] = QString::number(tick * step, 'g', 6);
        return ticks;
    }
    const auto least = static_cast<std::int64_t>(std::ceil(span.length() / std::max(count, 1)));
    const std::int64_t step = kind == AxisKind::Bytes
                                  ? static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)))
                                  : roundStep(least);
    // Round step numbers make better ticks than round positions.
    const std::int64_t shift = numberAt ? numberAt(0).value_or(0) : 0;
    const auto first = static_cast<std::int64_t>(
                           std::ceil((span.from + static_cast<double>(shift)) / static_cast<double>(step))) *
                           step -
                       shift;
    for (std::int64_t value = first; static_cast<double>(value) <= span.to; value += step) {
        const std::optional<std::int64_t> number = numberAt ? numberAt(static_cast<int>(value)) : value;
        if (!number)
            continue;
        const auto magnitude = static_cast<Nanos>(std::max(std::abs(span.from), std::abs(span.to)));
        QString& label = ticks[static_cast<double>(value)];
        if (kind == AxisKind::Time)
            label = value == 0 ? QStringLiteral("0") : qt(formatTick(value, step, magnitude));
        else if (kind == AxisKind::Bytes)
            label = qt(formatBytes(value));
        else
            label = numberAt ? QString::number(*number) : countText(value);
    }
    return ticks;
}

} // namespace

QCustomPlot* makePassivePlot(QSize minimumSize)
{
    auto* plot = new QCustomPlot;
    plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    plot->setFocusPolicy(Qt::NoFocus);
    plot->setAutoAddPlottableToLegend(false);
    plot->setMinimumSize(minimumSize);
    plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return plot;
}

void styleAxis(QCPAxis& axis, ChartSpan span, const QMap<double, QString>& ticks)
{
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->setTicks(ticks);
    axis.setTicker(ticker);
    axis.setRange(span.from, span.to);
    axis.setBasePen(Qt::NoPen);
    axis.setTickPen(Qt::NoPen);
    axis.setSubTicks(false);
    axis.setTickLabelFont(uiFont(11));
    axis.setTickLabelColor(theme().muted);
    axis.grid()->setPen(QPen(theme().grid));
}

QCPItemText* addPlotText(QCustomPlot& plot, const QString& text, Qt::Alignment alignment)
{
    auto* item = new QCPItemText(&plot);
    item->setText(text);
    item->setFont(uiFont(11));
    item->setColor(theme().muted);
    item->setPositionAlignment(alignment);
    return item;
}

void drawChart(QCustomPlot& plot, const ChartSpec& spec, ChartSpan view, std::optional<ChartSpan> marked)
{
    constexpr int labelRoom = 64;
    plot.clearPlottables();
    plot.clearItems();
    plot.setBackground(theme().card);
    const ChartFrame frame =
        spec.frame ? spec.frame(view, std::max(16, plot.width() - labelRoom)) : ChartFrame();
    styleAxis(
        *plot.xAxis, view,
        axisTicks(spec.xKind, view, plot.width() / (spec.xKind == AxisKind::Time ? 85 : 60), spec.numberAt));
    const ChartSpan scale{frame.bottom, frame.top > 0 ? frame.top : 1};
    styleAxis(*plot.yAxis, scale, axisTicks(spec.yKind, scale, std::clamp(plot.height() / 34, 2, 6)));
    plot.xAxis->setPadding(0);
    plot.yAxis->setPadding(0);
    plot.xAxis->grid()->setVisible(false);
    plot.yAxis->grid()->setZeroLinePen(QPen(theme().border));
    plot.axisRect()->setMinimumMargins({0, frame.remark.isEmpty() ? 8 : 18, 18, 0});

    QCPBars* stack = nullptr;
    for (const ChartSeries& series : frame.series)
        addSeries(plot, series, stack);
    for (const ChartLevel& level : frame.levels)
        addLevel(plot, level);
    if (!frame.remark.isEmpty()) {
        QCPItemText* remark = addChartText(plot, frame.remark, Qt::AlignLeft | Qt::AlignBottom);
        remark->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        remark->position->setCoords(0, 0);
        remark->setPadding({0, 0, 0, 2});
    }
    if (marked)
        addTint(plot, *marked);
    plot.replot(QCustomPlot::rpQueuedRefresh);
}

void setLegendInPlot(QCustomPlot& plot, const std::vector<LegendEntry>& entries)
{
    for (const LegendEntry& entry : entries) {
        auto* swatch = new QCPBars(plot.xAxis, plot.yAxis);
        swatch->setName(entry.title);
        swatch->setPen(Qt::NoPen);
        swatch->setBrush(entry.colour);
        swatch->addToLegend();
    }
    plot.legend->setVisible(!entries.empty());
    plot.legend->setBrush(theme().card);
    plot.legend->setBorderPen(QPen(theme().border));
    plot.legend->setFont(uiFont(11));
    plot.legend->setTextColor(theme().text);
}

} // namespace npuscope
