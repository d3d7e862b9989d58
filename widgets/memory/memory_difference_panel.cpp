#include "memory/memory_difference_panel.h"

#include "memory/owners_card.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

MemoryDifferencePanel::MemoryDifferencePanel()
{
    for (QWidget* part : std::initializer_list<QWidget*>{m_table, m_bars})
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_bars->setDiverging();
    offerExport(*this, tr("Differences in memory…"), QStringLiteral("memory-differences"),
                [this] { return shownTable(); });
    setLayout(column({row({{m_headline, 1}, m_by}), m_remarks, {row({{m_table, 1}, {m_bars, 1}}, 24), 1}}, 4));
    connect(m_by, &QComboBox::activated, this, &MemoryDifferencePanel::ask);
}

bool MemoryDifferencePanel::setSides(const std::array<Subject, 2>& sides)
{
    clear();
    const std::vector<OwnerKind> kinds = commonOwnerKinds(sides);
    if (kinds.empty())
        return false;
    m_sides = sides;
    offerOwnerKinds(*m_by, kinds);
    if (isVisible())
        ask();
    return true;
}

void MemoryDifferencePanel::clear()
{
    m_job.cancel();
    m_sides.reset();
    m_headline->clear();
    m_remarks->hide();
    m_table->setTable({});
    m_bars->setBars({});
}

void MemoryDifferencePanel::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    ask();
}

void MemoryDifferencePanel::ask()
{
    if (m_sides)
        m_job.start([sides = *m_sides, by = chosenOwnerKind(*m_by)](Progress&) {
            return askMemoryDifference(sides, {.by = by});
        });
}

void MemoryDifferencePanel::showAnswer(const MemoryDifference& answer)
{
    constexpr std::size_t mostBars = 12;
    m_headline->setText(qt(answer.headline));
    m_remarks->setText(asParagraph(qt(answer.remarks)));
    m_remarks->setVisible(!answer.remarks.empty());
    m_table->setTable(answer.table);
    std::vector<BarList::Bar> bars;
    const Table largest = answer.table.select({"name", "delta_bytes"}).firstRows(mostBars);
    for (const std::vector<Cell>& line : largest.rows) {
        const auto delta = static_cast<double>(std::get<std::int64_t>(line[1]));
        if (delta == 0)
            break;
        BarList::Bar& bar = bars.emplace_back();
        bar.title = qt(displayText(line[0], Quantity::Text, windowTranslator()));
        bar.value = qt(numberText(line[1], Quantity::BytesChange));
        bar.pieces.push_back(
            {std::min(0.0, delta), std::max(0.0, delta), delta > 0 ? theme().worse : theme().better});
    }
    m_bars->setBars(std::move(bars));
}

} // namespace npuscope
