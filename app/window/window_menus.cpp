#include "window/main_window.h"

#include "style/text.h"
#include "style/theme.h"
#include "timeline/timeline_tips.h"
#include "window/dialogs.h"
#include "window/page_stack.h"

#include <QActionGroup>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenuBar>

#include <fmt/format.h>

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
    openMenu->addAction(file->addAction(tr("Paste a &log"), QKeySequence::Paste, this, [this] {
        const auto isOpen = [this](const std::string& name) {
            return std::ranges::count(m_session.runs(), name, &Run::path) > 0;
        };
        int number = 1;
        while (isOpen(fmt::format("pasted-{}.log", number)))
            ++number;
        m_session.openText(fmt::format("pasted-{}.log", number),
                           QGuiApplication::clipboard()->text().toStdString());
    }));
    openMenu->addAction(file->addAction(tr("Open the &demo"), &m_session, &Session::openDemo));
    file->addSeparator();
    m_runActions +=
        file->addAction(tr("&Export table…"), Qt::CTRL | Qt::Key_E, this, &MainWindow::exportShownTable);
    m_finalActions += file->addAction(tr("Export re&port…"), this, &MainWindow::exportReport);
    m_runActions += file->addAction(tr("Copy as &Markdown"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, this,
                                    &MainWindow::copyAsMarkdown);
    m_finalActions +=
        file->addAction(tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &MainWindow::saveRun);
    m_runActions += file->addAction(tr("&Close run"), Qt::CTRL | Qt::Key_W, this,
                                    [this] { m_session.close(m_focus.run()->id); });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);

    QMenu* view = menuBar()->addMenu(tr("&View"));
    addPageActions(view);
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
    return openMenu;
}

} // namespace npuscope
