#pragma once

#include "hotspots/hotspots.h"
#include "io/input_error.h"
#include "state/focus.h"
#include "tables/table_view.h"
#include "window/preferences.h"
#include "window/session.h"
#include "workspace/workspace.h"

#include <QMainWindow>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace npuscope {

class ErrorBanner;
class History;
class PageStack;
class Sidebar;
class SamplePage;
class StartPage;
class Views;
class WorkKeeper;

/// Shows a session: it joins the runs, the pages and the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// With no settings, nothing is remembered.
    MainWindow(Session& session, QSettings* settings);
    ~MainWindow() override;

    /// Opens the paths in the background. Two are compared, as is a second run of the same job with the first.
    /// More are a series.
    void open(const std::vector<Path>& paths, RunId droppedOn = RunId::None);
    void compare(const RunPtr& base, const RunPtr& other);
    void showSeries();
    /// `key` is that of a `PageEntry`.
    void showPage(const std::string& key);
    /// Shows what another window on the same session shows.
    void takeOverFrom(const MainWindow& other);
    /// The name keeps clear of `QWidget`'s functions about the keyboard focus.
    Focus& sharedFocus() { return m_focus; }

signals:
    void languageChosen(npuscope::Language language);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void customEvent(QEvent* event) override;

private:
    void buildLayout();
    void connectParts();
    void connectSession();

    // In window_menus.cpp.
    void buildMenus();
    void addOpenActions(QMenu* menu);
    void addMovingActions(QMenu* menu);
    void listRuns(QMenu& menu);
    void buildTopBar(QMenu* runs, QMenu* exports);
    void addPageActions(QMenu* menu);
    void addThemeActions(QMenu* menu);
    void addLanguageActions(QMenu* menu);

    // In window_exports.cpp.
    using FileWriter = std::function<Message(const Path&, Workspace&, Progress&)>;
    struct TableToExport {
        std::string runName;
        QString name;
        Message caption;
        /// It runs off the UI thread.
        std::function<Table()> makeTable;
        /// A table of hotspots has its query, which is about the rank in focus.
        std::optional<HotspotQuery> hotspots{};
    };

    QMenu* makeExportMenu();
    void listPictures(QMenu& menu, bool saves);
    void savePicture(const QImage& picture);
    void exportShownTable();
    void exportAllRanks();
    /// There is a run. `narrowedBy` is as in `Page::Export`.
    Message captionOfTable(TableOf of, const std::optional<HotspotQuery>& narrowedBy) const;
    void exportTable(const TableToExport& what);
    void copyAsMarkdown();
    void takeMarkdown(const std::string& text);
    void exportReport();
    void saveRun();
    /// Asks for a file, refuses an input, and calls `write` with it off the UI thread.
    void writeChosenFile(const QString& title, const QString& suggestedName, const QStringList& filters,
                         const FileWriter& write);

    void openTexts(const QStringList& paths, RunId droppedOn = RunId::None);
    void openRecent(const QString& path);
    void paste();
    void openDemo();
    void continueWork();
    void addToRecent(const Run& run);
    void chooseRun(const RunPtr& run);
    void chooseFolder();
    void chooseFiles();
    void chooseRemote();
    void showOpened(const std::vector<RunPtr>& batch);
    void compareAs(RunId id, std::size_t side);
    void askToRename(RunId id);
    void followRuns();
    void followSample();
    void updateStatus();

    Session& m_session;
    Preferences m_preferences;
    /// What was last open before the start page showed. It stays on offer while other runs are opened.
    KeptSession m_lastSession;
    Focus m_focus;
    Job<std::string> m_markdownJob{[this](const std::string& text) { takeMarkdown(text); }};
    /// The user has quit, and a file is still being written.
    bool m_closesOnceWritten = false;

    Sidebar* m_sidebar = nullptr;
    StartPage* m_start = nullptr;
    SamplePage* m_sample = nullptr;
    PageStack* m_pages = nullptr;
    Views* m_views = nullptr;
    History* m_history = nullptr;
    WorkKeeper* m_keeper = nullptr;
    QPushButton* m_runButton = nullptr;
    QStackedWidget* m_centre = nullptr;
    ErrorBanner* m_banner = nullptr;
    QLabel* m_status = nullptr;
    /// What is being read, or what was last written.
    QLabel* m_notice = nullptr;
    QPushButton* m_problems = nullptr;
    QAction* m_continue = nullptr;
    QPushButton* m_fetchAll = nullptr;
    /// These actions are enabled only while a run is open.
    QList<QAction*> m_runActions;
    /// These actions also wait for the end of a preview.
    QList<QAction*> m_finalActions;
};

} // namespace npuscope
