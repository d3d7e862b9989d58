#pragma once

#include "window/preferences.h"
#include "window/run_loader.h"

#include <QMainWindow>

class QLabel;
class QPushButton;
class QStackedWidget;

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
    /// Of the open runs, to open them again in another window.
    std::vector<RunSource> sources() const;
    void reopen(const RunSource& source) { m_loader.open(source); }

signals:
    void languageChosen(npuscope::Language language);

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
    void addLanguageActions(QMenu* menu);

    // In window_exports.cpp.
    void connectExports();
    void exportShownTable();
    void exportTable(const QString& name, const Table& table);
    void exportReport();
    void saveRun();
    /// Asks for a file, refuses an input, and calls `write` with it off the UI thread.
    void writeChosenFile(const QString& title, const QString& suffix, const QStringList& filters,
                         const std::function<QString(const Path&, Progress&)>& write);

    // In window_attachments.cpp.
    void connectAttachments();
    /// Whether `dropped` is only files for the run that they were dropped on, which now has them.
    bool attachDropped(const RunPtr& dropped, const RunSource& source);
    /// The same captures with other attachments or options. Null if `old` is no longer open.
    RunPtr replaceRun(const RunPtr& old, Run changed);
    RunPtr replaceRun(const RunPtr& old, const RunPtr& changed);
    void applyOptions(const RunPtr& run, const RunOptions& options);
    void readOtherRanks(const RunPtr& run);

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

    Preferences m_preferences;
    Focus m_focus;
    RunLoader m_loader;
    /// For runs that are open already. Saving does not wait for other ranks to be read.
    TaskQueue m_reading;
    TaskQueue m_writing;
    std::vector<RunPtr> m_runs;
    /// The files of each run, which no export may replace.
    std::map<const OpenRun*, RunSource> m_sources;
    /// Opened since the loader was last idle.
    std::vector<RunPtr> m_batch;
    /// In focus when the files that are being read were dropped.
    RunPtr m_dropTarget;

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
