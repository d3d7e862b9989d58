#include "pages/sample_page.h"

#include "style/text.h"

namespace npuscope {

SamplePage::SamplePage() : m_table(new TableView(qt(Message("sample.table"))))
{
    auto* card = new Card(m_table->accessibleName(), widgetOf(column({m_units, {m_table, 1}}, 8)));
    // In a wide window, a row's share would be far from its name.
    auto* sheet = widgetOf(column({m_headline, m_caveat, {card, 1}}, 8));
    sheet->setMaximumWidth(900);
    setLayout(row({{sheet, 1}}));
    layout()->setContentsMargins(14, 20, 14, 12);
}

void SamplePage::setSample(const SampleAnswer& sample)
{
    m_headline->setText(qt(sample.headline));
    m_caveat->setText(qt(sample.caveat));
    m_units->setText(qt(sample.units));
    m_units->setVisible(!sample.units.empty());
    m_table->setTable(sample.table);
}

} // namespace npuscope
