#include "attached/log_panel.h"
#include "charts/chart.h"
#include "charts/step_charts.h"
#include "pages/page.h"
#include "present/quantities.h"
#include "present/step_table.h"
#include "present/wording.h"
#include "questions/step_question.h"
#include "steps/host_ranges.h"
#include "style/kept_choices.h"
#include "style/text.h"
#include "tables/table_view.h"

namespace npuscope {

/// Every step's time, stacked by cause or by phase.
class StepsPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::StepsPage)

public:
    explicit StepsPage(Focus& focus);

protected:
    void rebuild() override;
    void followRange() override;

private:
    void drawChart();
    void listRanges();
    void listKinds();

    StepAnswer m_answer;
    TileRow* m_tiles = new TileRow;
    QLabel* m_againstStepTable = makeParagraph();
    QTabBar* m_stacking = keptAs("stacking", makeSmallTabs({tr("By cause"), tr("By phase")}));
    Chart* m_chart = new Chart(tr("Step time"));
    Card* m_chartCard =
        new Card(tr("Step time"), m_chart, tr("click a step to open it · drag to zoom, double-click for all"));
    TableView* m_table = new TableView(tr("Steps"));
    Card* m_tableCard = new Card(tr("All steps"), m_table);
    TableView* m_kinds = new TableView(tr("Kinds of step"));
    Card* m_kindsCard = new Card(tr("Kinds of step"), m_kinds, tr("click one to make all pages about it"));
    QWidget* m_middle = widgetOf(row({{m_chartCard, 3}, {m_kindsCard, 2}}, 12));
    QComboBox* m_range = makeCombo(tr("What marks a step"), {}, 24);
    LogPanel* m_log = new LogPanel(focus());
};

StepsPage::StepsPage(Focus& focus) : Page(focus)
{
    m_chartCard->addControl(m_stacking);
    m_table->setSpareColumns(
        {"inferred", "phases_ns.interval", "phases_ns.tail", "phases_ns.forward_backward", "covered"});
    setExportedTable("steps", m_table);
    setContent(column({m_tiles, m_againstStepTable, {m_middle, 1}, {m_tableCard, 1}}, 12), m_log);
    QWidget* rangeRow = widgetOf(row({makeMutedLabel(tr("What marks a step")), m_range, nullptr}));
    static_cast<QBoxLayout*>(widget()->layout())->insertWidget(0, rangeRow);
    connect(m_range, &QComboBox::activated, this, [this] {
        RunOptions options = this->focus().run()->options;
        options.reading.stepRange = m_range->currentData().toString().toStdString();
        emit this->focus().optionsEdited(this->focus().run()->id, options);
    });

    m_kinds->setRowsAreLinks();
    m_kinds->setSpareColumns({"time_ns", "requests", "tokens"});
    connect(m_kinds, &TableView::rowActivated, this, [this](std::size_t line) {
        RunOptions options = this->focus().run()->options;
        options.reading.stepKind = keyOf(m_answer.kinds[line].times.kind);
        emit this->focus().optionsEdited(this->focus().run()->id, options);
    });
    connect(m_stacking, &QTabBar::currentChanged, this, &StepsPage::drawChart);
    connect(m_table, &TableView::rowActivated, this, &StepsPage::openStep);
}

void StepsPage::listRanges()
{
    const DeviceView& view = *focus().view();
    const std::string& chosen = focus().run()->options.reading.stepRange;
    m_range->clear();
    m_range->addItem(tr("Repeating ops"));
    if (view.steps().empty() || view.steps().front().inferred || !chosen.empty()) {
        for (const std::string& name : repeatingRanges(*view.capture))
            m_range->addItem(qt(name), QString::fromStdString(name));
    }
    m_range->setCurrentIndex(std::max(0, m_range->findData(QString::fromStdString(chosen))));
    m_range->parentWidget()->setVisible(m_range->count() > 1);
}

