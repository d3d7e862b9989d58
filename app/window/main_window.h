#pragma once

#include "window/preferences.h"
#include "window/run_loader.h"

#include <QMainWindow>

class QLabel;
class QPushButton;
class QStackedWidget;
class QTemporaryDir;

namespace npuscope {

class PageStack;
class Sidebar;
class StartPage;

/// Holds the open runs, and joins the sidebar, the pages and the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// With no settings, nothing is remembered.
    explicit MainWindow(QSettings* settings);
    ~MainWindow() override;

    /// In the background. Of several paths the first two are compared; so is a second run with the first.
    void open(const std::vector<Path>& paths);
    void addRun(const RunPtr& run);
    void compare(const RunPtr& base, const RunPtr& other);
    void showPage(PageId page);
    /// Named so as not to hide `QWidget`'s.
    Focus& sharedFocus() { return m_focus; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void buildLayout();
    void connectParts();
    // In window_menus.cpp.
    QMenu* buildMenus();
    void addThemeActions(QMenu* menu);

    // In window_attachments.cpp.
    void connectAttachments();
    /// Whether `dropped` is only files for the run that they were dropped on, which now has them.
    bool attachDropped(const RunPtr& dropped, const RunSource& source);
    /// The same captures with other attachments or options. Null if `old` is no longer open.
    RunPtr replaceRun(const RunPtr& old, Run changed);

    void openTexts(const QStringList& paths);
    void chooseFolder();
    void chooseFiles();
    void openDemo();
    void onOpened(const RunPtr& run, const RunSource& source);
    void onLoadingFinished();
    void closeRun(const RunPtr& run);
    void showRuns(const RunPtr& current);
    void updateStatus();
    void showError(const QString& message);
    void exportTable();

    Preferences m_preferences;
    Focus m_focus;
    RunLoader m_loader;
    std::vector<RunPtr> m_runs;
    /// The files of each run, which no export may replace.
    std::map<const OpenRun*, RunSource> m_sources;
    /// Opened since the loader was last idle.
    std::vector<RunPtr> m_batch;
    /// In focus when the files that are being read were dropped.
    RunPtr m_dropTarget;
    std::unique_ptr<QTemporaryDir> m_demoFolder;

    Sidebar* m_sidebar = nullptr;
    StartPage* m_start = nullptr;
    PageStack* m_pages = nullptr;
    QStackedWidget* m_centre = nullptr;
    QWidget* m_banner = nullptr;
    QLabel* m_error = nullptr;
    QLabel* m_status = nullptr;
    QLabel* m_exported = nullptr;
    QPushButton* m_problems = nullptr;
    /// Enabled only with a run.
    QList<QAction*> m_runActions;
};

} // namespace npuscope
