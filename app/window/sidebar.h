#pragma once

#include "job/run.h"
#include "style/controls.h"
#include "window/session.h"

#include <QListWidget>
#include <QProgressBar>

class QMenu;

namespace npuscope {

/// The open runs, and the one being opened.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    /// `openMenu` drops down from its Open link.
    Sidebar(Session& session, QMenu* openMenu);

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
    static QString headlineOf(const Run& run);
    static QString labelOf(const Run& run);
    void followProgress();
    void showMenu(const QPoint& at);

    Session& m_session;
    std::vector<RunPtr> m_runs;
    QListWidget* m_list = new QListWidget;
    QWidget* m_loading;
    ElidedLabel* m_loadingName = new ElidedLabel(12);
    QProgressBar* m_progress = new QProgressBar;
};

} // namespace npuscope
