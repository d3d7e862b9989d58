#include "timeline/query_panel.h"

#include "style/text.h"

#include <QFontDatabase>
#include <QShortcut>

namespace npuscope {

namespace {

constexpr std::size_t mostQueryRows = 20'000;

/// Whole numbers in a column named like `duration_ns` read better as times.
void showNanosAsTimes(Table& table)
{
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto isWhole = [&](const std::vector<Cell>& row) {
            const auto* number = std::get_if<std::int64_t>(&row[column]);
            return number ? *number >= 0 && *number <= longestDuration : row[column] == Cell();
        };
        if (TableColumn& kind = table.columns[column];
            kind.key.ends_with("_ns") && kind.key != "start_ns" && std::ranges::all_of(table.rows, isWhole)) {
            kind.quantity = Quantity::Time;
            kind.title = asText(kind.key.substr(0, kind.key.size() - 3));
        }
    }
}

} // namespace

QueryPanel::QueryPanel(Focus& focus)
    : m_focus(focus), m_sql(new QPlainTextEdit(QString::fromStdString(std::string(readyQueries().front().sql))))
{
    setObjectName("card");
    m_sql->setAccessibleName(tr("SQL"));
    m_sql->setTabChangesFocus(true);
    m_sql->setMinimumHeight(50);
    QFont mono = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    mono.setPixelSize(12);
    m_sql->setFont(mono);
    QPushButton* run = makeButton(tr("Run query"), [this] { ask(); }, "primary");
    run->setToolTip(tr("Ctrl+Enter"));
    m_cancel->hide();
    QComboBox* ready = makeCombo(tr("Ready queries"), {}, 16);
    for (const ReadyQuery& query : readyQueries())
        ready->addItem(qt(Message("query." + std::string(query.key))));
    m_body->setMessage(
        tr("Choose a ready query, or write your own"),
        tr("It reads the tables of Save As .sqlite: ops, steps, modules, collectives, slices and devices."));
    QWidget* editor = widgetOf(column({row({{ready, 1}, m_cancel, run}, 6), {m_sql, 1}}, 6));
    setLayout(column({makeSplitter("querySplitter", Qt::Horizontal,
                                   {{editor, 420}, {widgetOf(column({{m_body, 1}, m_status}, 2)), 680}})}));
    layout()->setContentsMargins(10, 8, 10, 6);

    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        new QShortcut(Qt::CTRL | key, this, [this] { ask(); }, Qt::WidgetWithChildrenShortcut);
    connect(ready, &QComboBox::activated, this, [this](int index) {
        m_sql->setPlainText(QString::fromStdString(std::string(readyQueries()[index].sql)));
        ask();
    });
    connect(m_table, &TableView::rowActivated, this, &QueryPanel::openRow);
    connect(&focus, &Focus::viewChanged, this, &QueryPanel::followRun);
}

void QueryPanel::followRun()
{
    if (!m_asked || (m_focus.run() && m_focus.run()->id == m_asked->id))
        return;
    m_asked.reset();
    m_ask = {};
    m_table->setTable({});
    endAsking({});
}

void QueryPanel::ask()
{
    if (std::exchange(m_asked, m_focus.run()) != m_focus.run())
        m_ask = m_focus.access().queriesOn(m_asked);
    m_ops.clear();
    m_cancel->show();
    m_status->setText(tr("Running…"));
    m_job.start([ask = m_ask, sql = m_sql->toPlainText().toStdString()](Progress& progress) {
        try {
            return Answer{ask(sql, mostQueryRows, progress)};
        } catch (const QueryError& error) {
            return Answer{{}, error.message};
        }
    });
}

void QueryPanel::endAsking(const QString& status)
{
    m_job.cancel();
    m_cancel->hide();
    m_status->setText(status);
}

void QueryPanel::showAnswer(Answer answer)
{
    Table& table = answer.result.table;
    m_ops = std::move(answer.result.ops);
    QStringList status{answer.result.isCut ? tr("The first %1 rows").arg(countText(std::ssize(table.rows)))
                                           : tr("Rows: %1").arg(countText(std::ssize(table.rows)))};
    if (!m_asked->unreadRanks.empty())
        status += tr("without the ranks that are not read yet");
    status += std::ranges::any_of(m_ops, &std::optional<OpOfRank>::has_value)
                  ? tr("double-click one to see its op")
                  : tr("select device and op for rows that lead to the timeline");
    endAsking(answer.error.empty() ? status.join(u" · ") : QString());
    m_body->setMessage(answer.error.empty() ? QString() : tr("The query did not run"), qt(answer.error));
    showNanosAsTimes(table);
    m_table->setTable(std::move(table));
}

void QueryPanel::openRow(std::size_t line)
{
    if (const std::optional<OpOfRank> op = line < m_ops.size() ? m_ops[line] : std::nullopt)
        m_focus.setRun(m_focus.run(), m_focus.run()->indexOfSameRank(*m_asked, op->rank),
                       [&focus = m_focus, op] { focus.showEvent(EventRef::op(op->op)); });
}

} // namespace npuscope
