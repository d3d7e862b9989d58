#pragma once

#include "tables/table_model.h"

#include <QEvent>
#include <QPushButton>
#include <QTableView>

namespace npuscope {

/// Whose figures a table holds, which its sheet then says.
enum class TableOf : std::uint8_t { Rank, Job, Comparison, Series };

/// A table sends this to its window when the user asks to export it.
class TableExportEvent : public QEvent {
public:
    TableExportEvent(QString fileStem, Table shown, std::optional<TableOf> whose = {})
        : QEvent(QEvent::User), name(std::move(fileStem)), table(std::move(shown)), of(whose)
    {
    }

    QString name;
    Table table;
    /// Without this, the table is about the same figures as that of its page.
    std::optional<TableOf> of;
};

/// Adds an entry to the window's Export menu for as long as `owner` is visible. It exports what `table` then
/// gives.
QAction* offerExport(QWidget& owner, const QString& text, const QString& fileStem,
                     const std::function<Table()>& table, std::optional<TableOf> of = {});
/// Returns the entries that the visible parts of `page` offer.
QList<QAction*> offeredExports(const QWidget& page);

/// Shows any `Table`: sorts by a click on a title, copies with Ctrl+C, and fits its columns to its width.
/// Rows in its signals and functions are those of the table, whatever the order shown.
class TableView : public QTableView {
    Q_OBJECT

public:
    /// `name` is what a screen reader says.
    explicit TableView(const QString& name);

    void setTable(Table table);
    const Table& table() const { return m_model.table(); }
    /// All columns, in the order of rows shown.
    Table shownTable() const { return m_model.shownTable(); }
    const std::vector<std::size_t>& shownOrder() const { return m_model.order(); }
    /// Columns to hide, first to last, while there is no room for them or nothing in them. They are still
    /// copied and exported.
    void setSpareColumns(std::vector<std::string> keys) { m_spare = std::move(keys); }
    /// This column holds no text, and takes the room that the others leave.
    void setWideColumn(std::string key) { m_wide = std::move(key); }
    /// While all columns are shown, the spare ones stay and the table scrolls sideways.
    void setShowsAllColumns(bool showsAll);
    /// A single click then activates a row, as on a link.
    void setRowsAreLinks();

    std::optional<std::size_t> currentRow() const;
    void setCurrentRow(std::size_t row);

signals:
    void rowChosen(std::size_t row);
    /// The user pressed Enter on the row, or double-clicked it.
    void rowActivated(std::size_t row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    /// A row that would be cut in half is left out.
    void paintEvent(QPaintEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void measureColumns();
    void fitColumns();
    void copy(bool all) const;

    TableModel m_model;
    std::vector<std::string> m_spare;
    std::string m_wide;
    bool m_showsAll = false;
    /// What each column needs to show its values whole.
    std::vector<int> m_widths;
    std::vector<bool> m_isUnknown;
};

} // namespace npuscope
