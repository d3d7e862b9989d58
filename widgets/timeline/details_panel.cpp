#include "timeline/details_panel.h"

#include "analysis/statistics.h"
#include "style/text.h"
#include "tables/table_view.h"
#include "timeline/event_sheets.h"

#include <QStackedWidget>

namespace npuscope {

DetailsPanel::DetailsPanel(Focus& focus)
    : m_focus(focus), m_facts(new Sheet(tr("Facts"))), m_launch(new Sheet(tr("Launch"))),
      m_recorded(new Sheet(tr("As recorded"))), m_table(new TableView(tr("Range statistics"))),
      m_stack(new QStackedWidget), m_card(new Card({}, m_stack))
{
    m_stack->addWidget(widgetOf(row({{m_facts, 1}, {m_launch, 1}, {m_recorded, 1}}, 20)));
    m_stack->addWidget(m_table);
    setLayout(column({m_card}));
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { m_focus.showEvent(m_longest[line]); });
}

void DetailsPanel::refresh()
{
    if (const std::optional<EventRef> event = m_focus.selection()) {
        m_job.cancel();
        describe(*event);
    } else if (const std::optional<TimeRange> range = m_focus.range()) {
        m_job.start([view = m_focus.view(), within = *range](const std::stop_token&) {
            return measureRange(*view, within);
        });
    } else {
        m_job.cancel();
    }
    setVisible(m_wanted && (m_focus.selection() || m_focus.range()));
}

void DetailsPanel::toggle()
{
    m_wanted = !m_wanted;
    refresh();
}

std::optional<Table> DetailsPanel::table() const
{
    return m_focus.range() && !m_focus.selection() ? std::optional(m_table->shownTable()) : std::nullopt;
}

void DetailsPanel::describe(EventRef event)
{
    const DeviceView& view = *m_focus.view();
    for (Sheet* sheet : {m_facts, m_launch, m_recorded})
        sheet->begin();
    EventSheets::addFacts(*m_facts, view, event);
    EventSheets::addLaunch(*m_launch, view, event, true,
                           [this](EventRef target) { m_focus.showEvent(target); });
    if (event.isOp())
        EventSheets::addPipes(*m_recorded, view.ops().pipes[event.row], view.ops().unit[event.row]);
    EventSheets::addArguments(*m_recorded, view, event);
    for (Sheet* sheet : {m_facts, m_launch, m_recorded})
        sheet->end();
    m_card->setTitle(withoutBoilerplate(qt(view.capture->strings[view.labelOf(event)])).left(110));
    m_card->setHint(tr(", and . step along the lane · [ and ] follow the launch"));
    m_card->setMessage({});
    m_stack->setCurrentIndex(0);
}

void DetailsPanel::showStatistics(RangeStatistics statistics)
{
    const TimeRange range = m_focus.range().value_or(TimeRange{});
    m_longest = std::move(statistics.longest);
    m_table->setTable(std::move(statistics.table));
    m_stack->setCurrentIndex(1);
    m_card->setTitle(tr("Range of %1").arg(qt(formatExactDuration(range.length()))));
    m_card->setHint(m_focus.view()->byUnit.empty()
                        ? tr("Host calls, clipped to the range; nested calls each count in full")
                        : tr("%1, clipped to the range · summed %2 · elapsed with an op running %3 (%4)")
                              .arg(opsText(statistics.summed.count), durationText(statistics.summed.time),
                                   durationText(statistics.busy),
                                   qt(formatShare(shareOf(statistics.busy, range.length()), 0))));
    m_card->setMessage(m_longest.empty() ? tr("No op was recorded in this range") : QString());
}

} // namespace npuscope
