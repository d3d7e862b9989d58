#include "attached/sample_line.h"

#include "style/theme.h"

#include <QStringLiteral>

namespace npuscope {

SampleLinePicker::SampleLinePicker()
{
    m_line->setAccessibleName(tr("Sample line"));
    m_line->setTextFormat(Qt::RichText);
    m_line->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    m_line->setToolTip(tr("Click a number to make it the step time, or the clock"));
    setLayout(row({m_kinds, {m_line, 1}}));
    connect(m_kinds, &QComboBox::activated, this, &SampleLinePicker::showKind);
    connect(m_line, &QLabel::linkActivated, this, [this](const QString& index) {
        emit numberChosen(QString::fromStdString(m_series.at(index.toInt()).title));
    });
}

void SampleLinePicker::setLog(std::shared_ptr<const TrainingLog> log, SeriesRef source)
{
    m_log = std::move(log);
    m_source = source;
    const std::vector<LineSeries>& kinds = m_log->samples->printed.kinds;
    m_series = listSeries(m_log->samples->printed);
    setVisible(!kinds.empty());
    m_kinds->clear();
    for (const LineSeries& kind : kinds)
        m_kinds->addItem(tr("Line %1, ×%2").arg(kind.lines.front()).arg(kind.lines.size()));
    if (!kinds.empty())
        showKind(source ? static_cast<int>(source.kind - kinds.data()) : 0);
}

void SampleLinePicker::showKind(int index)
{
    m_kinds->setCurrentIndex(index);
    const LineSeries& kind = m_log->samples->printed.kinds.at(index);
    const auto escaped = [&](std::size_t from, std::size_t to) {
        return QString::fromUtf8(std::string_view(kind.sample).substr(from, to - from)).toHtmlEscaped();
    };
    // Of a long line, the part that ends soon after the chosen number.
    constexpr std::size_t mostBytes = 380;
    const std::size_t end =
        std::min(kind.sample.size(),
                 std::max<std::size_t>(mostBytes, m_source.kind == &kind ? m_source.column->from + 80 : 0));
    std::size_t shown = end > mostBytes ? kind.sample.rfind(' ', end - mostBytes) + 1 : 0;
    QString html = shown > 0 ? QStringLiteral("…") : QString();
    for (std::size_t number = 0; number < m_series.size(); ++number) {
        const SeriesColumn& column = *m_series[number].column;
        if (m_series[number].kind != &kind || column.from < shown || column.from + column.length > end)
            continue;
        const bool isSource = &column == m_source.column;
        html += escaped(shown, column.from) + QStringLiteral(R"(<a href="%1" style="color:%2;%3">%4</a>)")
                                                  .arg(QString::number(number), theme().accent.name(),
                                                       isSource ? "font-weight:700" : "text-decoration:none",
                                                       escaped(column.from, column.from + column.length));
        shown = column.from + column.length;
    }
    m_line->setText(html + (end < kind.sample.size() ? QStringLiteral("…") : escaped(shown, end)));
}

} // namespace npuscope
