#include "export/conversion.h"
#include "export/hotspot_workbook.h"
#include "export/output_file.h"
#include "export/report.h"
#include "export/series_writers.h"
#include "export/sheet_captions.h"
#include "export/table_formats.h"
#include "pages/compare_page.h"
#include "questions/hotspot_questions.h"
#include "style/text.h"
#include "tables/table_view.h"
#include "timeline/timeline_view.h"
#include "window/dialogs.h"
#include "window/main_window.h"
#include "window/page_stack.h"
#include "window/views.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QDir>
#include <QFileInfo>
#include <QMenu>

namespace npuscope {

namespace {

QString nameOfExport(const std::string& runName, const QString& suffix)
{
    return qt(runName).section(u'.', 0, 0).replace(u'/', u'-') + suffix;
}

} // namespace

QMenu* MainWindow::makeExportMenu()
{
    auto* menu = new QMenu(tr("&Export"), this);
    m_runActions +=
        menu->addAction(tr("&Table of this page…"), Qt::CTRL | Qt::Key_E, this, &MainWindow::exportShownTable);
    QAction* table = m_runActions.back();
    QAction* allRanks = menu->addAction(tr("&Hotspots of all ranks…"), this, &MainWindow::exportAllRanks);
    m_finalActions += allRanks;
    QAction* afterTables = menu->addSeparator();
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        table->setText(m_focus.run() && m_pages->current().exported() ? tr("&Table of this page…")
                                                                      : tr("&Table of hotspots…"));
        allRanks->setVisible(m_focus.run() && m_focus.run()->ranks.size() > 1);
        for (QAction* action : menu->actions()) {
            if (action->parent() != menu && !action->menu())
                menu->removeAction(action);
        }
        menu->insertActions(afterTables, offeredExports(m_pages->current()));
    });
    m_finalActions += menu->addAction(tr("&Report…"), this, &MainWindow::exportReport);
    m_runActions += menu->addAction(tr("Copy as &Markdown"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, this,
                                    &MainWindow::copyAsMarkdown);
    for (const bool saves : {false, true}) {
        QMenu* pictures = menu->addMenu(saves ? tr("Save an &image of") : tr("&Copy an image of"));
        connect(pictures, &QMenu::aboutToShow, this, [=, this] { listPictures(*pictures, saves); });
    }
    menu->addSeparator();
    m_finalActions +=
        menu->addAction(tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &MainWindow::saveRun);
    return menu;
}

void MainWindow::listPictures(QMenu& menu, bool saves)
{
    const auto add = [&](const QString& title, QWidget* part) {
        menu.addAction(title, part, [this, part, saves] {
            const QImage picture = part->grab().toImage();
            if (saves) {
                savePicture(picture);
                return;
            }
            QApplication::clipboard()->setImage(picture);
            m_notice->setText(tr("Copied as an image"));
        });
    };
    menu.clear();
    Page& page = m_pages->current();
    add(tr("The whole page"), page.widget());
    // A card has the title and the legend of its chart.
    for (Card* card : page.findChildren<Card*>()) {
        if (card->isVisible() && !card->title().isEmpty())
            add(asButtonText(card->title()), card);
    }
    for (TimelineView* timeline : page.findChildren<TimelineView*>()) {
        if (timeline->isVisible())
            add(tr("The timeline"), timeline->viewport());
    }
}

void MainWindow::savePicture(const QImage& picture)
{
    const QString suffix = QString::fromStdString('-' + m_pages->currentKey() + ".png");
    writeChosenFile(tr("Save image"), nameOfExport(m_focus.run()->name, suffix), {tr("PNG image (*.png)")},
                    [picture](const Path& file, Workspace&, Progress&) {
                        QBuffer png;
                        picture.save(&png, "PNG");
                        writeFile(file, png.data().toStdString());
                        return Message("task.wrote", file.string());
                    });
}

void MainWindow::customEvent(QEvent* event)
{
    const auto* request = dynamic_cast<TableExportEvent*>(event);
    if (!request)
        return;
    const auto makeTable = [table = request->table] { return table; };
    if (const RunPtr& run = m_focus.run()) {
        const Page::Export page = m_pages->current().exported().value_or(Page::Export());
        const Message caption =
            captionOfTable(request->of.value_or(page.of), page.hotspots ? page.hotspots : page.narrowedBy);
        exportTable({run->name, request->name, caption, makeTable});
    } else if (const std::optional<SampleAnswer>& sample = m_session.sample()) {
        // With no run, the only table is that of a sample.
        const Message caption = joined(" · ", {sample->headline, sample->caveat});
        exportTable({sample->runName, request->name, caption, makeTable});
    }
}

