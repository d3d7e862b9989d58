#pragma once

#include "logs/log_series.h"
#include "store/attachments.h"
#include "style/controls.h"

namespace npuscope {

/// One line of a log, whose numbers are links.
class SampleLinePicker : public QWidget {
    Q_OBJECT

public:
    SampleLinePicker();

    /// Shows the line of `source`, with that number in bold. It hides if the log repeats no line.
    void setLog(std::shared_ptr<const TrainingLog> log, SeriesRef source);

signals:
    /// `title` is a `TitledSeries::title`.
    void numberChosen(const QString& title);

private:
    void showKind(int index);

    std::shared_ptr<const TrainingLog> m_log;
    std::vector<TitledSeries> m_series;
    SeriesRef m_source;
    QComboBox* m_kinds = makeCombo(tr("Kind of line"), {}, 14);
    QLabel* m_line = makeParagraph();
};

} // namespace npuscope
