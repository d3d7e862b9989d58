#include "window/ssh_prompt.h"

#include "state/job.h"
#include "style/controls.h"

namespace npuscope {

RemoteAccess SshPrompt::access()
{
    // The portable package starts through a launcher, which says where it is.
    const QString program = qEnvironmentVariable("NPUSCOPE_LAUNCHER", QCoreApplication::applicationFilePath());
    return {[](const Message& said) {
                QMetaObject::invokeMethod(QCoreApplication::instance(),
                                          [said] { emit JobFailures::instance().remarked(said); });
            },
            program.toStdString()};
}

QDialog* SshPrompt::show(const QString& prompt, const QString& kind,
                         const std::function<void(const QString&)>& answered)
{
    const bool isQuestion = kind == u"confirm" || prompt.contains(u"(yes/no");
    const bool isNotice = kind == u"none";
    QBoxLayout* content = column({makeText(prompt.trimmed())});
    QLineEdit* field = nullptr;
    QDialogButtonBox::StandardButtons buttons =
        isQuestion ? QDialogButtonBox::Yes | QDialogButtonBox::No : QDialogButtonBox::Cancel;
    if (!isQuestion && !isNotice) {
        field = makeField(tr("Answer to ssh"), 520);
        field->setEchoMode(QLineEdit::Password);
        content->addWidget(field);
        buttons |= QDialogButtonBox::Ok;
    }
    QDialog* dialog = makeDialog(nullptr, tr("ssh asks"), content, buttons, {600, 120});
    // Enter must not trust a key that the user has not looked at.
    if (QPushButton* no = dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::No)) {
        no->setDefault(true);
        no->setFocus();
    }
    QObject::connect(dialog, &QDialog::accepted, dialog,
                     [=] { answered(field ? field->text() : QStringLiteral("yes")); });
    dialog->show();
    return dialog;
}

} // namespace npuscope