void StepsPage::listKinds()
{
    const std::vector<KindFigures>& kinds = m_answer.kinds;
    m_kindsCard->setVisible(!kinds.empty());
    m_kinds->setTable(withoutBlankColumns(kindTable(kinds)));
    for (std::size_t line = 0; line < kinds.size(); ++line) {
        if (kinds[line].times.kind == m_answer.times.kind)
            m_kinds->setCurrentRow(line);
    }
}

void StepsPage::rebuild()
{
    listRanges();
    const Subject subject = focus().subject();
    const std::vector<Step>& steps = subject.steps();
    m_answer = askSteps(subject);
    m_table->setTable(withoutBlankColumns(m_answer.table));
    m_log->setRun(focus().run());
    // The log's panel takes the place of this explanation.
    if (steps.empty() || m_answer.log) {
        explain(tr("No steps were recorded"),
                subject.has(Capability::KernelTest)
                    ? tr("A kernel test has none. The Overview has its times.")
                    : tr("In PyTorch give the profiler a schedule and call prof.step() after each step. In "
                         "TensorFlow or MindSpore on Ascend turn training_trace on."));
        return;
    }
    const StepTimes& times = m_answer.times;
    listKinds();
    // The table says all that a chart of one bar would.
    m_chartCard->setVisible(steps.size() > 1);
    m_middle->setVisible(steps.size() > 1 || !m_answer.kinds.empty());
    m_againstStepTable->setText(qt(m_answer.againstStepTable));
    m_againstStepTable->setVisible(!m_answer.againstStepTable.empty());
    m_tableCard->setHint(
        hostMarksDiffer(steps)
            ? tr("the host ran ahead; each step is timed on the device, by the work that it launched")
            : tr("elapsed time; the parts add up to the step"));
    const auto against = [&](const Step& step) {
        if (step.duration == times.typical)
            return tr("step %1").arg(step.number);
        return tr("step %1, %2 from typical")
            .arg(step.number)
            .arg(qt(formatChange(step.duration - *times.typical)));
    };
    TileRow& tiles = *m_tiles;
    tiles[0].set(tr("Typical step"), durationText(*times.typical), qt(describeSteps(times)));
    tiles[1].set(tr("Fastest steady step"), durationText(m_answer.fastest.duration), against(m_answer.fastest));
    tiles[2].set(tr("Slowest steady step"), durationText(m_answer.slowest.duration), against(m_answer.slowest));
    if (times.warmup.empty())
        tiles[3].set(tr("Warm-up"), tr("none"), tr("no slow steps at the start"));
    else
        tiles[3].set(tr("Warm-up"), durationText(m_answer.warmupTime),
                     times.warmup.size() == 1 ? tr("the first step")
                                              : tr("the first %1 steps").arg(times.warmup.size()));

    const bool hasPhases =
        std::ranges::any_of(steps, [](const Step& step) { return phasesOf(step).has_value(); });
    const QSignalBlocker quiet(m_stacking);
    m_stacking->setVisible(hasPhases);
    m_stacking->setCurrentIndex(hasPhases && times.coveredCount == 0 ? 1 : 0);
    drawChart();
}

void StepsPage::drawChart()
{
    const ViewPtr view = focus().view();
    StepStacks stacks = m_stacking->currentIndex() == 1 ? stacksByPhase(view->steps())
                                                        : stacksByCause(view->steps(), view->figures.get());
    m_chart->setSpec(
        StepCharts::stacked(view, std::move(stacks), [this](std::size_t step) { openStep(step); }));
}

void StepsPage::followRange()
{
    if (const std::optional<ChartSpan> span = StepCharts::spanOf(*focus().view(), focus().range()))
        m_table->setCurrentRow(static_cast<std::size_t>(span->from + 1));
}

extern const PageEntry stepsPageEntry{"steps", makePage<StepsPage>, [](const Run& run, const DeviceView& view) {
                                          return run.log || !view.steps().empty();
                                      }};

} // namespace npuscope
