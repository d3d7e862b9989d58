#include "window/dialogs.h"

#include "present/wording.h"
#include "remote/remote_path.h"
#include "style/controls.h"
#include "style/sheet.h"
#include "style/text.h"

#include <QListWidget>

namespace npuscope {
namespace {

void openFileDialog(QFileDialog* dialog, const Dialogs::PathsChosen& chosen)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] { chosen(dialog->selectedFiles()); });
    dialog->open();
}

} // namespace

Path pathOf(const QString& text)
{
    return QFile::encodeName(QDir::toNativeSeparators(text)).toStdString();
}

void Dialogs::chooseFolder(QWidget* parent, const QString& start, const PathsChosen& chosen)
{
    auto* dialog = new QFileDialog(parent, tr("Open a profiling folder"), start);
    dialog->setFileMode(QFileDialog::Directory);
    openFileDialog(dialog, chosen);
}

void Dialogs::chooseFiles(QWidget* parent, const QString& start, const PathsChosen& chosen)
{
    auto* dialog = new QFileDialog(parent, tr("Open a profile, log or archive"), start,
                                   tr("All files (*);;Profiles (*.json *.gz *.zst *.csv *.db *.sqlite *.pb "
                                      "*.npuscope *.zip *.tar *.tgz *.7z)"));
    dialog->setFileMode(QFileDialog::ExistingFiles);
    openFileDialog(dialog, chosen);
}

void Dialogs::chooseOutput(QWidget* parent, const QString& title, const QString& suggestion,
                           const QStringList& filters, const PathsChosen& chosen)
{
    auto* dialog = new QFileDialog(parent, title, suggestion, filters.join(QStringLiteral(";;")));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const auto takeSuffix = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section(u'.', -1).chopped(1));
    };
    takeSuffix(filters.front());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, takeSuffix);
    openFileDialog(dialog, chosen);
}

void Dialogs::chooseRuns(QWidget* parent, const std::vector<RunSource>& runs,
                         const std::function<void(const RunSource&)>& chosen)
{
    auto* list = new QListWidget;
    list->setAccessibleName(tr("Runs found"));
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list->setSpacing(2);
    for (const RunSource& run : runs)
        list->addItem(run.captures.size() > 1
                          ? tr("%1 (%2 ranks)").arg(qt(run.name), QString::number(run.captures.size()))
                          : qt(run.name));
    list->setCurrentRow(0);
    if (runs.size() == 2 || std::ranges::all_of(runs, &RunSource::isCycle))
        list->selectAll();
    QDialog* dialog = makeDialog(
        parent, tr("Choose runs"),
        column({makeLabel(
                    tr("This folder holds %1 runs. Choose one to open, or two to compare.").arg(runs.size())),
                {list, 1}}),
        QDialogButtonBox::Open | QDialogButtonBox::Cancel, {600, 360});
    QObject::connect(list, &QListWidget::itemDoubleClicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
        for (int line = 0; line < list->count(); ++line) {
            if (list->item(line)->isSelected())
                chosen(runs[line]);
        }
    });
    dialog->open();
}

void Dialogs::chooseRemote(QWidget* parent, const QStringList& earlier, const PathsChosen& chosen)
{
    QComboBox* field = makeCombo(tr("Remote path"), earlier, 40);
    field->setEditable(true);
    field->lineEdit()->setPlaceholderText(QStringLiteral("user@host:/data/profile"));
    field->lineEdit()->selectAll();
    QLabel* how = makeParagraph(
        tr("It connects with your own ssh settings and keys, and writes nothing on the server. If "
           "npuscope is on the server's PATH, it reads there and little is moved."));
    QDialog* dialog = makeDialog(parent, tr("Open remote"),
                                 column({makeLabel(tr("Folder or file, as [USER@]HOST:PATH")), field, how}),
                                 QDialogButtonBox::Open | QDialogButtonBox::Cancel, {560, 190});
    const auto follow = [=] {
        const bool isRemote = parseRemotePath(field->currentText().trimmed().toStdString()).has_value();
        dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open)->setEnabled(isRemote);
    };
    follow();
    QObject::connect(field, &QComboBox::editTextChanged, dialog, follow);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] { chosen({field->currentText().trimmed()}); });
    dialog->open();
}

void Dialogs::askForName(QWidget* parent, const QString& present,
                         const std::function<void(const QString&)>& chosen)
{
    QLineEdit* field = makeField(tr("Name of the run"), 320);
    field->setText(present);
    field->selectAll();
    QDialog* dialog = makeDialog(parent, tr("Rename run"), column({field}),
                                 QDialogButtonBox::Ok | QDialogButtonBox::Cancel, {356, 100});
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
        if (const QString name = field->text().trimmed(); !name.isEmpty())
            chosen(name);
    });
    dialog->open();
}

void Dialogs::showProblems(QWidget* parent, const Run& run)
{
    auto* sheet = new Sheet(tr("Problems"));
    sheet->document()->setDocumentMargin(12);
    sheet->begin();
    for (const Problem& problem : run.problems()) {
        QString cause = qt(describeCause(problem));
        if (problem.kind != ProblemKind::Unreadable)
            cause[0] = cause[0].toUpper();
        sheet->addHeading(cause);
        sheet->addFact(tr("File"), qt(fileOf(problem)));
        sheet->addFact(tr("First at"), qt(describe(problem.position)));
    }
    sheet->end();
    makeDialog(parent, tr("What was skipped or repaired"), column({sheet}), QDialogButtonBox::Close, {720, 360})
        ->show();
}

void Dialogs::showAbout(QWidget* parent)
{
    QLabel* text = makeParagraph(tr("A viewer for Ascend NPU and GPU profiles.\n\nFree software under the GNU "
                                    "General Public License, version 3 or later, with no warranty."));
    makeDialog(
        parent, tr("About npuscope"),
        column({makeLabel(QStringLiteral("npuscope " NPUSCOPE_VERSION), 18, QFont::DemiBold), text, nullptr}),
        QDialogButtonBox::Close, {400, 190})
        ->show();
}

} // namespace npuscope
