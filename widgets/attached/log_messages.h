#pragma once

#include "logs/log_lines.h"
#include "state/focus.h"
#include "style/controls.h"
#include "style/sheet.h"
#include "tables/table_view.h"

namespace npuscope {

/// A log's errors and warnings, repeats folded, beside the lines around the chosen one.
class LogMessages : public QWidget {
    Q_OBJECT

public:
    explicit LogMessages(Focus& focus);

    /// The run has a log. The panel hides if that has no messages.
    void setRun(const RunPtr& run);

private:
    /// Chooses the last message that starts at or before `line`.
    void showLine(std::uint64_t line);
    void choose(std::size_t index);
    void showLines(const LogLines& lines);

    Focus& m_focus;
    RunPtr m_run;
    TableView* m_table = new TableView(tr("Messages"));
    Sheet* m_lines = new Sheet(tr("Lines of the log"));
    std::uint64_t m_chosenLine = 0;
    Job<LogLines> m_job{[this](const LogLines& lines) { showLines(lines); }};
};

} // namespace npuscope
