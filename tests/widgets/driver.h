#pragma once

#include "support/catch.h"
#include "support/files.h"
#include "tables/table_view.h"
#include "window/main_window.h"
#include "window/window_host.h"

#include <QApplication>
#include <QTest>

namespace npuscope::test {

/// Starts Qt with no display, once.
void startQt();

/// A main window, used through real mouse and key events.
class Driver {
public:
    explicit Driver(const std::vector<Path>& paths = {}, QSettings* settings = nullptr,
                    std::size_t cacheBytes = Session::cacheBytes);

    MainWindow& window() { return m_host->window(); }
    Focus& focus() { return window().sharedFocus(); }
    Session& session() { return m_host->session(); }

    /// The visible widget of that type whose accessible name, object name or text is `name`.
    template <class T>
    T& find(const QString& name = {})
    {
        for (QWidget* top : QApplication::topLevelWidgets()) {
            for (T* widget : top->findChildren<T*>()) {
                if (widget->isVisible() && (name.isEmpty() || isNamed(*widget, name)))
                    return *widget;
            }
        }
        throw std::runtime_error("no visible widget named " + name.toStdString());
    }

    // Each waits for the work that it starts.
    void goTo(const QString& page);
    void click(QWidget& widget, QPoint point, Qt::KeyboardModifiers keys = {});
    void clickButton(const QString& text);
    /// The button whose text starts so.
    void clickLink(const QString& startOfText);
    void clickTab(const QString& title);
    void clickRow(TableView& table, int row, bool twice = false);
    void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {});
    void wheel(QWidget& widget, QPoint point, int notches, Qt::KeyboardModifiers keys);
    /// Returns the tool tip that shows.
    std::string hover(QWidget& widget, QPoint point);
    /// To the widget with the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers keys = {});
    void type(const QString& text);
    void choose(const QString& combo, const QString& item);
    /// Chooses a rank by its index, whatever its name.
    void showRank(std::size_t index);
    void openMenuAt(QWidget& widget, QPoint point);
    /// In the menu that is open.
    void chooseAction(const QString& startOfText);
    /// Clicks the Export button, and then that entry of its menu.
    void exportAs(const QString& startOfText);
    void drop(const std::string& path);
    /// Of the menu bar. It does not wait for the work that it starts.
    void trigger(const QString& title);
    /// Types into a field and presses Enter.
    void fillIn(const QString& field, const QString& text);
    void enterInFileDialog(const std::string& path);

    std::string page();
    /// All visible labels and sheets, a line each.
    std::string text();
    /// The same, with all that a click on a row or on "Show evidence" opens.
    std::string textWithDetails();

private:
    static bool isNamed(const QWidget& widget, const QString& name);

    std::unique_ptr<WindowHost> m_host;
};

/// As shown, top to bottom.
Lines columnOf(const TableView& table, std::string_view key);

} // namespace npuscope::test
