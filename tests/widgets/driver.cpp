#include "widgets/driver.h"

#include "pages/expanding_rows.h"
#include "pages/page.h"
#include "support/samples.h"

#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QTabBar>
#include <QTextBrowser>
#include <QToolTip>

namespace npuscope::test {
namespace {

void sendMouse(QWidget& widget, QEvent::Type type, QPoint point, Qt::MouseButtons held,
               Qt::KeyboardModifiers keys)
{
    QMouseEvent event(type, point, widget.mapToGlobal(point),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, held, keys);
    QApplication::sendEvent(&widget, &event);
}

} // namespace

void startQt()
{
    static int count = 1;
    static std::array<char, 6> name{"tests"};
    static std::array<char*, 2> arguments{name.data(), nullptr};
    if (QApplication::instance())
        return;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    // Never destroyed: Qt's own statics are gone by the time that ours would be.
    new QApplication(count, arguments.data());
}

Driver::Driver(const std::vector<Path>& paths, QSettings* settings, std::size_t cacheBytes)
{
    startQt();
    // As at a launch, which is three times faster.
    if (QApplication::allWidgets().isEmpty())
        qApp->setStyleSheet({});
    m_host = std::make_unique<WindowHost>(settings, std::make_shared<Workspace>(cacheBytes));
    if (!settings)
        window().resize(1440, 900);

    window().open(paths);
    finishPendingJobs();
}

bool Driver::isNamed(const QWidget& widget, const QString& name)
{
    return widget.accessibleName() == name || widget.objectName() == name || widget.property("text") == name;
}

void Driver::goTo(const QString& page)
{
    auto& tabs = find<QTabBar>("Pages");
    for (int tab = 0; tab < tabs.count(); ++tab) {
        if (tabs.tabText(tab) == page)
            click(tabs, tabs.tabRect(tab).center());
    }
    REQUIRE(this->page() == page.toStdString());
}

void Driver::click(QWidget& widget, QPoint point, Qt::KeyboardModifiers keys)
{
    QTest::mouseClick(&widget, Qt::LeftButton, keys, point);
    finishPendingJobs();
}

void Driver::clickButton(const QString& text)
{
    auto& button = find<QPushButton>(text);
    click(button, button.rect().center());
}

void Driver::clickLink(const QString& startOfText)
{
    for (QPushButton* button : window().findChildren<QPushButton*>()) {
        if (button->isVisible() && button->text().startsWith(startOfText))
            return click(*button, button->rect().center());
    }
    FAIL("no link " << startOfText.toStdString());
}

void Driver::clickTab(const QString& title)
{
    for (QTabBar* tabs : window().findChildren<QTabBar*>()) {
        for (int tab = 0; tab < tabs->count() && tabs->isVisible() && tabs->accessibleName().isEmpty(); ++tab) {
            // A title may be followed by a count.
            if (tabs->isTabVisible(tab) && (tabs->tabText(tab) + u' ').startsWith(title + u' '))
                return click(*tabs, tabs->tabRect(tab).center());
        }
    }
    FAIL("no tab " << title.toStdString());
}

void Driver::clickRow(TableView& table, int row, bool twice)
{
    const QPoint point = table.visualRect(table.model()->index(row, 0)).center();
    click(*table.viewport(), point);
    if (twice)
        QTest::mouseDClick(table.viewport(), Qt::LeftButton, {}, point);
    finishPendingJobs();
}

void Driver::drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys)
{
    sendMouse(widget, QEvent::MouseButtonPress, from, Qt::LeftButton, keys);
    sendMouse(widget, QEvent::MouseMove, (from + to) / 2, Qt::LeftButton, keys);
    sendMouse(widget, QEvent::MouseMove, to, Qt::LeftButton, keys);
    sendMouse(widget, QEvent::MouseButtonRelease, to, {}, keys);
    finishPendingJobs();
}

void Driver::wheel(QWidget& widget, QPoint point, int notches, Qt::KeyboardModifiers keys)
{
    QWheelEvent event(point, widget.mapToGlobal(point), {}, {0, 120 * notches}, {}, keys, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&widget, &event);
}

