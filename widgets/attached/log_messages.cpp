#include "attached/log_messages.h"

#include "style/controls.h"
#include "style/sheet.h"
#include "style/text.h"
#include "tables/table_view.h"

namespace npuscope {

LogMessages::LogMessages() : m_table(new TableView(tr("Messages"))), m_lines(new Sheet(tr("Lines of the log")))
{
    setLayout(row({{new Card(tr("Messages"), m_table, tr("repeats folded")), 1},
                   {new Card(tr("In the log"), m_lines), 1}},
                  12));
    connect(m_table, &TableView::rowChosen, this, &LogMessages::choose);
}

void LogMessages::setLog(std::shared_ptr<const TrainingLog> log)
{
    m_log = std::move(log);
    setVisible(!m_log->messages.empty());
    const auto kindOf = [](const LogMessage& message) {
        const bool isError = message.kind == MessageKind::Error || message.kind == MessageKind::OutOfMemory ||
                             message.kind == MessageKind::TilingFailure;
        return (isError                                ? tr("error")
                : message.kind == MessageKind::Routine ? tr("routine")
                                                       : tr("warning"))
            .toStdString();
    };
    m_table->setTable(tabulate<LogMessage>(
        m_log->messages,
        {{"message", Quantity::Text, [](const LogMessage& message) { return message.text; },
          tr("Message").toStdString()},
         {"kind", Quantity::Text, kindOf, tr("Kind").toStdString()},
         {"count", Quantity::Count,
          [](const LogMessage& message) { return static_cast<std::int64_t>(message.count); }},
         {"line", Quantity::Number,
          [](const LogMessage& message) { return static_cast<std::int64_t>(message.firstLine); },
          tr("Line").toStdString()}}));
    showLine(m_log->failure ? m_log->failure->line : 0);
}

void LogMessages::showLine(std::uint64_t line)
{
    if (!m_log || m_log->messages.empty())
        return;
    const auto after = std::ranges::upper_bound(m_log->messages, line, {}, &LogMessage::firstLine);
    const std::size_t index = std::max<std::ptrdiff_t>(after - m_log->messages.begin(), 1) - 1;
    m_table->setCurrentRow(index);
    choose(index);
}

void LogMessages::choose(std::size_t index)
{
    const LogMessage& message = m_log->messages[index];
    emit linesRequested(m_log->path, message.firstOffset, message.firstLine);
}

void LogMessages::setLines(const std::vector<std::pair<std::uint64_t, std::string>>& lines,
                           std::uint64_t chosen)
{
    m_lines->begin();
    for (const auto& [number, text] : lines)
        m_lines->addLine(
            QStringLiteral("%1: %2").arg(QString::number(number), qt(text).left(number == chosen ? 2000 : 160)),
            number == chosen);
    m_lines->end();
}

} // namespace npuscope
