#include "window/main_window.h"

#include "style/text.h"
#include "style/theme.h"
#include "timeline/timeline_tips.h"
#include "window/command_palette.h"
#include "window/dialogs.h"
#include "window/history.h"
#include "window/page_stack.h"
#include "window/run_words.h"
#include "window/sidebar.h"

#include <QActionGroup>
#include <QMenuBar>

namespace npuscope {

void MainWindow::addPageActions(QMenu* menu)
{
    for (int number = 1; const PageEntry* page : allPages()) {
        const QKeySequence keys =
            number <= 9 ? QKeySequence(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + number)) : QKeySequence();
        m_runActions +=
            menu->addAction(PageStack::titleOf(*page), keys, this, [this, page] { showPage(page->key); });
        ++number;
    }
    menu->addSeparator();
    const auto turnRank = [this](std::ptrdiff_t by) {
        const std::ptrdiff_t count = std::max<std::ptrdiff_t>(1, std::ssize(m_focus.wantedRun()->ranks));
        m_focus.setRun(RunPtr(m_focus.wantedRun()), (m_focus.wantedIndex() + count + by) % count);
    };
    m_runActions +=
        menu->addAction(tr("&Next rank"), Qt::CTRL | Qt::Key_BracketRight, this, [=] { turnRank(1); });
    m_runActions +=
        menu->addAction(tr("&Previous rank"), Qt::CTRL | Qt::Key_BracketLeft, this, [=] { turnRank(-1); });
}

void MainWindow::addThemeActions(QMenu* menu)
{
    auto* group = new QActionGroup(this);
    for (const auto& [title, theme] : {std::pair(tr("Theme of the &desktop"), ThemeChoice::Desktop),
                                       {tr("&Light theme"), ThemeChoice::Light},
                                       {tr("Dar&k theme"), ThemeChoice::Dark}}) {
        QAction* action = menu->addAction(title, this, [this, choice = theme] {
            m_preferences.setTheme(choice);
            applyTheme(isDark(choice));
        });
        action->setCheckable(true);
        action->setChecked(theme == m_preferences.theme());
        group->addAction(action);
    }
}

void MainWindow::addLanguageActions(QMenu* menu)
{
    auto* group = new QActionGroup(this);
    // Each is named in itself, for those who cannot read the other.
    for (const auto& [title, language] : {std::pair(QStringLiteral("English"), Language::English),
                                          {QStringLiteral("简体中文"), Language::Chinese}}) {
        QAction* action = menu->addAction(title, this, [this, choice = language] {
            m_preferences.setLanguage(choice);
            if (choice != windowTranslator().language)
                emit languageChosen(choice);
        });
        action->setCheckable(true);
        action->setChecked(language == windowTranslator().language);
        group->addAction(action);
    }
}

void MainWindow::addOpenActions(QMenu* menu)
{
    menu->addAction(tr("&Open folder…"), QKeySequence::Open, this, &MainWindow::chooseFolder);
    menu->addAction(tr("Open &file…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &MainWindow::chooseFiles);
    menu->addAction(tr("Open re&mote…"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, this, &MainWindow::chooseRemote);
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : m_preferences.recent())
            recent->addAction(asButtonText(qt(path.toStdString())), this, [this, path] { openRecent(path); });
        if (recent->isEmpty())
            recent->addAction(tr("None yet"))->setEnabled(false);
    });
    m_continue = menu->addAction(tr("Co&ntinue where you left off"), this, &MainWindow::continueWork);
    menu->addAction(tr("Paste a &log or a path"), QKeySequence::Paste, this, &MainWindow::paste);
    menu->addAction(tr("Open the &demo"), this, &MainWindow::openDemo);
}

void MainWindow::addMovingActions(QMenu* menu)
{
    for (const auto& [title, keys, direction] :
         {std::tuple(tr("&Back"), Qt::Key_Left, -1), {tr("&Forward"), Qt::Key_Right, 1}}) {
        QAction* action =
            menu->addAction(title, Qt::ALT | keys, this, [this, by = direction] { m_history->go(by); });
        action->setEnabled(false);
        connect(m_history, &History::changed, action,
                [this, action, by = direction] { action->setEnabled(m_history->canGo(by)); });
    }
}

