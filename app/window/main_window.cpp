#include "window/main_window.h"

#include "demo/demo.h"
#include "pages/compare_page.h"
#include "pages/start_page.h"
#include "present/wording.h"
#include "style/app_icon.h"
#include "style/text.h"
#include "style/theme.h"
#include "window/dialogs.h"
#include "window/page_stack.h"
#include "window/sidebar.h"

#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace npuscope {

MainWindow::MainWindow(QSettings* settings) : m_preferences(settings)
{
    applyTheme(m_preferences.theme() == ThemeChoice::Desktop ? desktopIsDark()
                                                             : m_preferences.theme() == ThemeChoice::Dark,
               [this] { buildLayout(); });
    setWindowIcon(appIcon());
    setAcceptDrops(true);
    connectParts();
    connectAttachments();
    connectExports();
    // The frame and title bar need room too.
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(16, 48)));
    m_preferences.restoreLayout(*this);
    showRuns(nullptr);
    m_centre->setFocus();
}

/// The pages go first, while the focus that they hold is still there.
MainWindow::~MainWindow()
{
    delete centralWidget();
}

void MainWindow::buildLayout()
{
    // The window was made before the theme set the application's font.
    setFont(uiFont(13));
    m_start = new StartPage;
    m_pages = new PageStack(m_focus);
    m_sidebar = new Sidebar(buildMenus());
    m_centre = new QStackedWidget;
    m_centre->addWidget(m_start);
    m_centre->addWidget(m_pages);

    m_error = makeParagraph();
    m_error->setObjectName("error");
    m_error->setFont(uiFont(13));
    setTone(m_error, "");
    auto* frame = new QFrame;
    frame->setObjectName("banner");
    frame->setLayout(row({{m_error, 1}, makeLink(tr("Dismiss"), [this] { m_banner->hide(); })}));
    frame->layout()->setContentsMargins(14, 10, 10, 10);
    m_banner = widgetOf(row({frame}));
    m_banner->layout()->setContentsMargins(14, 10, 14, 10);
    m_banner->hide();

    auto* splitter = new QSplitter;
    splitter->setObjectName("sidebarSplitter");
    splitter->addWidget(m_sidebar);
    splitter->addWidget(widgetOf(column({m_banner, {m_centre, 1}}, 0)));
    splitter->setHandleWidth(0);
    splitter->setCollapsible(1, false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({228, 1000});
    setCentralWidget(splitter);

    m_status = makeMutedLabel();
    m_status->setObjectName("status");
    m_status->setIndent(8);
    m_problems = makeLink({}, [this] { Dialogs::showProblems(this, m_focus.run()->run); });
    m_problems->setFont(uiFont(12));
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_status);
    statusBar()->addWidget(m_problems);
    m_exported = new ElidedLabel(12);
    m_exported->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    statusBar()->addWidget(m_exported, 1);
    statusBar()->setContentsMargins(0, 0, 8, 0);
}

