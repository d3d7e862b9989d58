#pragma once

#include "base/nanos.h"
#include "store/saved_view.h"
#include "style/controls.h"

#include <QDateTime>
#include <optional>

namespace npuscope {

struct RecentRun {
    QString path;
    /// When its file or folder was last written. It is null for a run that an earlier release listed.
    QDateTime date{};
    std::optional<Nanos> step{};
};

/// What the window shows with no run open: where to drop one, recent runs, and how to record one.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    StartPage();

    void setRecent(const std::vector<RecentRun>& runs);
    /// Offers to continue, unless the session has no runs.
    void setLastSession(const KeptSession& session);

signals:
    void continueRequested();
    void folderRequested();
    void fileRequested();
    void remoteRequested();
    void demoRequested();
    void pathChosen(const QString& path);

private:
    QWidget* makeDropZone();

    ElidedLabel* m_lastRuns = new ElidedLabel(13, QFont::Normal, "muted");
    QFrame* m_lastSession = nullptr;
    QBoxLayout* m_recent = column({}, 9);
};

} // namespace npuscope