void MainWindow::listRuns(QMenu& menu)
{
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    const RunPtr& shown = m_focus.run();
    if (!shown)
        return;
    auto* others = new QMenu(tr("Compare with"), &menu);
    for (const RunPtr& run : m_session.runs()) {
        const QString name = asButtonText(qt(run->name));
        QStringList facts{RunWords::headlineOf(*run), RunWords::labelOf(*run)};
        facts.removeAll(QString());
        // The run may have been read again by the time that it is chosen.
        QAction* action =
            menu.addAction(name + u'\t' + asButtonText(facts.join(u" · ")), this, [this, id = run->id] {
                if (const RunPtr now = m_session.findRun(id))
                    chooseRun(now);
            });
        action->setCheckable(true);
        action->setChecked(run->id == shown->id);
        if (run->id != shown->id)
            others->addAction(name, this, [this, id = run->id] {
                if (const RunPtr base = m_session.findRun(id))
                    compare(base, RunPtr(m_focus.run()));
            });
    }
    menu.addSeparator();
    menu.addMenu(others)->setEnabled(!others->isEmpty());
    menu.addAction(tr("Open another folder…"), this, &MainWindow::chooseFolder);
    menu.addAction(tr("Open another file…"), this, &MainWindow::chooseFiles);
    menu.addAction(tr("Rename…"), this, [this, id = shown->id] { askToRename(id); });
    menu.addAction(tr("Close"), this, [this, id = shown->id] { m_session.close(id); });
}

void MainWindow::buildTopBar(QMenu* runs, QMenu* exports)
{
    QBoxLayout* leading = row({}, 4);
    for (const auto& [arrow, title, direction] : {std::tuple("←", tr("Back"), -1), {"→", tr("Forward"), 1}}) {
        QPushButton* button =
            makeButton(QString::fromUtf8(arrow), [this, by = direction] { m_history->go(by); });
        button->setAccessibleName(title);
        button->setToolTip(title);
        button->setFocusPolicy(Qt::TabFocus);
        button->setEnabled(false);
        connect(m_history, &History::changed, button,
                [this, button, by = direction] { button->setEnabled(m_history->canGo(by)); });
        leading->addWidget(button);
    }
    m_runButton = makeMenuButton(runs->title(), runs);
    leading->addSpacing(6);
    leading->addWidget(m_runButton);
    m_pages->addToTopBar(leading, makeMenuButton(tr("Export"), exports));
}

void MainWindow::buildMenus()
{
    auto* runs = new QMenu(tr("Runs"), this);
    connect(runs, &QMenu::aboutToShow, this, [this, runs] { listRuns(*runs); });
    QMenu* exports = makeExportMenu();
    buildTopBar(runs, exports);

    QMenu* file = menuBar()->addMenu(tr("&File"));
    addOpenActions(file);
    file->addSeparator();
    m_runActions += file->addMenu(exports);
    m_runActions += file->addAction(tr("&Close run"), Qt::CTRL | Qt::Key_W, this,
                                    [this] { m_session.close(m_focus.run()->id); });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);

    QMenu* view = menuBar()->addMenu(tr("&View"));
    addMovingActions(view);
    view->addAction(tr("Find a &command…"), Qt::CTRL | Qt::Key_K, this, [this, runs] {
        QList<QMenu*> menus{runs};
        for (const QAction* title : menuBar()->actions())
            menus += title->menu();
        new CommandPalette(*this, menus);
    });
    view->addSeparator();
    addPageActions(view);
    view->addSeparator();
    QAction* sidebar = view->addAction(tr("Runs at the &side"), this, [this](bool shows) {
        m_sidebar->setVisible(shows);
        m_runButton->setHidden(shows);
        m_preferences.setShowsSidebar(shows);
    });
    sidebar->setCheckable(true);
    sidebar->setChecked(m_preferences.showsSidebar());
    view->addSeparator();
    addThemeActions(view);
    view->addSeparator();
    addLanguageActions(view);

    QMenu* compareMenu = menuBar()->addMenu(tr("&Compare"));
    m_runActions += compareMenu->addAction(tr("&Show comparison"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, this,
                                           [this] { showPage("compare"); });
    m_runActions += compareMenu->addAction(tr("S&wap sides"), Qt::CTRL | Qt::SHIFT | Qt::Key_X, this, [this] {
        m_pages->comparePage().swapSides();
        showPage("compare");
    });

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("Timeline &keys"), QKeySequence::HelpContents, this,
                    [this] { TimelineTips::showKeys(this); });
    help->addAction(tr("&About"), this, [this] { Dialogs::showAbout(this); });
}

} // namespace npuscope
