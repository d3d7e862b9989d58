#include "comparing/series_panel.h"

#include "attached/log_panel.h"
#include "base/unicode.h"
#include "charts/parts_bar.h"
#include "charts/time_charts.h"
#include "present/budget_text.h"
#include "present/series_text.h"
#include "questions/comparison_questions.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

SeriesPanel::SeriesPanel(Focus& focus) : m_focus(focus)
{
    m_headline->setObjectName("verdict");
    auto* runs = new Card(tr("Runs"), m_runs, tr("double-click one to compare it with the run before"));
    runs->addControl(makeSmallButton(tr("Rename…"), [this] { emit m_focus.renameRequested(m_chosen); }));
    runs->addControl(makeSmallButton(tr("Move up"), [this] { emit m_focus.moveRequested(m_chosen, -1); }));
    runs->addControl(makeSmallButton(tr("Move down"), [this] { emit m_focus.moveRequested(m_chosen, 1); }));
    auto* budgets = new Card(tr("Where the time goes"), widgetOf(column({{m_budgets, 1}, m_budgetLegend}, 4)));
    offerExport(*budgets, tr("Budgets…"), "budgets", [this] { return seriesBudgetTable(*m_shown.series); });

    QBoxLayout* curves = row({}, 16);
    for (std::size_t index = 0; const QString& title : {tr("Step time"), tr("Loss"), tr("Utilization")}) {
        m_charts.at(index) = new Chart(title);
        curves->addWidget(widgetOf(column({makeMutedLabel(title), {m_charts.at(index++), 1}}, 0)), 1);
    }
    QFrame* charts = frameOf(column({{curves, 1}, m_runLegend}, 2), {15, 7, 15, 6});

    QSplitter* middle = makeSplitter("seriesColumns", Qt::Horizontal, {{budgets, 480}, {m_opsCard, 600}});
    m_body = new OrMessage(widgetOf(
        column({column({m_headline, m_remarks}, 0),
                {makeSplitter("seriesRows", Qt::Vertical, {{runs, 182}, {middle, 205}, {charts, 160}}), 1}},
               6)));
    setLayout(column({m_body}));
    connect(m_runs, &TableView::rowChosen, this,
            [this](std::size_t line) { m_chosen = m_shown.runs[line]->id; });
    connect(m_runs, &TableView::rowActivated, this, [this](std::size_t line) {
        const std::size_t later = std::max<std::size_t>(line, 1);
        emit pairRequested(RunPtr(m_shown.runs[later - 1]), RunPtr(m_shown.runs[later]));
    });
    clear();
}

SeriesPanel::Shown SeriesPanel::readSeries(const RunAccess& access, const std::vector<RunPtr>& runs,
                                           Progress& progress)
{
    Shown shown;
    std::vector<SeriesRun> entries;
    for (const RunPtr& run : runs) {
        const ViewPtr view = access.view(*run, indexOfCommonRank(*run, *runs.front()), progress);
        // The figures alone would not keep the capture in the workspace's sight.
        if (const std::optional<SeriesRun> entry = seriesRunOf(*run, FiguresPtr(view, view->figures.get()))) {
            entries.push_back(*entry);
            shown.runs.push_back(run);
        } else {
            shown.leftOut += qt(run->name);
        }
    }
    if (entries.size() > 1)
        shown.series = std::make_shared<const Series>(compareSeries(std::move(entries)));
    return shown;
}

void SeriesPanel::compute(const std::vector<RunPtr>& runs)
{
    m_job.start(
        [access = m_focus.access(), runs](Progress& progress) { return readSeries(access, runs, progress); });
}

void SeriesPanel::clear()
{
    m_job.cancel();
    m_runs->setTable({});
    m_shown = {};
    for (Chart* chart : m_charts)
        chart->setSpec({});
    m_body->setMessage(tr("Comparing the runs…"));
}

