#pragma once

#include "window/main_window.h"

namespace npuscope {

/// A session and the window that shows it. Widgets take their texts when they are made, so another language is
/// another window on the same session.
class WindowHost : public QObject {
public:
    /// Shows the window. With no settings, nothing is remembered.
    explicit WindowHost(QSettings* settings, std::shared_ptr<Workspace> workspace =
                                                 std::make_shared<Workspace>(Session::cacheBytes));

    Session& session() { return m_session; }
    MainWindow& window() { return *m_window; }

private:
    void makeWindow();

    QSettings* m_settings;
    Session m_session;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace npuscope
