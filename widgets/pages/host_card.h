#pragma once

#include "questions/host_questions.h"
#include "state/focus.h"
#include "style/controls.h"
#include "tables/table_view.h"

namespace npuscope {

/// The calls on the host by their self time.
class HostCard : public Card {
    Q_OBJECT
public:
    explicit HostCard(Focus& focus);

    /// The list is of the shared range, and has the rows whose name holds `filter`.
    void listCalls(const std::string& filter);
    Table shownTable() const { return m_table->shownTable(); }

private:
    void showAnswer(HostAnswer answer);

    Focus& m_focus;
    TableView* m_table = new TableView(tr("Host calls"));
    std::vector<SliceRef> m_calls;
    ViewJob<HostAnswer> m_job{m_focus, [this](HostAnswer answer) { showAnswer(std::move(answer)); }};
};

} // namespace npuscope
