#include "window/window_host.h"

#include "style/text.h"

namespace npuscope {

WindowHost::WindowHost(QSettings* settings, std::shared_ptr<Workspace> workspace)
    : m_settings(settings), m_session(std::move(workspace))
{
    makeWindow();
}

void WindowHost::makeWindow()
{
    const std::unique_ptr<MainWindow> old =
        std::exchange(m_window, std::make_unique<MainWindow>(m_session, m_settings));
    if (old)
        m_window->takeOverFrom(*old);
    m_window->show();
    // The connection is queued, since the window that asks is destroyed.
    const auto switchTo = [this](Language language) {
        applyLanguage(language);
        makeWindow();
    };
    connect(m_window.get(), &MainWindow::languageChosen, this, switchTo, Qt::QueuedConnection);
}

} // namespace npuscope
