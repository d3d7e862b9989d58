#pragma once

#include <QDialog>
#include <QPointer>

class QLineEdit;
class QListWidget;
class QMenu;

namespace npuscope {

/// Finds any entry of the menus by a few typed words, and runs it on Enter. It deletes itself when it is
/// closed.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    CommandPalette(QWidget& window, const QList<QMenu*>& menus);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addEntries(QMenu& menu, const QString& path);
    void narrow(const QString& typed);
    void runChosen();

    QLineEdit* m_field;
    QListWidget* m_list;
    /// There is an action for each row. A menu that fills itself again deletes its old ones.
    std::vector<QPointer<QAction>> m_actions;
};

} // namespace npuscope
