#include "pages/kernel_panel.h"

#include "pages/cut_line_cover.h"
#include "pages/finding_entry.h"
#include "style/text.h"

namespace npuscope {

KernelPanel::TableCard KernelPanel::makeTableCard(const Message& title, const QString& fileStem)
{
    auto* table = new TableView(qt(title));
    auto* card = new Card(qt(title), table);
    offerExport(*card, qt(Message("kernel-test.export", title)), fileStem,
                [table] { return table->shownTable(); });
    return {table, card};
}

KernelPanel::KernelPanel(Focus& focus)
    : m_focus(focus), m_pipelines(makeTableCard(Message("kernel-test.pipelines"), "pipelines")),
      m_counters(makeTableCard(Message("kernel-test.counters"), "counters")),
      m_cores(makeTableCard(Message("kernel-test.core-times"), "cores")),
      m_diagram(new DataPathDiagram(qt(Message("kernel-test.paths")))),
      m_diagramCard(new Card(qt(Message("kernel-test.paths")), m_diagram)),
      m_advice(new CardScroller(qt(Message("kernel-test.advice")))),
      m_upper(widgetOf(row({{m_pipelines.card, 9}, {m_diagramCard, 11}})))
{
    offerExport(*m_diagramCard, qt(Message("kernel-test.export", Message("kernel-test.paths"))), "paths",
                [this] { return m_kernel.paths; });
    m_pipelines.card->setHint(qt(Message("kernel-test.pipelines-hint")));
    m_pipelines.table->setSpareColumns({"blocked_share"});
    m_counters.table->setSpareColumns({"highest", "lowest"});
    m_cores.table->setSpareColumns({"gm_to_l1", "gm_to_ub", "conflict"});
    new CutLineCover(*m_advice);
    auto* adviceCard = new Card(qt(Message("kernel-test.advice")), m_advice);
    for (Card* card : {m_pipelines.card, m_counters.card, m_cores.card, adviceCard})
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    adviceCard->setMinimumHeight(200);
    m_lower = row({{m_counters.card, 15}, {adviceCard, 10}});
    setLayout(column({{m_upper, 1}, {m_lower, 1}}));
}

void KernelPanel::setKernel(KernelAnswer kernel, const SummaryAnswer& summary)
{
    m_kernel = std::move(kernel);
    const auto fill = [](const TableCard& part, const Table& table) {
        part.table->setTable(table);
        part.card->setVisible(!table.rows.empty());
    };
    fill(m_pipelines, m_kernel.pipelines);
    fill(m_counters, m_kernel.counters);
    m_cores.card->setHint(qt(m_kernel.coreSpread));
    m_diagram->setTraffic(m_kernel.traffic);
    m_diagramCard->setHint(qt(m_kernel.scope));
    m_diagramCard->setVisible(m_diagram->hasArrows());
    // Without a diagram, the cores take its place.
    m_lower->removeWidget(m_cores.card);
    m_upper->layout()->removeWidget(m_cores.card);
    if (m_diagram->hasArrows() || m_kernel.pipelines.rows.empty())
        m_lower->insertWidget(1, m_cores.card, 15);
    else
        static_cast<QBoxLayout*>(m_upper->layout())->addWidget(m_cores.card, 9);
    fill(m_cores, m_kernel.cores);
    m_upper->setVisible(!m_kernel.pipelines.rows.empty() || m_diagram->hasArrows());
    showAdvice(summary);
}

void KernelPanel::showAdvice(const SummaryAnswer& summary)
{
    QBoxLayout* parts = column({}, 8);
    for (const Message& advice : m_kernel.advice)
        parts->addWidget(makeText(qt(advice)));
    for (const Finding* finding : summary.findingsOfKernelTest())
        parts->addWidget(new FindingEntry(m_focus, *finding, summary, FindingEntry::Place::Alone));
    for (const Message& note : summary.notes)
        parts->addWidget(makeParagraph(qt(note)));
    parts->addStretch(1);
    m_advice->setContent(widgetOf(parts));
}

} // namespace npuscope
