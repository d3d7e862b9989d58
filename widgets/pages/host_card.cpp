#include "pages/host_card.h"

#include "pages/whole_rows.h"
#include "questions/lacks.h"
#include "style/text.h"

namespace npuscope {

HostCard::HostCard(Focus& focus, TableView* table)
    : Card({}, new WholeRows(table)), m_focus(focus), m_table(table)
{
    m_table->setSpareColumns({"mean_ns", "count"});
    connect(&focus, &Focus::leavingView, this, [this] { m_table->setTable({}); });
    connect(m_table, &TableView::rowActivated, this, [this](std::size_t line) {
        if (const auto target = m_targets[line]; std::holds_alternative<SliceRef>(target))
            m_focus.showEvent(EventRef::slice(std::get<SliceRef>(target)));
        else
            m_focus.showGap(std::get<TimeRange>(target));
    });
}

void HostCard::listCalls(const std::string& filter)
{
    const Subject subject = m_focus.subject();
    setTitle(tr("Host calls by their own time"));
    setHint(subject.has(Capability::Ops)
                ? tr("on the threads that run the model or launch its ops")
                : tr("no op was recorded on a device; in PyTorch add ProfilerActivity.NPU or .CUDA"));
    m_job.start([subject, request = HostRequest{m_focus.range(), filter, windowTranslator()}](Progress&) {
        return askHostCalls(subject, request);
    });
}

void HostCard::listIdleTime(const std::string& filter)
{
    const Subject subject = m_focus.subject();
    if (const std::optional<Lack> lack = lackOf(subject, Capability::IdleCauses)) {
        m_job.cancel();
        m_table->setTable({});
        setMessage(qt(lack->what), qt(lack->remedy));
        return;
    }
    setTitle(subject.figures->perStep && !m_focus.range() ? tr("Idle time in the typical step")
                                                          : tr("Idle time"));
    setHint(tr("by the call that the next op was waiting for · a double click shows its longest gap"));
    m_job.start([subject, request = HostRequest{m_focus.range(), filter, windowTranslator()}](Progress&) {
        return askIdleTime(subject, request);
    });
}

void HostCard::showAnswer(HostAnswer answer)
{
    m_targets = std::move(answer.targets);
    m_table->setTable(withoutBlankColumns(answer.table));
    setMessage(
        m_targets.empty() ? tr("Nothing to list") : QString(),
        tr("Clear the filter, or choose the whole capture. In PyTorch, host calls need ProfilerActivity.CPU."));
}

} // namespace npuscope
