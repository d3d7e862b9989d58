#include "window/main_window.h"

#include "compare/related_runs.h"
#include "pages/compare_page.h"
#include "pages/sample_page.h"
#include "pages/start_page.h"
#include "remote/remote_path.h"
#include "style/text.h"
#include "style/theme.h"
#include "window/dialogs.h"
#include "window/error_banner.h"
#include "window/history.h"
#include "window/page_stack.h"
#include "window/progress_strip.h"
#include "window/run_words.h"
#include "window/sidebar.h"
#include "window/work_keeper.h"

#include <QClipboard>
#include <QDir>
#include <QDropEvent>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMimeData>
#include <QPainter>
#include <QScreen>
#include <QStatusBar>

namespace npuscope {
namespace {

/// The icon shows three lanes of a timeline, one of them warm.
QIcon appIcon()
{
    QPixmap picture(128, 128);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (const auto& [box, colour] : {std::pair(QRect(4, 4, 120, 120), 0x1B2230),
                                      {{22, 26, 30, 20}, 0x3D7BEA},
                                      {{40, 54, 66, 20}, 0xF0861F},
                                      {{62, 82, 34, 20}, 0x74C6F2}}) {
        painter.setBrush(QColor(colour));
        painter.drawRoundedRect(box, box.height() / 5.0, box.height() / 5.0);
    }
    painter.end();
    return {picture};
}

/// `data` may be null.
QStringList localFilesOf(const QMimeData* data)
{
    if (!data)
        return {};
    QStringList paths;
    for (const QUrl& url : data->urls()) {
        if (url.isLocalFile())
            paths += url.toLocalFile();
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Session& session, QSettings* settings)
    : m_session(session), m_preferences(settings), m_focus(session.access(), session.timelines())
{
    applyTheme(isDark(m_preferences.theme()), [this] { buildLayout(); });
    setWindowIcon(appIcon());
    setAcceptDrops(true);
    connectParts();
    connectSession();
    // The frame and title bar need room too.
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(16, 48)));
    m_preferences.restoreLayout(*this);
    followRuns();
    followSample();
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
    m_views = new Views(m_session, m_focus, *m_pages);
    m_history = new History(m_session, *m_views);
    m_keeper = new WorkKeeper(m_session, m_preferences, *m_views);
    m_sidebar = new Sidebar(m_session);
    m_centre = stackOf({m_start, m_pages});
    m_banner = new ErrorBanner;

