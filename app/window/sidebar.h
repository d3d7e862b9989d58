#pragma once

#include "job/run.h"
#include "style/controls.h"
#include "window/session.h"

#include <QListWidget>

namespace npuscope {

/// The open runs, for those who want them always in view.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    explicit Sidebar(Session& session);

    void setRuns(const std::vector<RunPtr>& runs);
    void setCurrent(const RunPtr& run);
    /// Labels the two runs being compared; null for no labels.
    void setCompared(const RunPtr& base, const RunPtr& other);

signals:
    void runChosen(const npuscope::RunPtr& run);
    /// `side` is 0 for the base.
    void compareRequested(npuscope::RunId run, std::size_t side);
    void renameRequested(npuscope::RunId run);

private:
    void showMenu(const QPoint& at);

    Session& m_session;
    std::vector<RunPtr> m_runs;
    QListWidget* m_list = new QListWidget;
};

} // namespace npuscope
