#pragma once

#include "state/focus.h"
#include "state/job.h"
#include "style/controls.h"
#include "tables/table_view.h"

#include <QPlainTextEdit>

namespace npuscope {

/// Read-only SQL on the run in focus. A row with an op leads to it.
class QueryPanel : public QFrame {
    Q_OBJECT
public:
    explicit QueryPanel(Focus& focus);
    Table shownTable() const { return m_table->shownTable(); }

private:
    struct Answer {
        QueryResult result;
        Message error;
    };

    void ask();
    void showAnswer(Answer answer);
    void endAsking(const QString& status);
    void followRun();
    void openRow(std::size_t line);

    Focus& m_focus;
    QPlainTextEdit* m_sql;
    QPushButton* m_cancel = makeSmallButton(tr("Cancel query"), [this] { endAsking(tr("Cancelled")); });
    QLabel* m_status = new ElidedLabel(12, QFont::Normal, "muted");
    TableView* m_table = new TableView(tr("Query result"));
    OrMessage* m_body = new OrMessage(m_table);
    /// The run as it was when it was last asked.
    RunPtr m_asked;
    RunAccess::Ask m_ask;
    std::vector<std::optional<OpOfRank>> m_ops;
    Job<Answer> m_job{[this](Answer answer) { showAnswer(std::move(answer)); }, [this] { endAsking({}); }};
};

} // namespace npuscope
