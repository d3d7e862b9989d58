#pragma once

#include "style/controls.h"

namespace npuscope {

/// What the window shows with no run open: where to drop one, recent runs, and how to record one.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    StartPage();

    void setRecent(const QStringList& paths);

signals:
    void folderRequested();
    void fileRequested();
    void demoRequested();
    void pathChosen(const QString& path);

private:
    QWidget* makeDropZone();
    static QWidget* makeGuide();

    QBoxLayout* m_recent = column({}, 3);
};

} // namespace npuscope
