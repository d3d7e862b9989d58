#include "attached/log_messages.h"

#include "logs/crash.h"
#include "present/wording.h"
#include "style/text.h"

namespace npuscope {

LogMessages::LogMessages(Focus& focus) : m_focus(focus)
{
    setLayout(row({{new Card(tr("Messages"), m_table, tr("repeats folded")), 1},
                   {new Card(tr("In the log"), m_lines), 1}},
                  12));
    connect(m_table, &TableView::rowChosen, this, &LogMessages::choose);
    connect(&focus, &Focus::logLineRequested, this, &LogMessages::showLine);
}

void LogMessages::setRun(const RunPtr& run)
{
    m_run = run;
    setVisible(!m_run->log->messages.empty());
    const auto kindOf = [](const LogMessage& message) {
        switch (message.kind) {
        case MessageKind::Error:
        case MessageKind::OutOfMemory:
        case MessageKind::TilingFailure: return tr("error").toStdString();
        case MessageKind::Routine: return tr("routine").toStdString();
        default: return tr("warning").toStdString();
        }
    };
    m_table->setTable(tabulate<LogMessage>(
        m_run->log->messages,
        {{"message", Quantity::Text, &LogMessage::text, asText(tr("Message").toStdString())},
         {"kind", Quantity::Text, kindOf, asText(tr("Kind").toStdString())},
         {"count", Quantity::Count, &LogMessage::count},
         {"line", Quantity::Number, &LogMessage::firstLine, asText(tr("Line").toStdString())}}));
    showLine(m_run->log->failure ? explainCrash(*m_run->log->failure).cause.line : 0);
}

void LogMessages::showLine(std::uint64_t line)
{
    if (!m_run || m_run->log->messages.empty())
        return;
    const auto after = std::ranges::upper_bound(m_run->log->messages, line, {}, &LogMessage::firstLine);
    const std::size_t index = std::max<std::ptrdiff_t>(after - m_run->log->messages.begin(), 1) - 1;
    m_table->setCurrentRow(index);
    choose(index);
    m_chosenLine = std::max(m_chosenLine, line);
}

void LogMessages::choose(std::size_t index)
{
    const LogMessage& message = m_run->log->messages[index];
    m_chosenLine = message.firstLine;
    m_job.start([read = m_focus.access().linesAround, run = m_run, message,
                 translate = windowTranslator()](Progress&) -> LogLines {
        try {
            return read(*run, message);
        } catch (const MessageError& error) {
            return {{message.firstLine, describeError(error, translate)}};
        }
    });
}

void LogMessages::showLines(const LogLines& lines)
{
    m_lines->begin();
    // The chosen line has to be in sight, so only a few come before it.
    const auto isEarly = [this](const auto& line) { return line.first + 3 < m_chosenLine; };
    const bool hasChosen = !lines.empty() && lines.back().first >= m_chosenLine;
    for (const auto& [number, text] : std::ranges::subrange(
             hasChosen ? std::ranges::find_if_not(lines, isEarly) : lines.begin(), lines.end()))
        m_lines->addLine(QStringLiteral("%1: %2").arg(QString::number(number),
                                                      qt(text).left(number == m_chosenLine ? 2000 : 160)),
                         number == m_chosenLine);
    m_lines->end();
}

} // namespace npuscope
