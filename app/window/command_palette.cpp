#include "window/command_palette.h"

#include "style/controls.h"

#include <QKeyEvent>
#include <QListWidget>
#include <QMenu>
#include <QRegularExpression>

namespace npuscope {

namespace {

/// Removes the mark of an entry's key, which Chinese menus put in brackets after the text.
QString withoutMnemonic(QString text)
{
    static const QRegularExpression mnemonic(QStringLiteral(R"(\(&\w\)|&(.))"));
    return text.replace(mnemonic, QStringLiteral("\\1")).section(u'\t', 0, 0);
}

} // namespace

CommandPalette::CommandPalette(QWidget& window, const QList<QMenu*>& menus)
    : QDialog(&window, Qt::Popup), m_field(new QLineEdit), m_list(new QListWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    m_field->setPlaceholderText(tr("Type a command, a page or a run"));
    m_field->setAccessibleName(tr("Command"));
    m_list->setAccessibleName(tr("Commands"));
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setSpacing(3);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QFrame* frame = frameOf(column({m_field, {m_list, 1}}, 6), {8, 8, 8, 8});
    frame->setObjectName("palette");
    setLayout(column({{frame, 1}}));
    for (QMenu* menu : menus)
        addEntries(*menu, withoutMnemonic(menu->title()));
    narrow({});
    connect(m_field, &QLineEdit::textChanged, this, &CommandPalette::narrow);
    connect(m_list, &QListWidget::clicked, this, &CommandPalette::runChosen);
    resize(560, 380);
    move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 70)));
    show();
    m_field->setFocus();
}

void CommandPalette::addEntries(QMenu& menu, const QString& path)
{
    emit menu.aboutToShow();
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isEnabled() || !action->isVisible())
            continue;
        const QString title = path + QStringLiteral(" › ") + withoutMnemonic(action->text());
        if (QMenu* inner = action->menu()) {
            addEntries(*inner, title);
            continue;
        }
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        m_list->addItem(keys.isEmpty() ? title : QStringLiteral("%1    %2").arg(title, keys));
        m_actions.emplace_back(action);
    }
}

void CommandPalette::narrow(const QString& typed)
{
    const QStringList words = typed.split(u' ', Qt::SkipEmptyParts);
    m_list->setCurrentRow(-1);
    for (int line = 0; line < m_list->count(); ++line) {
        const QString title = m_list->item(line)->text();
        const bool fits = std::ranges::all_of(
            words, [&](const QString& word) { return title.contains(word, Qt::CaseInsensitive); });
        m_list->setRowHidden(line, !fits);
        if (fits && m_list->currentRow() < 0)
            m_list->setCurrentRow(line);
    }
}

void CommandPalette::runChosen()
{
    if (m_list->currentRow() < 0)
        return;
    const QPointer<QAction> action = m_actions[m_list->currentRow()];
    close();
    if (action)
        action->trigger();
}

void CommandPalette::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        runChosen();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        const int direction = key == Qt::Key_Up ? -1 : 1;
        int line = m_list->currentRow() + direction;
        while (line >= 0 && line < m_list->count() && m_list->isRowHidden(line))
            line += direction;
        if (line >= 0 && line < m_list->count())
            m_list->setCurrentRow(line);
    } else {
        QDialog::keyPressEvent(event);
    }
}

} // namespace npuscope