void MainWindow::connectParts()
{
    // One progress bar serves all three; what the user asked for comes first.
    const auto foremost = [this] {
        return m_loader.busy() ? &m_loader : m_writing.busy() ? &m_writing : &m_reading;
    };
    for (TaskQueue* queue : std::initializer_list<TaskQueue*>{&m_loader, &m_reading, &m_writing}) {
        connect(queue, &TaskQueue::progressed, m_sidebar,
                [this, queue, foremost](const QString& title, double fraction) {
                    if (queue == foremost())
                        m_sidebar->showProgress(title, fraction);
                });
        connect(queue, &TaskQueue::failed, this, &MainWindow::showError);
        connect(queue, &TaskQueue::finished, m_sidebar, &Sidebar::hideProgress);
    }
    connect(m_sidebar, &Sidebar::cancelRequested, this, [foremost] { foremost()->cancel(); });
    for (RankReader* reader : findChildren<RankReader*>() + QList{&m_focus.rankReader()}) {
        connect(reader, &RankReader::failed, this, &MainWindow::showError);
        connect(reader, &RankReader::reading, m_exported, [this](const QString& name) {
            m_exported->setText(name.isEmpty() ? name : tr("Reading %1…").arg(name));
        });
    }
    connect(&m_loader, &RunLoader::opened, this, &MainWindow::onOpened);
    connect(&m_loader, &RunLoader::finished, this, &MainWindow::onLoadingFinished);
    connect(&m_loader, &RunLoader::severalFound, this, [this](const std::vector<RunSource>& runs) {
        Dialogs::chooseRuns(this, runs, [this](const RunSource& run) { m_loader.open(run); });
    });
    connect(m_sidebar, &Sidebar::closeRequested, this, &MainWindow::closeRun);
    connect(m_sidebar, &Sidebar::runChosen, this, [this](const RunPtr& run) {
        // On the Compare page, a click on a run sets it against the base.
        if (const ComparePage& page = m_pages->comparePage();
            m_pages->currentId() == PageId::Compare && run != page.runOf(0))
            compare(page.runOf(0), run);
        m_focus.setRun(run);
    });
    connect(m_sidebar, &Sidebar::compareRequested, this, [this](const RunPtr& run, std::size_t side) {
        const ComparePage& page = m_pages->comparePage();
        const RunPtr kept = page.runOf(1 - side) == run ? page.runOf(side) : page.runOf(1 - side);
        compare(side == 0 ? run : kept, side == 0 ? kept : run);
    });
    connect(m_start, &StartPage::folderRequested, this, &MainWindow::chooseFolder);
    connect(m_start, &StartPage::fileRequested, this, &MainWindow::chooseFiles);
    connect(m_start, &StartPage::demoRequested, this, &MainWindow::openDemo);
    connect(m_start, &StartPage::pathChosen, this, [this](const QString& path) { openTexts({path}); });
    connect(m_pages, &PageStack::pageChanged, this, &MainWindow::updateStatus);
    connect(&m_pages->comparePage(), &ComparePage::sidesChanged, this, &MainWindow::updateStatus);
    connect(&m_focus, &Focus::viewChanged, this, &MainWindow::updateStatus);
}

void MainWindow::open(const std::vector<Path>& paths)
{
    m_banner->hide();
    for (const Path& path : paths)
        m_loader.open(path);
}

void MainWindow::openTexts(const QStringList& paths)
{
    std::vector<Path> converted;
    std::ranges::transform(paths, std::back_inserter(converted), pathOf);
    open(converted);
}

void MainWindow::chooseFolder()
{
    Dialogs::chooseFolder(this, QFileInfo(m_preferences.recent().value(0)).path(),
                          [this](const QStringList& paths) { openTexts(paths); });
}

void MainWindow::chooseFiles()
{
    Dialogs::chooseFiles(this, QFileInfo(m_preferences.recent().value(0)).path(),
                         [this](const QStringList& paths) { openTexts(paths); });
}

void MainWindow::openDemo()
{
    try {
        // It outlives the window, whose runs may be opened again in another language.
        static const TemporaryFolder demo("demo");
        const Path& folder = demo.path();
        writeDemo(folder);
        open({folder / "gpu", folder / "slow", folder / "slow-mixed", folder / "fixed"});
    } catch (const std::exception& error) {
        showError(qt(describeError(error)));
    }
}

void MainWindow::onOpened(const RunPtr& run, const RunSource& source)
{
    if (attachDropped(run, source))
        return;
    // Opening a run again reloads it.
    const auto same =
        std::ranges::find(m_runs, run->run.path, [](const RunPtr& open) { return open->run.path; });
    if (same != m_runs.end() && std::ranges::find(m_batch, *same) == m_batch.end())
        closeRun(RunPtr(*same));
    m_sources[run.get()] = source;
    if (!run->run.synthetic())
        m_preferences.addRecent(QFile::decodeName(run->run.path.c_str()));
    m_batch.push_back(run);
    addRun(run);
    readOtherRanks(run);
    if (m_batch.size() == 2)
        compare(m_batch[0], m_batch[1]);
}