void MainWindow::writeChosenFile(const QString& title, const QString& suggestedName, const QStringList& filters,
                                 const FileWriter& write)
{
    Dialogs::chooseOutput(this, title, QDir(m_preferences.exportFolder()).filePath(suggestedName), filters,
                          [this, write](const QStringList& paths) {
                              const Path file = pathOf(paths.front());
                              m_preferences.setExportFolder(QFileInfo(paths.front()).path());
                              m_session.write(file, [write, file](Workspace& workspace, Progress& progress) {
                                  if (workspace.isInput(file))
                                      refuseAsInput(file);
                                  return write(file, workspace, progress);
                              });
                          });
}

void MainWindow::exportShownTable()
{
    const std::optional<Page::Export> shown = m_pages->current().exported();
    if (shown ? shown->table.rows.empty() : !m_focus.subject().has(Capability::Ops)) {
        m_notice->setText(tr("This page has no rows to export"));
        return;
    }
    if (shown) {
        exportTable({m_focus.run()->name, shown->name, captionOfTable(shown->of, shown->narrowedBy),
                     [table = shown->table] { return table; }, shown->hotspots});
        return;
    }
    const Subject subject = m_focus.subject();
    exportTable({subject.run->name, QStringLiteral("hotspots"), captionOf(subject),
                 [subject] { return askHotspots(subject, {}).table; }, HotspotQuery()});
}

Message MainWindow::captionOfTable(TableOf of, const std::optional<HotspotQuery>& narrowedBy) const
{
    switch (of) {
    case TableOf::Job: return captionOfRanks(*m_focus.run(), m_focus.run()->ranks);
    case TableOf::Series: {
        std::vector<Message> names;
        for (const RunPtr& run : m_session.runs())
            names.push_back(asText(run->name));
        return Message("caption.runs", listOf(names));
    }
    case TableOf::Comparison: {
        const std::array<SideChoice, 2> sides = m_pages->comparePage().sides();
        const auto figuresOf = [](const SideChoice& side) { return side.view ? side.view->figures : nullptr; };
        return captionOfPair(asText(sides[0].run->name), figuresOf(sides[0]), asText(sides[1].run->name),
                             figuresOf(sides[1]));
    }
    case TableOf::Rank: break;
    }
    const Message caption = captionOf(m_focus.subject());
    return narrowedBy ? withChoiceOfOps(caption, m_focus.subject(), *narrowedBy) : caption;
}

void MainWindow::exportAllRanks()
{
    HotspotQuery query =
        m_pages->current().exported().value_or(Page::Export()).hotspots.value_or(HotspotQuery());
    // A step has its like on each rank, and a dragged range has not.
    if (query.range && !stepNumberOfRange(m_focus.subject(), *query.range))
        query.range.reset();
    writeChosenFile(tr("Export table"), nameOfExport(m_focus.run()->name, "-all-ranks.xlsx"),
                    {tr("Excel workbook (*.xlsx)")},
                    [query, subject = m_focus.subject(), translate = windowTranslator()](
                        const Path& file, Workspace& workspace, Progress& progress) {
                        writeFile(file, hotspotWorkbook({}, workspace, subject, query, progress, translate,
                                                        {.hasAllRanks = true}));
                        return Message("task.wrote", file.string());
                    });
}

void MainWindow::exportTable(const TableToExport& what)
{
    writeChosenFile(
        tr("Export table"), nameOfExport(what.runName, u'-' + what.name + ".csv"),
        {tr("CSV (*.csv)"), tr("Excel workbook (*.xlsx)"), tr("Markdown (*.md)"), tr("JSON (*.json)")},
        [what, subject = what.hotspots ? m_focus.subject() : Subject(),
         translate = windowTranslator()](const Path& file, Workspace& workspace, Progress& progress) {
            const Table table = what.makeTable();
            const std::string sheet = what.name.left(24).toStdString();
            const Format format = formatOfFile(file).value_or(Format::Csv);
            if (what.hotspots && format == Format::Xlsx)
                writeFile(file,
                          hotspotWorkbook(table, workspace, subject, *what.hotspots, progress, translate));
            else
                writeFile(file, tableAsFile(table, format, sheet, translate, what.caption));
            return countedMessage("task.wrote-rows", std::ssize(table.rows), file.string());
        });
}

