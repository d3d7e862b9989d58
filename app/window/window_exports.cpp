#include "device/hotspots.h"
#include "export/conversion.h"
#include "export/output_file.h"
#include "export/report.h"
#include "export/table_formats.h"
#include "pages/compare_page.h"
#include "present/comparison_text.h"
#include "present/op_tables.h"
#include "style/text.h"
#include "tables/table_view.h"
#include "window/dialogs.h"
#include "window/main_window.h"
#include "window/page_stack.h"

namespace npuscope {

void MainWindow::connectExports()
{
    connect(m_pages, &PageStack::exportRequested, this, &MainWindow::exportShownTable);
    connect(&m_focus, &Focus::exportRequested, this, &MainWindow::exportTable);
    for (TableView* view : findChildren<TableView*>())
        connect(view, &TableView::exportRequested, this, [this, view] {
            exportTable(view->accessibleName().toLower().replace(u' ', u'-'), view->shownTable());
        });
}

void MainWindow::writeChosenFile(const QString& title, const QString& suffix, const QStringList& filters,
                                 const std::function<QString(const Path&, Progress&)>& write)
{
    const QString name = qt(m_focus.run()->run.name).section(u'.', 0, 0).replace(u'/', u'-') + suffix;
    Dialogs::chooseOutput(this, title, QDir(m_preferences.exportFolder()).filePath(name), filters,
                          [this, write](const QStringList& paths) {
                              const Path file = pathOf(paths.front());
                              try {
                                  for (const auto& [run, source] : m_sources)
                                      refuseIfInput(file, source);
                                  for (const RunPtr& open : m_runs)
                                      refuseIfInput(file, open->run.attachments);
                              } catch (const OutputError& error) {
                                  showError(qt(error.what()));
                                  return;
                              }
                              m_preferences.setExportFolder(QFileInfo(paths.front()).path());
                              m_writing.add(tr("Writing %1").arg(QFileInfo(paths.front()).fileName()),
                                            [this, write, file](Progress& progress) {
                                                return [this, said = write(file, progress)] {
                                                    m_exported->setText(said);
                                                };
                                            });
                          });
}

void MainWindow::exportShownTable()
{
    const FiguresPtr& figures = m_focus.view()->figures;
    if (const std::optional<Page::Export> shown = m_pages->current().exported())
        exportTable(shown->name, shown->table);
    else
        exportTable(QStringLiteral("hotspots"),
                    hotspotTable(figures ? findHotspots(*figures, {}) : Hotspots()));
}

void MainWindow::exportTable(const QString& name, const Table& table)
{
    writeChosenFile(
        tr("Export table"), u'-' + name + ".csv",
        {tr("CSV (*.csv)"), tr("Excel workbook (*.xlsx)"), tr("Markdown (*.md)"), tr("JSON (*.json)")},
        [table, sheet = name.left(24).toStdString()](const Path& file, Progress&) {
            writeFile(file, tableAsFile(table, formatOfFile(file).value_or(Format::Csv), sheet));
            return tr("Wrote %1 rows to %2").arg(countText(std::ssize(table.rows)), qt(file.string()));
        });
}

void MainWindow::exportReport()
{
    const ComparePage& page = m_pages->comparePage();
    std::function<std::string()> html = [open = m_focus.run(), devices = m_focus.figures(),
                                         shown = m_focus.viewIndex()] {
        return runReport(open->run, open->run.devices().empty() ? std::vector<FiguresPtr>() : devices, shown);
    };
    if (m_pages->currentId() == PageId::Compare && page.shown()) {
        html = [shown = *page.shown(), base = page.runOf(0), other = page.runOf(1)] {
            const auto [baseName, otherName] =
                sideNames(base->run, *shown.comparison.base.figures->device.device, other->run,
                          *shown.comparison.other.figures->device.device);
            return comparisonReport({baseName, otherName, shown.comparison, *shown.ops}, base->run, other->run);
        };
    }
    writeChosenFile(tr("Export report"), QStringLiteral("-report.html"), {tr("Web page (*.html)")},
                    [html](const Path& file, Progress&) {
                        writeFile(file, html());
                        return tr("Wrote %1").arg(qt(file.string()));
                    });
}

void MainWindow::saveRun()
{
    writeChosenFile(
        tr("Save run as"), QStringLiteral(".npuscope"),
        {tr("Saved run (*.npuscope)"), tr("Chrome trace, for Perfetto (*.json)"),
         tr("SQLite database (*.sqlite)")},
        [open = m_focus.run(), source = m_sources[m_focus.run().get()]](const Path& file, Progress& progress) {
            Run run = open->run;
            outlineUnreadRanks(run, source, progress);
            writeRun(writerFor(file) ? writerFor(file) : writeSavedRun, file, run, source, progress);
            return tr("Wrote %1").arg(qt(file.string()));
        });
}

} // namespace npuscope
