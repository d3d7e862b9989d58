#include "tables/table_view.h"

#include "style/controls.h"
#include "style/text.h"
#include "style/theme.h"
#include "tables/cell_painter.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

namespace npuscope {

QAction* offerExport(QWidget& owner, const QString& text, const QString& fileStem,
                     const std::function<Table()>& table, std::optional<TableOf> of)
{
    auto* action = new QAction(text, &owner);
    action->setObjectName("export");
    QObject::connect(action, &QAction::triggered, &owner, [=, &owner] {
        TableExportEvent request(fileStem, table(), of);
        QApplication::sendEvent(owner.window(), &request);
    });
    return action;
}

QList<QAction*> offeredExports(const QWidget& page)
{
    QList<QAction*> actions = page.findChildren<QAction*>("export");
    actions.removeIf(
        [](const QAction* action) { return !static_cast<QWidget*>(action->parent())->isVisible(); });
    return actions;
}

TableView::TableView(const QString& name)
{
    setAccessibleName(name);
    setModel(&m_model);
    setItemDelegate(new CellPainter(m_model, this));
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setMinimumHeight(60);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(20);
    verticalHeader()->setDefaultSectionSize(26);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setFont(uiFont(12, QFont::Medium));
    // A title sorts; it does not select its column.
    disconnect(horizontalHeader(), SIGNAL(sectionPressed(int)), this, SLOT(selectColumn(int)));
    disconnect(horizontalHeader(), SIGNAL(sectionEntered(int)), this, nullptr);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, &m_model, &TableModel::toggleSort);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid())
            emit rowChosen(m_model.sourceRow(index.row()));
    });
    connect(this, &QTableView::doubleClicked, this,
            [this](const QModelIndex& index) { emit rowActivated(m_model.sourceRow(index.row())); });
}

void TableView::setRowsAreLinks()
{
    viewport()->setCursor(Qt::PointingHandCursor);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (QApplication::keyboardModifiers() == Qt::NoModifier)
            emit rowActivated(m_model.sourceRow(index.row()));
    });
}

void TableView::setShowsAllColumns(bool showsAll)
{
    m_showsAll = showsAll;
    fitColumns();
}

void TableView::setTable(Table table)
{
    m_widths.clear();
    m_isUnknown.clear();
    m_model.setTable(std::move(table));
    measureColumns();
    fitColumns();
}

std::optional<std::size_t> TableView::currentRow() const
{
    return currentIndex().isValid() ? std::optional(m_model.sourceRow(currentIndex().row())) : std::nullopt;
}

void TableView::setCurrentRow(std::size_t row)
{
    setCurrentIndex(m_model.index(m_model.shownRow(row), 0));
}

void TableView::measureColumns()
{
    constexpr int sampledRows = 60;
    constexpr int sortMark = 13;
    const QFontMetrics cells(uiFont(13));
    const QFontMetrics titles(uiFont(12, QFont::Medium));
    for (int column = 0; column < m_model.columnCount(); ++column) {
        const TableColumn& kind = table().columns[column];
        int width = kind.quantity == Quantity::Time ? cells.horizontalAdvance(QStringLiteral("88.8 ms")) : 0;
        // Rows from all over the table, since figures grow along it.
        const int stride = std::max(1, m_model.rowCount() / sampledRows);
        for (int row = 0; row < m_model.rowCount(); row += row < sampledRows ? 1 : stride)
            width = std::max(width,
                             cells.horizontalAdvance(m_model.index(row, column).data().toString().left(160)));
        m_isUnknown.push_back(!table().rows.empty() &&
                              std::ranges::all_of(table().rows, [&](const std::vector<Cell>& line) {
                                  return line[column] == Cell();
                              }));
        width += CellPainter::extraWidth(kind.quantity) + 4;
        m_widths.push_back(std::max(width, titles.horizontalAdvance(qt(kind.title)) + sortMark) +
                           2 * CellPainter::padding);
    }
}