    auto* splitter = new QSplitter;
    splitter->setObjectName("sidebarSplitter");
    splitter->addWidget(m_sidebar);
    splitter->addWidget(widgetOf(column({m_banner, {m_centre, 1}}, 0)));
    splitter->setHandleWidth(0);
    splitter->setCollapsible(1, false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({190, 1000});
    splitter->setCollapsible(0, false);
    setCentralWidget(splitter);
    m_sidebar->setVisible(m_preferences.showsSidebar());
    buildMenus();
    m_runButton->setHidden(m_preferences.showsSidebar());

    m_status = makeMutedLabel();
    m_status->setIndent(8);
    m_problems = makeLink({}, [this] { Dialogs::showProblems(this, *m_focus.run()); });
    m_problems->setFont(uiFont(12));
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_status);
    statusBar()->addWidget(m_problems);
    m_fetchAll = makeSmallButton({}, [this] { m_session.fetchAllRanks(*m_focus.run()); });
    m_fetchAll->setFont(uiFont(12));
    statusBar()->addWidget(m_fetchAll);
    m_notice = new ElidedLabel(12);
    m_notice->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    statusBar()->addWidget(m_notice, 1);
    statusBar()->addPermanentWidget(new ProgressStrip(m_session), 1);
    statusBar()->setContentsMargins(0, 0, 8, 0);
}

void MainWindow::connectParts()
{
    connect(m_sidebar, &Sidebar::runChosen, this, &MainWindow::chooseRun);
    connect(m_sidebar, &Sidebar::renameRequested, this, &MainWindow::askToRename);
    connect(&m_focus, &Focus::renameRequested, this, &MainWindow::askToRename);
    connect(&m_focus, &Focus::moveRequested, &m_session, &Session::move);
    connect(m_sidebar, &Sidebar::compareRequested, this, &MainWindow::compareAs);
    connect(m_start, &StartPage::folderRequested, this, &MainWindow::chooseFolder);
    connect(m_start, &StartPage::fileRequested, this, &MainWindow::chooseFiles);
    connect(m_start, &StartPage::remoteRequested, this, &MainWindow::chooseRemote);
    connect(m_start, &StartPage::demoRequested, this, &MainWindow::openDemo);
    connect(m_start, &StartPage::continueRequested, this, &MainWindow::continueWork);
    connect(m_start, &StartPage::pathChosen, this, &MainWindow::openRecent);
    connect(m_pages, &PageStack::pageMade, this, [this](Page& page) {
        m_preferences.restoreSplitters(page);
        if (auto* comparison = qobject_cast<ComparePage*>(&page)) {
            comparison->setRuns(m_session.runs());
            connect(comparison, &ComparePage::sidesChanged, this, &MainWindow::updateStatus);
        }
    });
    connect(m_pages, &PageStack::pageChanged, this, &MainWindow::updateStatus);
    connect(m_pages, &PageStack::pageChanged, m_notice, &QLabel::clear);
    connect(&m_focus, &Focus::viewChanged, this, &MainWindow::updateStatus);
    connect(&m_focus, &Focus::runChanged, this, &MainWindow::updateStatus);
    connect(&m_focus, &Focus::rankRefused, this, &MainWindow::updateStatus);
    connect(&m_focus, &Focus::readingRank, this, [this](const Message& what) { m_notice->setText(qt(what)); });
    connect(&m_focus, &Focus::ranksComparisonRequested, this, [this](std::size_t base, std::size_t other) {
        m_pages->comparePage().setSides({{{m_focus.run(), base}, {m_focus.run(), other}}});
        m_pages->comparePage().setShowsSeries(false);
        showPage("compare");
    });
    connect(&m_focus, &Focus::missingRankRequested, this, [this] {
        Dialogs::chooseFolder(this, QFileInfo(QFile::decodeName(m_focus.run()->path.c_str())).path(),
                              [this, id = m_focus.run()->id](const QStringList& paths) {
                                  m_banner->dismiss();
                                  m_session.addRanks(id, pathOf(paths.front()));
                              });
    });
    connect(&m_focus, &Focus::pageExportRequested, this, &MainWindow::exportShownTable);
}

void MainWindow::connectSession()
{
    connect(&JobFailures::instance(), &JobFailures::failed, m_banner, &ErrorBanner::add);
    connect(&JobFailures::instance(), &JobFailures::remarked, this,
            [this](const Message& said) { m_notice->setText(qt(said)); });
    // Showing a rank of a server replaces its digest.
    connect(m_views, &Views::changed, &m_session, &Session::refresh);
    connect(&m_focus, &Focus::optionsEdited, &m_session, &Session::setOptions);
    connect(&m_session, &Session::optionsApplied, m_banner, &ErrorBanner::dismiss);
    connect(&m_session, &Session::runsChanged, this, &MainWindow::followRuns);
    connect(&m_session, &Session::sampleChanged, this, &MainWindow::followSample);
    connect(&m_session, &Session::opened, this, [this](const std::vector<RunPtr>& batch) {
        addToRecent(*batch.back());
        if (batch.size() == 2)
            compare(batch[0], batch[1]);
    });
    connect(&m_session, &Session::viewOpened, this,
            [this](const std::vector<RunId>& runs, const SavedView& view) { m_views->show({runs, view}); });
    connect(&m_session, &Session::openingFinished, this, &MainWindow::showOpened);
    connect(&m_session, &Session::severalFound, this, [this](const std::vector<RunSource>& runs) {
        Dialogs::chooseRuns(this, runs, [this](const RunSource& run) { m_session.open(run); });
    });
    connect(&m_session, &Session::written, this, [this](const Message& said) { m_notice->setText(qt(said)); });
    // The user has to see that the file was not written.
    connect(&m_session, &Session::writingFailed, this, [this] {
        m_closesOnceWritten = false;
        m_notice->clear();
    });
    connect(&m_session, &Session::writingFinished, this, [this] {
        if (m_closesOnceWritten)
            close();
    });
}

void MainWindow::takeOverFrom(const MainWindow& other)
{
    setGeometry(other.geometry());
    m_closesOnceWritten = other.m_closesOnceWritten;
    for (const std::exception_ptr& error : other.m_banner->errors())
        m_banner->add(error);
    m_lastSession = other.m_lastSession;
    m_continue->setEnabled(other.m_continue->isEnabled());
    m_history->takeOverFrom(*other.m_history);
    if (const std::optional<OpenView> view = other.m_views->current(Views::Scope::Window)) {
        m_views->show(*view);
    } else {
        showPage(other.m_pages->currentKey());
        m_focus.setRun(other.m_focus.wantedRun(), other.m_focus.wantedIndex());
    }
    if (m_focus.view() && m_focus.view() == other.m_focus.view())
        m_focus.setHighlight(other.m_focus.highlight());
}

void MainWindow::continueWork()
{
    m_banner->dismiss();
    m_session.reopen(m_lastSession);
}

void MainWindow::addToRecent(const Run& run)
{
    if (parseRemotePath(run.path)) {
        m_preferences.addRecent({QString::fromStdString(run.path), {}, RunWords::typicalStepOf(run)});
        return;
    }
    QFileInfo file(QFile::decodeName(run.path.c_str()));
    // One of several runs in a saved file is opened again with the others.
    if (const QFileInfo holder(file.path()); holder.isFile())
        file = holder;
    // Pasted text has a name, and no file to open again.
    if (!run.synthetic() && file.isAbsolute())
        m_preferences.addRecent({file.filePath(), file.lastModified(), RunWords::typicalStepOf(run)});
}

void MainWindow::open(const std::vector<Path>& paths, RunId droppedOn)
{
    m_banner->dismiss();
    for (const Path& path : paths)
        m_session.open(path, droppedOn);
}

void MainWindow::openTexts(const QStringList& paths, RunId droppedOn)
{
    std::vector<Path> converted;
    std::ranges::transform(paths, std::back_inserter(converted), pathOf);
    open(converted, droppedOn);
}

void MainWindow::openRecent(const QString& path)
{
    if (!QFileInfo::exists(path) && !parseRemotePath(path.toStdString())) {
        m_preferences.forgetRecent(path);
        m_start->setRecent(m_preferences.recentRuns());
    }
    openTexts({path});
}

/// The clipboard may hold files, the path of one, or the text of a log.
void MainWindow::paste()
{
    const QString text = QGuiApplication::clipboard()->text();
    QStringList paths = localFilesOf(QGuiApplication::clipboard()->mimeData());
    // A file manager puts quotes around the path that it copies.
    QString path = text.trimmed().remove(u'"');
    if (path.startsWith(u"file://"))
        path = QUrl(path).toLocalFile();
    else if (path.startsWith(u"~/"))
        path = QDir::home().filePath(path.mid(2));
    // An error's line may start with a path too, and then has a colon after it.
    const bool isPath = QFileInfo::exists(path) || (QDir::isAbsolutePath(path) && !path.contains(u": "));
    if (paths.empty() && !path.contains(u'\n') && isPath)
        paths += path;
    openTexts(paths);
    if (!paths.empty())
        return;
    const auto nameOfText = [](int number) { return "pasted-" + std::to_string(number) + ".log"; };
    int number = 1;
    while (std::ranges::count(m_session.runs(), nameOfText(number), &Run::path) > 0)
        ++number;
    m_session.openText(nameOfText(number), text.toStdString());
}

void MainWindow::openDemo()
{
    m_banner->dismiss();
    m_session.openDemo();
}

void MainWindow::chooseRun(const RunPtr& run)
{
    // On the Compare page, a run that is chosen is set against the base.
    if (m_pages->isComparing()) {
        if (const ComparePage& page = m_pages->comparePage(); !page.showsSeries() && run != page.runOf(0))
            compare(page.runOf(0), run);
    }
    m_focus.setRun(run);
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

void MainWindow::chooseRemote()
{
    QStringList earlier = m_preferences.recent();
    earlier.removeIf([](const QString& path) { return !parseRemotePath(path.toStdString()); });
    Dialogs::chooseRemote(this, earlier, [this](const QStringList& paths) { openTexts(paths); });
}

void MainWindow::showOpened(const std::vector<RunPtr>& batch)
{
    if (batch.size() > 2)
        showSeries();
    if (batch.size() != 1)
        return;
    m_focus.setRun(batch.front());
    const std::vector<RunPtr>& runs = m_session.runs();
    if (runs.size() != 2 || !mayBeOneJob(*runs[0], *runs[1])) {
        const Run& run = *batch.front();
        showPage(run.ranks.empty() && !run.log && !run.attachments.snapshots.empty() ? "memory" : "overview");
        if (runs.size() == 2)
            m_notice->setText(
                tr("The two runs seem to be of different jobs. The Compare page still compares them"));
        return;
    }
    // A model comes from the GPU, so that is the base whichever was opened first.
    const auto isGpu = [](const RunPtr& run) {
        return !run->ranks.empty() && run->ranks.front()->device.vendor == Vendor::Gpu;
    };
    const std::size_t base = isGpu(runs[1]) && !isGpu(runs[0]) ? 1 : 0;
    compare(runs[base], runs[1 - base]);
}

void MainWindow::followRuns()
{
    const std::vector<RunPtr>& runs = m_session.runs();
    m_sidebar->setRuns(runs);
    const RunId wantedId = m_focus.wantedRun() ? m_focus.wantedRun()->id : RunId::None;
    if (const RunPtr wanted = m_session.findRun(wantedId)) {
        m_focus.followRun(wanted);
    } else {
        // A closed run is not left on show while the next is read.
        m_focus.setRun(nullptr);
        if (!runs.empty())
            m_focus.setRun(runs.back());
    }
    if (m_pages->hasComparePage())
        m_pages->comparePage().setRuns(runs);
    m_start->setRecent(m_preferences.recentRuns());
    if (runs.empty())
        m_lastSession = m_preferences.lastSession();
    m_start->setLastSession(m_lastSession);
    m_continue->setEnabled(!m_lastSession.runs.empty());
    updateStatus();
}

void MainWindow::compareAs(RunId id, std::size_t side)
{
    const RunPtr run = m_session.findRun(id);
    if (!run)
        return;
    const ComparePage& page = m_pages->comparePage();
    const RunPtr kept = page.runOf(1 - side) == run ? page.runOf(side) : page.runOf(1 - side);
    compare(side == 0 ? run : kept, side == 0 ? kept : run);
}

void MainWindow::compare(const RunPtr& base, const RunPtr& other)
{
    m_pages->comparePage().compare(base, other);
    m_pages->comparePage().setShowsSeries(false);
    showPage("compare");
    if (m_focus.wantedRun() != other)
        m_focus.setRun(other);
}

void MainWindow::showSeries()
{
    m_pages->comparePage().setShowsSeries(true);
    showPage("compare");
}

void MainWindow::askToRename(RunId id)
{
    if (const RunPtr run = m_session.findRun(id))
        Dialogs::askForName(this, qt(run->name),
                            [this, id](const QString& name) { m_session.rename(id, name.toStdString()); });
}

void MainWindow::showPage(const std::string& key)
{
    m_pages->showPage(key);
}

void MainWindow::followSample()
{
    if (const std::optional<SampleAnswer>& sample = m_session.sample()) {
        if (!m_sample) {
            m_sample = new SamplePage;
            m_centre->addWidget(m_sample);
        }
        m_sample->setSample(*sample);
    }
    updateStatus();
}

void MainWindow::updateStatus()
{
    const RunPtr& open = m_focus.run();
    // A sample does not take the place of a run that the user is looking at.
    if (open)
        m_centre->setCurrentWidget(m_pages);
    else if (m_sample && m_session.sample())
        m_centre->setCurrentWidget(m_sample);
    else
        m_centre->setCurrentWidget(m_start);
    for (QAction* action : m_runActions)
        action->setEnabled(open != nullptr);
    // What leaves the window whole must be final.
    const bool isFinal = open && std::ranges::none_of(m_session.runs(), &Run::isPreview);
    for (QAction* action : m_finalActions)
        action->setEnabled(isFinal);
    const bool comparing = open && m_pages->isComparing() && !m_pages->comparePage().showsSeries();
    m_sidebar->setCurrent(open);
    m_sidebar->setCompared(comparing ? m_pages->comparePage().runOf(0) : nullptr,
                           comparing ? m_pages->comparePage().runOf(1) : nullptr);
    // Qt takes "[*]" in a title for the place of its "modified" mark.
    setWindowTitle(
        open ? tr("%1 – npuscope").arg(qt(open->name).replace(QStringLiteral("[*]"), QStringLiteral("[*][*]")))
             : QStringLiteral("npuscope"));
    m_fetchAll->setVisible(open && open->digestedCaptures > 0);
    if (!open) {
        m_problems->hide();
        m_status->setText(m_session.sample() ? QString() : tr("No run is open"));
        return;
    }
    // At 1366 pixels the tabs leave this much, beside the choice of a rank or without it.
    const int widestName = open->ranks.size() > 1 ? 140 : 230;
    m_runButton->setText(asButtonText(elidedName(m_runButton->fontMetrics(), qt(open->name), widestName)) +
                         QStringLiteral(" ▾"));
    m_runButton->setToolTip(toolTipText(qt(open->name), {qt(open->path)}));
    m_fetchAll->setText(tr("Fetch all ranks whole (%1 left)").arg(open->digestedCaptures));
    std::uint64_t skipped = 0;
    for (const Problem& problem : open->problems())
        skipped += problem.count;
    m_problems->setVisible(skipped > 0);
    const DeviceView& view = *m_focus.view();
    const std::int64_t steps = std::ssize(view.steps());
    QStringList facts;
    if (view.figures && view.figures->total.count > 0)
        facts += opsText(view.figures->total.count);
    if (steps > 0)
        facts += steps == 1 ? tr("1 step") : tr("%1 steps").arg(countText(steps));
    facts += tr("opened in %1 s").arg(open->secondsToOpen, 0, 'f', 2);
    m_status->setText(facts.join(u" · "));
    if (open->synthetic())
        m_status->setText(tr("Synthetic demo data · %1").arg(m_status->text()));
    m_problems->setText((open->complete() ? tr("Records skipped, repaired or missing: %1")
                                          : tr("Incomplete. Records skipped, repaired or missing: %1"))
                            .arg(countText(static_cast<std::int64_t>(skipped))));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    openTexts(localFilesOf(event->mimeData()), m_focus.run() ? m_focus.run()->id : RunId::None);
    // Never a move: the sender would delete the files.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_session.isWriting()) {
        m_closesOnceWritten = true;
        m_notice->setText(tr("The window closes once the file is written"));
        event->ignore();
        return;
    }
    m_preferences.saveLayout(*this);
    m_keeper->keepSession();
    QMainWindow::closeEvent(event);
}

} // namespace npuscope
