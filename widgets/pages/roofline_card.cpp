#include "pages/roofline_card.h"

#include "base/statistics.h"
#include "present/efficiency_text.h"
#include "present/model_tables.h"
#include "present/quantities.h"
#include "questions/hotspot_questions.h"
#include "style/text.h"
#include "style/theme.h"

#include <QRegularExpression>
#include <QRegularExpressionValidator>
#include <QStringLiteral>
#include <set>

namespace npuscope {

namespace {

QColor colourOfMatrixFamily(Family family)
{
    if (family == Family::Attention)
        return theme().of(Unit::Communication);
    return theme().of(family == Family::Conv ? Unit::GpuKernel : Unit::AiCore);
}

QLineEdit* makePeakField(const QString& hint)
{
    QLineEdit* field = makeField(hint, 128);
    field->setValidator(new QRegularExpressionValidator(
        QRegularExpression(QStringLiteral(R"((\d{1,6}([.,]\d{0,3})?)?)")), field));
    return field;
}

} // namespace

RooflineCard::RooflineCard(Focus& focus)
    : m_focus(focus), m_flops(makePeakField(tr("Peak TFLOPS"))), m_bytes(makePeakField(tr("Peak GB/s")))
{
    for (QLineEdit* field : {m_flops, m_bytes}) {
        m_plotCard->addControl(field);
        connect(field, &QLineEdit::editingFinished, this, &RooflineCard::applyPeaks);
    }
    m_table->setSpareColumns(
        {"flops_remark", "useful_flops", "bytes", "flops", "bytes_per_second", "count", "intensity"});
    setLayout(column({{m_plotCard, 3}, {m_tableCard, 2}}, 12));
    connect(&focus, &Focus::leavingView, this, [this] {
        m_calls.clear();
        m_table->setTable({});
        m_plot->setPoints({}, {}, 0, {});
    });
    connect(m_plot, &RooflinePlot::activated, this, &RooflineCard::openRow);
    connect(m_table, &TableView::rowActivated, this, &RooflineCard::openRow);
    connect(m_table, &TableView::rowChosen, m_plot, &RooflinePlot::setCurrentRow);
}

void RooflineCard::plot(const HotspotQuery& query)
{
    const ReadChoice& given = m_focus.run()->options.reading;
    m_flops->setText(given.peakFlops ? QString::number(static_cast<double>(*given.peakFlops) / 1e12, 'g', 9)
                                     : QString());
    m_bytes->setText(given.peakBytes ? QString::number(static_cast<double>(*given.peakBytes) / 1e9, 'g', 9)
                                     : QString());
    m_job.start([figures = m_focus.view()->figures, query](Progress&) { return askRoofline(*figures, query); });
}

void RooflineCard::applyPeaks()
{
    const auto peakIn = [](const QLineEdit* field, double unit) {
        const double peak = field->text().replace(u',', u'.').toDouble() * unit;
        return peak > 0 ? std::optional<std::int64_t>(std::llround(peak)) : std::nullopt;
    };
    RunOptions options = m_focus.run()->options;
    options.reading.peakFlops = peakIn(m_flops, 1e12);
    options.reading.peakBytes = peakIn(m_bytes, 1e9);
    if (options != m_focus.run()->options)
        emit m_focus.optionsEdited(m_focus.run()->id, options);
}

void RooflineCard::drawPoints(const DeviceFigures& figures)
{
    constexpr std::size_t mostPoints = 400;
    const ChipPeak& peak = figures.chipPeak;
    Nanos whole = 0;
    for (const AlikeCalls& calls : m_calls)
        whole += calls.efficiency.time;
    std::vector<RooflinePlot::Point> points;
    std::set<Precision> precisions;
    std::set<Family> families;
    for (std::size_t line = 0; line < std::min(mostPoints, m_calls.size()); ++line) {
        const auto& [work, ops, efficiency] = m_calls[line];
        if (work->bytes == 0 || !efficiency.flopsPerSecond())
            continue;
        const Family family =
            isMatrixFamily(figures.families[ops.front()]) ? figures.families[ops.front()] : Family::MatMul;
        precisions.insert(work->precision);
        families.insert(family);
        points.push_back(
            {line, work->flops / work->bytes, *efficiency.flopsPerSecond(), shareOf(efficiency.time, whole),
             colourOfMatrixFamily(family),
             toolTipText(qt(figures.device.text(work->name)),
                         {qt(figures.device.text(work->shapes)),
                          opsText(std::ssize(ops)) + QStringLiteral(" · ") + durationText(efficiency.time),
                          qt(summaryOf(efficiency, figures.device->vendor))})});
    }

    std::vector<RooflinePlot::Roof> roofs;
    for (const Precision precision : precisions) {
        if (peak.of(precision) > 0)
            roofs.push_back({peak.of(precision), qt(joined(" ", {titleOf(precision, figures.device->vendor),
                                                                 asFlopRate(peak.of(precision))}))});
    }
    const QString rate = qt(formatByteRate(peak.bytesPerSecond));
    m_plot->setPoints(std::move(points), roofs, peak.bytesPerSecond,
                      peak.memorySource == PeakSource::Observed ? tr("%1, the best that was observed").arg(rate)
                                                                : rate);
    std::vector<LegendEntry> legend;
    legend.reserve(families.size());
    for (const Family family : families)
        legend.push_back({qt(Message("cause." + std::string(keyOf(family)))), colourOfMatrixFamily(family)});
    m_legend->setEntries(std::move(legend));
}

void RooflineCard::showCalls(std::vector<AlikeCalls> calls)
{
    m_calls = std::move(calls);
    const DeviceFigures& figures = *m_focus.view()->figures;
    const QString why = qt(whyNoEfficiency(figures));
    drawPoints(figures);
    m_table->setTable(rooflineTable(figures.device, m_calls));
    m_tableCard->setVisible(!m_calls.empty());
    const QStringList sources = QStringList{why} + qt(describePeak(figures, *figures.device.device));
    m_source->setText(asParagraph(sources));
    m_plotCard->setMessage(m_calls.empty() ? tr("No op with a FLOP count") : QString(),
                           why.isEmpty() ? tr("Clear the filter, or choose all units and the whole capture.")
                                         : why);
}

void RooflineCard::openRow(std::size_t line)
{
    m_table->setCurrentRow(line);
    // The ops are copied, since showing one may start a new query.
    const std::vector<Row> ops = m_calls[line].ops;
    m_focus.showOps(ops);
}

} // namespace npuscope
