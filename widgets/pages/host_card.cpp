#include "pages/host_card.h"

#include "style/text.h"

namespace npuscope {

HostCard::HostCard(Focus& focus) : m_focus(focus)
{
    setBody(m_table);
    m_table->setSpareColumns({"mean_ns", "count"});
    connect(&focus, &Focus::leavingView, this, [this] { m_table->setTable({}); });
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { m_focus.showEvent(EventRef::slice(m_calls[line])); });
}

void HostCard::listCalls(const std::string& filter)
{
    const Subject subject = m_focus.subject();
    setTitle(tr("Host calls by self time"));
    setHint(subject.has(Capability::Ops)
                ? tr("on the threads that run the model or launch its ops")
                : tr("no op was recorded on a device; in PyTorch add ProfilerActivity.NPU or .CUDA"));
    m_job.start([subject, request = HostRequest{m_focus.range(), filter, windowTranslator()}](Progress&) {
        return askHostCalls(subject, request);
    });
}

void HostCard::showAnswer(HostAnswer answer)
{
    m_calls = std::move(answer.calls);
    m_table->setTable(withoutBlankColumns(answer.table));
    setMessage(
        m_calls.empty() ? tr("Nothing to list") : QString(),
        tr("Clear the filter, or choose the whole capture. In PyTorch, host calls need ProfilerActivity.CPU."));
}

} // namespace npuscope