void MainWindow::exportReport()
{
    const Translator translate = windowTranslator();
    std::function<std::string(Workspace&, Progress&)> html;
    const auto* page = qobject_cast<const ComparePage*>(&m_pages->current());
    if (page && page->showsSeries() && page->series()) {
        html = [series = page->series(), translate](Workspace&, Progress&) {
            return seriesReport(*series, translate);
        };
    } else if (page && page->shown()) {
        html = [shown = *page->shown(), base = page->runOf(0), other = page->runOf(1),
                translate](Workspace& workspace, Progress& progress) {
            const RunPtr wholeBase = workspace.readAllRanks(base->id, progress);
            const RunPtr wholeOther = workspace.readAllRanks(other->id, progress);
            return comparisonReport(workspace, shown, wholeBase, wholeOther, progress, translate);
        };
    } else {
        html = [shown = m_focus.run(), index = m_focus.viewIndex(), translate](Workspace& workspace,
                                                                               Progress& progress) {
            const RunPtr run = workspace.readAllRanks(shown->id, progress);
            return runReport(workspace, run, run->ranks, run->indexOfSameRank(*shown, index), progress,
                             translate);
        };
    }
    writeChosenFile(tr("Export report"), nameOfExport(m_focus.run()->name, "-report.html"),
                    {tr("Web page (*.html)")},
                    [html](const Path& file, Workspace& workspace, Progress& progress) {
                        writeFile(file, html(workspace, progress));
                        return Message("task.wrote", file.string());
                    });
}

void MainWindow::saveRun()
{
    const std::optional<OpenView> view = m_views->current(Views::Scope::File);
    if (!view) {
        m_notice->setText(tr("A rank is still being read. Save once it is on show"));
        return;
    }
    std::vector<std::optional<KeptTimeline>> timelines;
    std::ranges::transform(view->runs, std::back_inserter(timelines),
                           [this](RunId run) { return m_session.timelines().of(run); });
    const QString own = view->runs.size() > 1 ? tr("The compared runs, with this view (*.npuscope)")
                                              : tr("The run, with this view (*.npuscope)");
    const char* suffix = view->runs.size() > 1 ? "-comparison.npuscope" : ".npuscope";
    writeChosenFile(tr("Save run as"), nameOfExport(m_focus.run()->name, suffix),
                    {own, tr("Chrome trace, for Perfetto (*.json)"), tr("SQLite database (*.sqlite)")},
                    [view = *view, timelines, translate = windowTranslator()](
                        const Path& file, Workspace& workspace, Progress& progress) {
                        const std::optional<RunFormat> format = runFormatOf(file);
                        if (!format)
                            throw OutputError(Message("usage.convert", file.string()));
                        if (format != RunFormat::Saved) {
                            const RunPtr run = workspace.readAllRanks(view.shownRun(), progress);
                            writeRun(*format, file, workspace, *run, run->ranks, progress, translate);
                            return Message("task.wrote", file.string());
                        }
                        std::vector<Run> runs;
                        for (std::size_t index = 0; index < view.runs.size(); ++index)
                            runs.emplace_back(*workspace.readAllRanks(view.runs[index], progress)).timeline =
                                timelines[index];
                        writeRunsWithView(file, workspace, runs, view.saved, progress);
                        return runs.size() == 1 ? Message("task.wrote", file.string())
                                                : Message("task.wrote-runs", runs.size(), file.string());
                    });
}

void MainWindow::copyAsMarkdown()
{
    constexpr std::size_t rows = 10;
    if (const auto* page = qobject_cast<const ComparePage*>(&m_pages->current());
        page && page->showsSeries() && page->series())
        takeMarkdown(outlineAsMarkdown(outlineOfSeries(*page->series(), rows), windowTranslator()));
    else if (page && page->shown())
        takeMarkdown(outlineAsMarkdown(outlineOf(*page->shown(), rows), windowTranslator()));
    else
        m_markdownJob.start([diagnose = m_focus.access().diagnose, subject = m_focus.subject(),
                             translate = windowTranslator()](Progress& progress) {
            return outlineAsMarkdown(
                outlineOfRun(askSummary(subject, diagnose(*subject.run, subject.run->ranks, progress)), rows),
                translate);
        });
}

void MainWindow::takeMarkdown(const std::string& text)
{
    QApplication::clipboard()->setText(QString::fromStdString(text));
    m_notice->setText(tr("Copied as Markdown"));
}

} // namespace npuscope
