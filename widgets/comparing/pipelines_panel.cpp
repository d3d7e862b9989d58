#include "comparing/pipelines_panel.h"

#include "present/comparison_tables.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

PipelinesPanel::PipelinesPanel()
{
    for (QWidget* part : std::initializer_list<QWidget*>{m_table, m_bars})
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setSpareColumns({"base_busy", "new_busy"});
    setLayout(column({m_title, {row({{m_table, 1}, {m_bars, 1}}, 24), 1}}, 4));
}

void PipelinesPanel::setRow(const QString& title, const OpDifference& row)
{
    m_title->setText(tr("%1, mean per call. The pipelines run in parallel.").arg(title));
    const Table table = pipelineTable(row);
    const bool hasTimes = row.base.pipelines.ofCall && row.other.pipelines.ofCall;
    const std::size_t ofBase = table.columnIndex(hasTimes ? "base_ns" : "base_busy");
    std::vector<BarList::Bar> bars;
    for (const std::vector<Cell>& line : table.rows) {
        for (const std::size_t side : {0, 1}) {
            const Cell& cell = line[ofBase + side];
            BarList::Bar& bar = bars.emplace_back();
            if (side == 0)
                bar.title = qt(displayText(line.front(), Quantity::Text, windowTranslator()));
            bar.value = qt(numberText(cell, table.columns[ofBase].quantity));
            if (cell == Cell())
                continue;
            const double length =
                hasTimes ? static_cast<double>(std::get<std::int64_t>(cell)) : std::get<double>(cell);
            bar.pieces.push_back({0, length, side == 0 ? theme().base : theme().other});
        }
    }
    m_bars->setBars(std::move(bars));
    m_table->setTable(withoutBlankColumns(table));
}

} // namespace npuscope