void MainWindow::onLoadingFinished()
{
    m_dropTarget = nullptr;
    const std::vector<RunPtr> batch = std::exchange(m_batch, {});
    if (batch.size() != 1)
        return;
    m_focus.setRun(batch.front());
    if (m_runs.size() != 2) {
        showPage(PageId::Overview);
        return;
    }
    // A model comes from the GPU, so that is the base whichever was opened first.
    const auto isGpu = [](const RunPtr& run) {
        return run->views.front()->figures && run->views.front()->figures->device->vendor == Vendor::Gpu;
    };
    const std::size_t base = isGpu(m_runs[1]) && !isGpu(m_runs[0]) ? 1 : 0;
    compare(m_runs[base], m_runs[1 - base]);
}

void MainWindow::addRun(const RunPtr& run)
{
    m_runs.push_back(run);
    showRuns(m_focus.run() ? m_focus.run() : run);
}

std::vector<RunSource> MainWindow::sources() const
{
    std::vector<RunSource> all;
    for (const RunPtr& run : m_runs) {
        if (const auto source = m_sources.find(run.get()); source != m_sources.end())
            all.push_back(source->second);
    }
    return all;
}

void MainWindow::closeRun(const RunPtr& run)
{
    m_sources.erase(run.get());
    std::erase(m_batch, run);
    std::erase(m_runs, run);
    showRuns(m_focus.run() != run ? m_focus.run() : m_runs.empty() ? nullptr : m_runs.back());
}

void MainWindow::showRuns(const RunPtr& current)
{
    m_sidebar->setRuns(m_runs);
    if (current != m_focus.run())
        m_focus.setRun(current);
    m_pages->comparePage().setRuns(m_runs);
    m_start->setRecent(m_preferences.recent());
    m_centre->setCurrentIndex(current ? 1 : 0);
    for (QAction* action : m_runActions)
        action->setEnabled(current != nullptr);
    updateStatus();
}

void MainWindow::compare(const RunPtr& base, const RunPtr& other)
{
    m_pages->comparePage().compare(base, other);
    showPage(PageId::Compare);
    m_focus.setRun(other);
}

void MainWindow::showPage(PageId page)
{
    m_pages->showPage(page);
}

void MainWindow::updateStatus()
{
    m_exported->clear();
    const RunPtr& open = m_focus.run();
    const bool comparing = open && m_pages->currentId() == PageId::Compare;
    m_sidebar->setCurrent(open);
    m_sidebar->setCompared(comparing ? m_pages->comparePage().runOf(0) : nullptr,
                           comparing ? m_pages->comparePage().runOf(1) : nullptr);
    // Qt takes "[*]" in a title for the place of its "modified" mark.
    setWindowTitle(open ? tr("%1 – npuscope")
                              .arg(qt(open->run.name).replace(QStringLiteral("[*]"), QStringLiteral("[*][*]")))
                        : QStringLiteral("npuscope"));
    std::uint64_t skipped = 0;
    for (const Problem& problem : open ? open->run.problems() : std::vector<Problem>())
        skipped += problem.count;
    m_problems->setVisible(skipped > 0);
    if (!open) {
        m_status->setText(tr("No run is open"));
        return;
    }
    const DeviceView& view = *m_focus.view();
    const std::int64_t steps = std::ssize(view.steps());
    m_status->setText(tr("%1 · %2 · opened in %3 s")
                          .arg(opsText(view.figures ? view.figures->total.count : 0),
                               steps == 1 ? tr("1 step") : tr("%1 steps").arg(countText(steps)),
                               QString::number(open->secondsToOpen, 'f', 2)));
    m_problems->setText((open->run.complete() ? tr("%1 skipped, repaired or missing")
                                              : tr("Incomplete: %1 skipped, repaired or missing"))
                            .arg(countText(static_cast<std::int64_t>(skipped))));
}

void MainWindow::showError(const QString& message)
{
    m_error->setText(m_banner->isVisible() ? m_error->text().section(u'\n', -2) + u'\n' + message : message);
    m_banner->show();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths += url.toLocalFile();
    }
    m_dropTarget = paths.empty() ? nullptr : m_focus.run();
    openTexts(paths);
    // Never a move: the sender would delete the files.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_preferences.saveLayout(*this);
    m_loader.cancel();
    QMainWindow::closeEvent(event);
}

} // namespace npuscope
