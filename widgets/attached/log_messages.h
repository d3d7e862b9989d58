#pragma once

#include "store/attachments.h"

#include <QWidget>

namespace npuscope {

class Card;
class Sheet;
class TableView;

/// A log's errors and warnings, repeats folded, beside the lines around the chosen one.
class LogMessages : public QWidget {
    Q_OBJECT

public:
    LogMessages();

    /// It hides if the log has no messages.
    void setLog(std::shared_ptr<const TrainingLog> log);
    /// Chooses the last message that starts at or before `line`.
    void showLine(std::uint64_t line);
    /// The answer to `linesRequested`.
    void setLines(const std::vector<std::pair<std::uint64_t, std::string>>& lines, std::uint64_t chosen);

signals:
    void linesRequested(const std::string& path, std::uint64_t offset, std::uint64_t line);

private:
    void choose(std::size_t index);

    std::shared_ptr<const TrainingLog> m_log;
    TableView* m_table;
    Sheet* m_lines;
};

} // namespace npuscope
