#include "comparing/work_dialog.h"

#include "style/controls.h"

#include <QFormLayout>
#include <QRegularExpressionValidator>

namespace npuscope {

void WorkDialog::ask(QWidget* parent, const std::array<QString, 2>& names,
                     const std::optional<StatedWork>& work,
                     const std::function<void(std::optional<StatedWork>)>& done)
{
    QComboBox* unit = makeCombo(tr("Unit of work"), {tr("Samples per step"), tr("Tokens per step")});
    const std::array fields{makeField(tr("Base amount"), 160), makeField(tr("New amount"), 160)};
    auto* form = new QFormLayout;
    form->addRow(
        makeParagraph(tr("Enter the samples or tokens that each run processes per step, on one device. The "
                         "verdict is then per sample or token. Leave both empty to compare per step.")));
    form->addRow(makeLabel(tr("Count")), unit);
    for (const std::size_t side : {0, 1}) {
        // Nine digits are `mostStatedWork`.
        fields[side]->setValidator(
            new QRegularExpressionValidator(QRegularExpression(R"([1-9]\d{0,8})"), fields[side]));
        form->addRow(makeLabel(names[side]), fields[side]);
    }
    if (work) {
        unit->setCurrentIndex(static_cast<int>(work->unit));
        fields[0]->setText(QString::number(work->base));
        fields[1]->setText(QString::number(work->other));
    }
    QDialog* dialog =
        makeDialog(parent, tr("Compare equal work"), form, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* accept = dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
    for (const QLineEdit* field : fields)
        QObject::connect(field, &QLineEdit::textChanged, dialog, [=] {
            accept->setEnabled(fields[0]->text().isEmpty() == fields[1]->text().isEmpty());
        });
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        if (fields[0]->text().isEmpty())
            done(std::nullopt);
        else
            done(StatedWork{static_cast<WorkUnit>(unit->currentIndex()), fields[0]->text().toLongLong(),
                            fields[1]->text().toLongLong()});
    });
    fields[0]->setFocus();
    dialog->open();
}

} // namespace npuscope
