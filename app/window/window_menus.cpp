#include "window/main_window.h"

#include "pages/compare_page.h"
#include "style/text.h"
#include "style/theme.h"
#include "timeline/timeline_tips.h"
#include "window/dialogs.h"
#include "window/page_stack.h"

#include <QActionGroup>
#include <QMenuBar>

namespace npuscope {

void MainWindow::addThemeActions(QMenu* menu)
{
    auto* group = new QActionGroup(this);
    for (const auto& [title, theme] : {std::pair(tr("Theme of the &desktop"), ThemeChoice::Desktop),
                                       {tr("&Light theme"), ThemeChoice::Light},
                                       {tr("Dar&k theme"), ThemeChoice::Dark}}) {
        QAction* action = menu->addAction(title, this, [this, choice = theme] {
            m_preferences.setTheme(choice);
            applyTheme(choice == ThemeChoice::Desktop ? desktopIsDark() : choice == ThemeChoice::Dark);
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
            if (choice != currentLanguage())
                emit languageChosen(choice);
        });
        action->setCheckable(true);
        action->setChecked(language == currentLanguage());
        group->addAction(action);
    }
}

/// Returns the menu of ways to open a run.
QMenu* MainWindow::buildMenus()
{
    QMenu* file = menuBar()->addMenu(tr("&File"));
    auto* openMenu = new QMenu(this);
    openMenu->addAction(
        file->addAction(tr("&Open folder…"), QKeySequence::Open, this, &MainWindow::chooseFolder));
    openMenu->addAction(
        file->addAction(tr("Open &file…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &MainWindow::chooseFiles));
    QMenu* recent = file->addMenu(tr("Open &recent"));
    openMenu->addMenu(recent);
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : m_preferences.recent())
            recent->addAction(qt(path.toStdString()).replace(u'&', QStringLiteral("&&")), this,
                              [this, path] { openTexts({path}); });
        if (recent->isEmpty())
            recent->addAction(tr("None yet"))->setEnabled(false);
    });
    openMenu->addAction(file->addAction(tr("Open the &demo"), this, &MainWindow::openDemo));
    file->addSeparator();
    m_runActions +=
        file->addAction(tr("&Export table…"), Qt::CTRL | Qt::Key_E, this, &MainWindow::exportShownTable);
    m_runActions += file->addAction(tr("Export re&port…"), this, &MainWindow::exportReport);
    m_runActions +=
        file->addAction(tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &MainWindow::saveRun);
    m_runActions += file->addAction(tr("&Close run"), Qt::CTRL | Qt::Key_W, this,
                                    [this] { closeRun(RunPtr(m_focus.run())); });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);

    QMenu* view = menuBar()->addMenu(tr("&View"));
    int page = 0;
    for (const QString& title : PageStack::titles()) {
        m_runActions += view->addAction(title, Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + page), this,
                                        [this, page] { showPage(static_cast<PageId>(page)); });
        ++page;
    }
    view->addSeparator();
    const auto turnRank = [this](std::size_t by) {
        m_focus.setRun(m_focus.run(), (m_focus.viewIndex() + by) % m_focus.run()->views.size());
    };
    m_runActions +=
        view->addAction(tr("&Next rank"), Qt::CTRL | Qt::Key_BracketRight, this, [=] { turnRank(1); });
    m_runActions += view->addAction(tr("&Previous rank"), Qt::CTRL | Qt::Key_BracketLeft, this,
                                    [=, this] { turnRank(m_focus.run()->views.size() - 1); });
    view->addSeparator();
    addThemeActions(view);
    view->addSeparator();
    addLanguageActions(view);

    QMenu* compareMenu = menuBar()->addMenu(tr("&Compare"));
    m_runActions += compareMenu->addAction(tr("&Show comparison"), this, [this] { showPage(PageId::Compare); });
    m_runActions += compareMenu->addAction(tr("S&wap sides"), Qt::CTRL | Qt::SHIFT | Qt::Key_X, this, [this] {
        m_pages->comparePage().swapSides();
        showPage(PageId::Compare);
    });

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("Timeline &keys"), QKeySequence::HelpContents, this,
                    [this] { TimelineTips::showKeys(this); });
    help->addAction(tr("&About"), this, [this] { Dialogs::showAbout(this); });
    return openMenu;
}

} // namespace npuscope
