#include "timeline/details_panel.h"

#include "base/statistics.h"
#include "present/model_tables.h"
#include "present/op_tables.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "questions/lacks.h"
#include "style/text.h"
#include "timeline/event_sheets.h"

namespace npuscope {

DetailsPanel::DetailsPanel(Focus& focus) : m_focus(focus)
{
    addControl(m_subject);
    connect(m_subject, &QComboBox::activated, this, &DetailsPanel::refresh);
    m_stack->addWidget(widgetOf(row({{m_facts, 5}, {m_launch, 4}, {m_recorded, 4}}, 20)));
    m_stack->addWidget(m_table);
    m_stack->addWidget(widgetOf(row({{m_gapFacts, 2}, {m_gapCauses, 3}}, 20)));
    m_gapCauses->setSpareColumns({"share", "budget_line"});
    setBody(m_stack);
    // Measuring waits until the view has come to rest, so that it costs no frames.
    m_settling.setSingleShot(true);
    m_settling.setInterval(150);
    connect(&m_settling, &QTimer::timeout, this, [this] {
        if (!m_focus.selection() && !m_focus.range())
            refresh();
    });
    connect(&focus, &Focus::leavingView, this, [this] {
        m_settling.stop();
        m_table->setTable({});
        m_foreignView.reset();
    });
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { m_focus.showEvent(m_longest[line]); });
}

void DetailsPanel::setVisibleRange(TimeRange range)
{
    m_visible = range;
    m_settling.start();
}

bool DetailsPanel::explainsGap() const
{
    return m_focus.showsGap() && m_focus.subject().has(Capability::IdleTime);
}

void DetailsPanel::refresh()
{
    m_settling.stop();
    m_gapJob.cancel();
    // A drag may outlast its run.
    if (!m_focus.view())
        return;
    m_subject->setVisible(!m_focus.selection() && !m_foreignView && !explainsGap() &&
                          !m_focus.view()->lanes().byUnit.empty());
    if (const std::optional<EventRef> event = m_focus.selection(); event || m_foreignView) {
        m_job.cancel();
        describe(event ? *m_focus.view() : *m_foreignView, event.value_or(m_foreignEvent));
        return;
    }
    if (explainsGap()) {
        m_job.cancel();
        m_gapJob.start([view = m_focus.view(), gap = *m_focus.range()](Progress&) {
            return explainIdleGap(*view->figures, gap);
        });
        return;
    }
    m_measured = m_focus.range().value_or(m_visible);
    m_job.start([view = m_focus.view(), within = m_measured, ofHost = m_subject->currentIndex() == 1](
                    Progress&) { return measureRange(*view, within, ofHost); });
}

std::optional<Table> DetailsPanel::table() const
{
    if (!m_focus.range() || m_focus.selection())
        return std::nullopt;
    return (explainsGap() ? m_gapCauses : m_table)->shownTable();
}

void DetailsPanel::setForeignEvent(ViewPtr view, EventRef event)
{
    m_foreignView = std::move(view);
    m_foreignEvent = event;
}

void DetailsPanel::describe(const DeviceView& view, EventRef event)
{
    const bool isInFocus = &view == m_focus.view().get();
    for (Sheet* sheet : {m_facts, m_launch, m_recorded})
        sheet->begin();
    EventSheets::addFacts(*m_facts, view, event);
    EventSheets::addLaunch(*m_launch, view, event, true,
                           isInFocus ? std::function([this](EventRef target) { m_focus.showEvent(target); })
                                     : nullptr);
    if (event.isOp()) {
        EventSheets::addEfficiency(*m_recorded, measureEfficiency(*view.figures, {&event.row, 1}),
                                   view.figures->device->vendor);
        EventSheets::addPipes(*m_recorded, view.ops().pipes[event.row], view.ops().unit[event.row]);
    }
    EventSheets::addArguments(*m_recorded, view, event);
    for (Sheet* sheet : {m_facts, m_launch, m_recorded})
        sheet->end();
    setTitle(shortName(view.capture->strings[view.labelOf(event)]).left(110));
    setHint(isInFocus ? tr("comma and period step along the lane · [ and ] follow the launch")
                      : qt(placeOf(*view.figures->device.device)));
    setMessage({});
    m_stack->setCurrentIndex(0);
}

void DetailsPanel::showGap(const ExplainedGap& gap)
{
    const DeviceView& view = *m_focus.view();
    const std::optional<Lack> lack = lackOf(m_focus.subject(), Capability::IdleCauses);
    m_gapFacts->begin();
    if (lack) {
        m_gapFacts->addLine(qt(lack->what), true);
    } else if (gap.cause) {
        const QString call = gap.cause->wasLaunched ? qt(Message("idle.launched")) : qt(gap.cause->call);
        m_gapFacts->addFact(tr("Largest cause"),
                            tr("%1, for %2").arg(call, durationText(gap.cause->tally.time)));
        m_gapFacts->addFact(tr("Source line"), qt(gap.cause->modelLine));
    } else {
        m_gapFacts->addLine(tr("The capture does not show which host call the next op waited for."), true);
    }
    for (const auto& [label, op] : {std::pair(tr("Op before"), gap.before), {tr("Op after"), gap.after}}) {
        if (op)
            m_gapFacts->addLink(label, shortName(view.capture->strings[view.ops().type[*op]]),
                                [this, row = *op] { m_focus.showEvent(EventRef::op(row)); });
    }
    m_gapFacts->end();
    m_gapCauses->setTable(withoutBlankColumns(
        idleCauseTable(gap.causes, 0).select({"name", "idle_ns", "share", "model_line", "budget_line"})));
    m_gapCauses->setVisible(!lack && gap.cause);
    setTitle(tr("The device is idle for %1").arg(durationText(gap.range.length())));
    setHint(tr("by the call that the next op was waiting for"));
    setMessage({});
    m_stack->setCurrentIndex(2);
}

void DetailsPanel::showStatistics(RangeStatistics statistics)
{
    const TimeRange range = m_measured;
    m_longest.clear();
    std::ranges::transform(statistics.lines, std::back_inserter(m_longest), &RangeLine::longest);
    m_table->setTable(rangeTable(statistics));
    m_stack->setCurrentIndex(1);
    setTitle(m_focus.range() ? tr("Range of %1").arg(qt(formatExactDuration(range.length()))) : tr("In view"));
    setHint(m_focus.view()->lanes().byUnit.empty() || m_subject->currentIndex() == 1
                ? tr("Host calls, clipped to the range; nested calls each count in full")
                : tr("%1, clipped to the range · summed %2 · elapsed with an op running %3 (%4)")
                      .arg(opsText(statistics.summed.count), durationText(statistics.summed.time),
                           durationText(statistics.busy),
                           qt(formatShare(shareOf(statistics.busy, range.length()), 0))));
    setMessage(m_longest.empty() ? tr("Nothing was recorded in this stretch of time") : QString());
}

} // namespace npuscope