void TableView::fitColumns()
{
    const std::vector<TableColumn>& columns = table().columns;
    // Qt resizes the view while the table is being replaced.
    if (m_widths.size() != columns.size())
        return;
    std::vector<bool> hidden(columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column)
        hidden[column] = m_isUnknown[column] && std::ranges::count(m_spare, columns[column].key) > 0;
    // Text columns share what the figures leave, each up to what it needs.
    const auto widthAt = [&](std::size_t column, int textLimit) {
        if (hidden[column])
            return 0;
        return columns[column].quantity == Quantity::Text ? std::min(m_widths[column], textLimit)
                                                          : m_widths[column];
    };
    const auto totalAt = [&](int textLimit) {
        int total = 0;
        for (std::size_t column = 0; column < columns.size(); ++column)
            total += widthAt(column, textLimit);
        return total;
    };
    const int room = viewport()->width();
    const int comfortable = std::clamp(room / 3, 170, 420);
    for (auto key = m_spare.begin(); key != m_spare.end() && !m_showsAll && totalAt(comfortable) > room;
         ++key) {
        if (const auto spare = std::ranges::find(columns, *key, &TableColumn::key); spare != columns.end())
            hidden[spare - columns.begin()] = true;
    }
    int limit = std::max(room, 90);
    while (limit > (m_showsAll ? comfortable : 90) && totalAt(limit) > room)
        limit -= 2;
    // What is left over is spread, so that a name and its figures do not end up at opposite edges.
    const int shown = static_cast<int>(std::ranges::count(hidden, false));
    const int left = std::max(0, room - totalAt(limit));
    const int spare = left / std::max(1, m_wide.empty() ? shown : 3 * shown);
    for (int column = 0; column < std::ssize(columns); ++column) {
        setColumnHidden(column, hidden[column]);
        const bool isWide = !m_wide.empty() && columns[column].key == m_wide;
        if (!hidden[column])
            setColumnWidth(column, widthAt(column, limit) + (isWide ? left - (shown - 1) * spare : spare));
    }
}

void TableView::copy(bool all) const
{
    const Table shown = m_model.shownTable();
    QStringList titles;
    for (const TableColumn& column : shown.columns)
        titles += qt(exportTitle(column, windowTranslator()));
    QString text = titles.join(u'\t') + u'\n';
    for (int row = 0; row < m_model.rowCount(); ++row) {
        if (!all && !selectionModel()->isSelected(m_model.index(row, 0)))
            continue;
        QStringList cells;
        for (const Cell& cell : shown.rows[row])
            cells += qt(spreadsheetText(cell, windowTranslator()));
        text += cells.join(u'\t') + u'\n';
    }
    QApplication::clipboard()->setText(text);
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    const std::optional<std::size_t> row = currentRow();
    if (event->matches(QKeySequence::Copy))
        copy(!selectionModel()->hasSelection());
    else if (row && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        emit rowActivated(*row);
    else if (row && event->key() == Qt::Key_Space)
        m_model.toggleSort(currentIndex().column());
    else
        QTableView::keyPressEvent(event);
}

void TableView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Copy selected rows"), this, [this] { copy(false); })
        ->setEnabled(selectionModel()->hasSelection());
    menu->addAction(tr("Copy table"), this, [this] { copy(true); });
    menu->addAction(tr("Export table…"), this, [this] {
        TableExportEvent request(accessibleName().toLower().replace(u' ', u'-'), shownTable());
        QApplication::sendEvent(window(), &request);
    });
    menu->popup(event->globalPos());
}

void TableView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns();
    viewport()->update();
}

void TableView::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (const int cut = rowAt(viewport()->height()); cut > rowAt(0))
        QPainter(viewport())
            .fillRect(0, rowViewportPosition(cut), viewport()->width(), rowHeight(cut), theme().card);
}

void TableView::scrollContentsBy(int dx, int dy)
{
    QTableView::scrollContentsBy(dx, dy);
    viewport()->update();
}

} // namespace npuscope