std::string Driver::hover(QWidget& widget, QPoint point)
{
    sendMouse(widget, QEvent::MouseMove, point, {}, {});
    return QToolTip::text().toStdString();
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers keys)
{
    window().activateWindow();
    finishPendingJobs();
    QTest::keyClick(window().focusWidget(), key, keys);
    finishPendingJobs();
}

void Driver::type(const QString& text)
{
    QTest::keyClicks(window().focusWidget(), text);
    finishPendingJobs();
}

void Driver::choose(const QString& combo, const QString& item)
{
    auto& box = find<QComboBox>(combo);
    const int wanted = box.findText(item, Qt::MatchStartsWith);
    REQUIRE(wanted >= 0);
    click(box, box.rect().center());
    for (int moves = wanted - box.currentIndex(); moves != 0; moves += moves > 0 ? -1 : 1)
        QTest::keyClick(box.view(), moves > 0 ? Qt::Key_Down : Qt::Key_Up);
    QTest::keyClick(box.view(), Qt::Key_Return);
    finishPendingJobs();
}

void Driver::openMenuAt(QWidget& widget, QPoint point)
{
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget.mapToGlobal(point));
    QApplication::sendEvent(&widget, &event);
}

void Driver::chooseAction(const QString& startOfText)
{
    auto& menu = find<QMenu>();
    for (QAction* action : menu.actions()) {
        if (action->text().remove(u'&').startsWith(startOfText)) {
            menu.setActiveAction(action);
            QTest::keyClick(&menu, Qt::Key_Return);
            return finishPendingJobs();
        }
    }
    FAIL("no action " << startOfText.toStdString());
}

void Driver::exportAs(const QString& startOfText)
{
    clickButton("Export");
    chooseAction(startOfText);
}

void Driver::enterInFileDialog(const std::string& path)
{
    auto& name = find<QLineEdit>("fileNameEdit");
    name.setText(QString::fromStdString(path));
    QTest::keyClick(&name, Qt::Key_Return);
    finishPendingJobs();
}

std::string Driver::page()
{
    const auto& tabs = find<QTabBar>("Pages");
    return tabs.tabText(tabs.currentIndex()).toStdString();
}

std::string Driver::text()
{
    QString all;
    for (const QWidget* widget : window().findChildren<QWidget*>()) {
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->isVisible())
            all += label->text() + u'\n';
        else if (const auto* sheet = qobject_cast<const QTextBrowser*>(widget); sheet && sheet->isVisible())
            all += sheet->toPlainText() + u'\n';
        else if (const auto* line = qobject_cast<const ExpandingRow*>(widget); line && line->isVisible())
            all += line->text() + u' ' + line->accessibleDescription() + u'\n';
    }
    return all.toStdString();
}

std::string Driver::textWithDetails()
{
    std::string all = text();
    for (QAbstractButton* opener : find<Page>().findChildren<QAbstractButton*>()) {
        if (opener->isVisible() && !opener->isChecked() &&
            (qobject_cast<ExpandingRow*>(opener) || opener->text() == "Show evidence" ||
             opener->text().startsWith("› "))) {
            click(*opener, opener->rect().center());
            all += text();
        }
    }
    return all;
}

void Driver::showRank(std::size_t index)
{
    focus().setRun(focus().run(), index);
    finishPendingJobs();
}

Lines columnOf(const TableView& table, std::string_view key)
{
    const Table shown = table.shownTable();
    Lines values;
    for (const std::vector<Cell>& cells : shown.rows)
        values.push_back(exportText(cells[shown.columnIndex(key)], inEnglish));
    return values;
}

void Driver::drop(const std::string& path)
{
    QMimeData dragged;
    dragged.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
    QDragEnterEvent enter({400, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QDropEvent drop({400, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(&window(), &enter);
    QApplication::sendEvent(&window(), &drop);
    finishPendingJobs();
}

void Driver::fillIn(const QString& field, const QString& text)
{
    QTest::keyClicks(&find<QLineEdit>(field), text);
    QTest::keyClick(&find<QLineEdit>(field), Qt::Key_Return);
    QTest::qWait(1);
    finishPendingJobs();
}

void Driver::trigger(const QString& title)
{
    for (QAction* action : window().findChildren<QAction*>()) {
        if (action->text().remove(u'&') == title) {
            action->trigger();

            return;
        }
    }
    FAIL("no action " << title.toStdString());
}

} // namespace npuscope::test
