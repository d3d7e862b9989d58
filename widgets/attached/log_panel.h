#pragma once

#include "attached/log_messages.h"
#include "attached/sample_line.h"
#include "charts/chart.h"
#include "charts/sample_chart.h"
#include "job/run.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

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
    QComboBox* m_unit = makeCombo(tr("Time unit"), {tr("Assumed"), tr("Seconds"), tr("Milliseconds")});
    QLineEdit* m_stepsPerLine;
    QLineEdit* m_batchSize;
    QLineEdit* m_target;
    QComboBox* m_launch = makeCombo(tr("Launch"), {}, 8);
    QComboBox* m_dialect = makeCombo(tr("Line form"), {}, 8);
    QLineEdit* m_pattern = makeField(tr("Pattern, such as t=([0-9.]+)"), 210);
    SampleLinePicker* m_sample = new SampleLinePicker;
    QComboBox* m_charted = makeCombo(tr("Series"), {}, 12);
    QLabel* m_assumptions = makeParagraph();
    Card* m_assumptionsCard;
    Plot m_steps = makePlot(tr("Logged step time"));
    Plot m_throughput = makePlot(tr("Samples per second"));
    Plot m_loss = makePlot(tr("Loss"));
    QWidget* m_plots = widgetOf(row({{m_steps.card, 1}, {m_throughput.card, 1}, {m_loss.card, 1}}, 12));
    LogMessages* m_messages = new LogMessages(m_focus);
};

} // namespace npuscope