void SeriesPanel::showSeries(Shown shown)
{
    m_runs->setTable({});
    m_shown = std::move(shown);
    if (!m_shown.series) {
        m_body->setMessage(tr("Fewer than two of these runs have steps or ops to compare"));
        return;
    }
    m_body->setMessage({});
    const Series& series = *m_shown.series;
    m_headline->setText(qt(seriesHeadline(series)));
    QStringList remarks{tr("Ratios and verdicts are relative to the first run.")};
    if (!m_shown.leftOut.empty())
        remarks += tr("Left out, with nothing to compare: %1.").arg(m_shown.leftOut.join(u", "));
    if (std::ranges::any_of(m_shown.runs, &Run::synthetic))
        remarks += tr("Synthetic data.");
    m_remarks->setText(asParagraph(remarks));
    m_runs->setTable(seriesRunTable(series));
    const auto chosen = std::ranges::find(m_shown.runs, m_chosen, &Run::id);
    m_runs->setCurrentRow(chosen == m_shown.runs.end() ? 0 : chosen - m_shown.runs.begin());
    m_ops->setTable(seriesOpTable(series));
    m_opsCard->setHint(tr("summed · those that differ most come first"));
    m_opsCard->setMessage(series.ops.empty() ? tr("Logs record no ops") : QString());
    fillBudgets();
    fillCharts();
}

void SeriesPanel::fillBudgets()
{
    std::vector<BarList::Bar> bars;
    std::vector<LegendEntry> entries;
    for (const SeriesRun& run : m_shown.series->runs) {
        std::vector<Portion> portions;
        std::vector<BudgetRow> lines =
            run.budget ? budgetRows(*run.budget, Vendor::Ascend) : std::vector<BudgetRow>();
        std::ranges::sort(lines, {}, &BudgetRow::line);
        portions.reserve(lines.size());
        for (const BudgetRow& line : lines)
            portions.push_back({qt(line.title), theme().of(line.colour), line.time});
        if (portions.empty())
            portions.push_back(
                {qt(Message("cause.unsplit")), theme().of(Colour::NotRecorded), run.window.length});
        for (const Portion& portion : portions) {
            if (portion.time * 25 >= run.window.length &&
                std::ranges::count(entries, portion.title, &LegendEntry::title) == 0)
                entries.push_back({portion.title, portion.colour});
        }
        bars.push_back({qt(run.name), durationText(run.window.length), piecesOf(portions)});
    }
    m_budgets->setBars(std::move(bars));
    m_budgetLegend->setEntries(std::move(entries));
}

void SeriesPanel::fillCharts()
{
    std::vector<LegendEntry> entries;
    std::vector<CompareWindow> windows;
    std::vector<SampleLine> steps;
    std::vector<SampleLine> losses;
    for (const SeriesRun& run : m_shown.series->runs) {
        const LegendEntry entry{qt(elided(run.name, 30)),
                                theme().categories[entries.size() % theme().categories.size()]};
        losses.push_back(lossLine(*m_shown.runs[entries.size()], entry));
        SampleLine& line = steps.emplace_back(SampleLine{entry, {}, run.window.times.warmup.size()});
        for (const Step& step : run.window.figures->device->steps) {
            if (step.kind == run.window.times.kind)
                line.values.push_back(static_cast<double>(step.duration));
        }
        windows.push_back(run.window);
        entries.push_back(entry);
    }
    const auto hasValues = [](const SampleLine& line) { return !line.values.empty(); };
    const std::array isRecorded{
        std::ranges::any_of(steps, hasValues), std::ranges::any_of(losses, hasValues),
        std::ranges::any_of(windows, [](const CompareWindow& window) { return !window.ranges.empty(); })};
    std::array specs{sampleChart(std::move(steps), AxisKind::Time),
                     sampleChart(std::move(losses), AxisKind::Real),
                     TimeCharts::utilizationOfRuns(windows, entries)};
    for (std::size_t index = 0; index < specs.size(); ++index) {
        specs[index].legend = entries;
        specs[index].legendIsElsewhere = true;
        m_charts[index]->parentWidget()->setVisible(isRecorded[index]);
        m_charts[index]->setSpec(std::move(specs[index]));
    }
    m_runLegend->setEntries(std::move(entries));
}

} // namespace npuscope
