#pragma once

#include "charts/sample_chart.h"
#include "job/run.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

class Chart;
class LogMessages;
class SampleLinePicker;

/// The loss samples of a run's main log; none if it has no log.
SampleLine lossLine(const Run& run, LegendEntry entry);

/// A run's main log: its assumptions, its charts of step time, throughput and loss, and its messages.
class LogPanel : public QWidget {
    Q_OBJECT

public:
    explicit LogPanel(Focus& focus);

    /// The panel hides if the run has no log.
    void setRun(const RunPtr& run);

private:
    struct Plot {
        Chart* chart;
        Card* card;
    };

    static Plot makePlot(const QString& title);
    void readFields();
    void showOptions();
    void listOtherSeries(const Run& run);
    void drawChosenSeries();
    void drawServing(const ServingSeries& serving);

    Focus& m_focus;
    RunOptions m_options;
    RunPtr m_run;
    QComboBox* m_unit;
    QLineEdit* m_stepsPerLine;
    QLineEdit* m_batchSize;
    QLineEdit* m_target;
    QComboBox* m_dialect;
    QLineEdit* m_pattern;
    SampleLinePicker* m_sample;
    QComboBox* m_charted;
    QLabel* m_assumptions;
    Card* m_assumptionsCard;
    Plot m_steps;
    Plot m_throughput;
    Plot m_loss;
    LogMessages* m_messages;
};

} // namespace npuscope
