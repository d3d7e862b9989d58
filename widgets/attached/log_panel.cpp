#include "attached/log_panel.h"

#include "base/strings.h"
#include "present/log_facts.h"
#include "style/text.h"
#include "style/theme.h"

#include <QRegularExpressionValidator>
#include <ranges>

namespace npuscope {
namespace {

constexpr Nanos oneMillisecond = 1'000'000;
/// The units are in the order of their combo box. Zero stands for no choice.
constexpr std::array<Nanos, 3> timeUnits{0, 1000 * oneMillisecond, oneMillisecond};

QLineEdit* makeNumberField(const QString& hint, const char* form)
{
    QLineEdit* field = makeField(hint, 92);
    field->setPlaceholderText(QStringLiteral("–"));
    field->setClearButtonEnabled(false);
    field->setValidator(new QRegularExpressionValidator(QRegularExpression(form), field));
    return field;
}

std::optional<std::int64_t> ifPositive(std::int64_t number)
{
    return number > 0 ? std::optional(number) : std::nullopt;
}

SampleLine lineOfSeries(SeriesRef series, const QString& title, std::size_t place, double scale = 1)
{
    const std::array colours{theme().accent, theme().of(Unit::AiCpu), theme().better,
                             theme().of(Unit::Communication), theme().muted};
    SampleLine line{{title, colours.at(place)}, series.column->values};
    std::ranges::transform(line.values, line.values.begin(), [&](double value) { return value * scale; });
    return line;
}

} // namespace

SampleLine lossLine(const Run& run, LegendEntry entry)
{
    SampleLine line{std::move(entry)};
    std::ranges::transform(run.logFigures->losses, std::back_inserter(line.values), &LossSample::value);
    return line;
}

LogPanel::Plot LogPanel::makePlot(const QString& title)
{
    auto* chart = new Chart(title);
    auto* card = new Card(title, chart);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return {chart, card};
}

LogPanel::LogPanel(Focus& focus)
    : m_focus(focus), m_stepsPerLine(makeNumberField(tr("Steps per line"), R"(\d{0,9})")),
      m_batchSize(makeNumberField(tr("Batch size"), R"(\d{0,9})")),
      m_target(makeNumberField(tr("Target in ms"), R"(\d{0,9}(\.\d{0,6})?)")),
      m_assumptionsCard(new Card(
          {}, widgetOf(column(
                  {row({makeMutedLabel(tr("Unit")), m_unit, makeMutedLabel(tr("Steps per line")),
                        m_stepsPerLine, makeMutedLabel(tr("Batch")), m_batchSize,
                        makeMutedLabel(tr("Target, ms")), m_target, m_launch, m_dialect, m_pattern, nullptr}),
                   m_sample, m_assumptions}))))
{
    m_assumptionsCard->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    setLayout(column({m_assumptionsCard, {m_plots, 1}, {m_messages, 1}}, 12));
    m_loss.card->addControl(m_charted);
    connect(m_charted, &QComboBox::activated, this, &LogPanel::drawChosenSeries);
    connect(m_sample, &SampleLinePicker::numberChosen, this, [this](const QString& title) {
        m_options.dialect = std::string(numberPrefix) + title.toStdString();
        emit m_focus.optionsEdited(m_run->id, m_options);
    });
    connect(m_launch, &QComboBox::activated, this, [this](int index) {
        m_options.launch = ifPositive(index);
        emit m_focus.optionsEdited(m_run->id, m_options);
    });
    connect(m_unit, &QComboBox::activated, this, &LogPanel::readFields);
    connect(m_dialect, &QComboBox::textActivated, this, [this](const QString& dialect) {
        m_options.dialect = dialect.toStdString();
        emit m_focus.optionsEdited(m_run->id, m_options);
    });
    for (QLineEdit* field : {m_stepsPerLine, m_batchSize, m_target, m_pattern})
        connect(field, &QLineEdit::editingFinished, this, &LogPanel::readFields);
}

void LogPanel::readFields()
{
    for (QLineEdit* field : {m_stepsPerLine, m_batchSize, m_target, m_pattern})
        field->setModified(false);
    RunOptions options = m_options;
    options.timeUnit = ifPositive(timeUnits.at(m_unit->currentIndex()));
    options.stepsPerLine = ifPositive(m_stepsPerLine->text().toLongLong());
    options.batchSize = ifPositive(m_batchSize->text().toLongLong());
    options.target = ifPositive(std::llround(m_target->text().toDouble() * oneMillisecond));
    options.stepPattern = m_pattern->text().toStdString();
    if (std::exchange(m_options, options) != options)
        emit m_focus.optionsEdited(m_run->id, options);
}

void LogPanel::showOptions()
{
    // Options come back once they are applied, and by then the user may be typing the next one.
    const auto fill = [](QLineEdit* field, const QString& text) {
        if (!field->hasFocus() || !field->isModified())
            field->setText(text);
    };
    const auto textOf = [](std::optional<std::int64_t> number) {
        return number ? QString::number(*number) : QString();
    };
    const std::optional<Nanos> target = m_options.target;
    m_unit->setCurrentIndex(
        static_cast<int>(std::ranges::find(timeUnits, m_options.timeUnit.value_or(0)) - timeUnits.begin()));
    fill(m_stepsPerLine, textOf(m_options.stepsPerLine));
    fill(m_batchSize, textOf(m_options.batchSize));
    fill(m_target, target ? QString::number(static_cast<double>(*target) / oneMillisecond, 'f',
                                            QLocale::FloatingPointShortest)
                          : QString());
    fill(m_pattern, QString::fromStdString(m_options.stepPattern));
}

void LogPanel::setRun(const RunPtr& run)
{
    const std::shared_ptr<const TrainingLog>& log = run->log;
    m_run = run;
    m_options = run->options;
    showOptions();
    setVisible(log != nullptr);
    if (!log)
        return;

    const LogFigures& figures = *run->logFigures;
    m_dialect->clear();
    for (const std::string& dialect : figures.dialects)
        m_dialect->addItem(qt(dialect));
    m_dialect->setCurrentText(qt(figures.dialect));
    m_dialect->setVisible(figures.dialects.size() > 1);
    m_launch->clear();
    m_launch->addItem(tr("Any launch"));
    for (std::size_t launch = 1; launch <= figures.launches.size(); ++launch)
        m_launch->addItem(tr("Launch %1").arg(launch));
    m_launch->setCurrentIndex(figures.launch ? static_cast<int>(*figures.launch) + 1 : 0);
    m_launch->setVisible(figures.launches.size() > 1);
    m_unit->setEnabled(figures.takesAssumptions);
    m_stepsPerLine->setEnabled(figures.takesAssumptions);
    m_stepsPerLine->setPlaceholderText(QString::number(figures.stepsPerLine));
    m_assumptionsCard->setTitle(tr("How %1 is read").arg(qt(fileNameIn(log->path))));
    m_sample->setLog(log, figures.source);
    QStringList assumptions{
        tr("%1: %2.").arg(qt(Message("summary.ending")), qt(titleOf(figures.launches.back().ending)))};
    for (const auto& [label, value] : describeLogSeries(*run))
        assumptions += tr("%1: %2.").arg(qt(label), qt(value));
    assumptions += qt(figures.assumptions);
    m_assumptions->setText(asParagraph(assumptions));

    SampleLine times{.entry = {{}, theme().accent}, .warmup = figures.times.warmup.size()};
    for (const Step& step : figures.steps) {
        times.values.push_back(static_cast<double>(step.duration));
        times.numbers.push_back(step.number);
    }
    const Throughput throughput = throughputOf(*run);
    SampleLine rates{{{}, theme().accent}, throughput.rates};
    if (throughput.batchSize)
        rates.numbers = times.numbers;
    m_batchSize->setPlaceholderText(throughput.batchSize ? QString::number(*throughput.batchSize)
                                                         : QStringLiteral("–"));

    std::vector<ChartLevel> timeTarget;
    std::vector<ChartLevel> rateTarget;
    if (m_options.target)
        timeTarget.push_back({static_cast<double>(*m_options.target), tr("target")});
    if (throughput.target)
        rateTarget.push_back({*throughput.target, tr("target")});

    const std::optional<Nanos> typical = figures.times.typical;
    m_steps.card->setMessage(typical ? QString() : tr("No step times"), qt(describeMissingSteps(figures)));
    m_steps.card->setHint(typical ? tr("median %1").arg(durationText(*typical)) : QString());
    m_throughput.card->setVisible(!rates.values.empty());
    m_throughput.card->setHint(throughput.typical ? tr("median %1").arg(*throughput.typical, 0, 'f', 1)
                                                  : QString());

    m_steps.card->setTitle(tr("Logged step time"));
    m_throughput.card->setTitle(tr("Samples per second"));
    m_steps.chart->setSpec(sampleChart({std::move(times)}, AxisKind::Time, timeTarget));
    m_throughput.chart->setSpec(sampleChart({std::move(rates)}, AxisKind::Real, rateTarget));
    if (const std::vector<StepPartSeries> parts = findStepParts(log->samples->printed);
        !parts.empty() && !m_options.batchSize) {
        std::vector<SampleLine> lines;
        for (const StepPartSeries& part : parts | std::views::take(5))
            lines.push_back(lineOfSeries(part.series, qt(part.name), lines.size(), 1e9));
        m_throughput.card->setTitle(tr("Parts of a step"));
        m_throughput.card->show();
        m_throughput.chart->setSpec(sampleChart(std::move(lines), AxisKind::Time));
    }
    const std::optional<ServingSeries> serving = findServingSeries(log->samples->printed);
    if (serving && !typical)
        drawServing(*serving);
    listOtherSeries(*run);
    // A job that crashed before its first step has nothing to chart, and then its lines get the room.
    const bool hasNumbers = !figures.dialects.empty() || !figures.losses.empty() || serving;
    for (QWidget* part : {static_cast<QWidget*>(m_assumptionsCard), m_plots})
        part->setVisible(hasNumbers || !log->failure);
    m_messages->setRun(run);
}

void LogPanel::drawServing(const ServingSeries& serving)
{
    m_steps.card->setTitle(tr("Generated tokens per second"));
    m_steps.card->setMessage({});
    m_steps.chart->setSpec(sampleChart({lineOfSeries(serving.generatedTokens, {}, 0)}, AxisKind::Real));
    if (!serving.running || !serving.waiting)
        return;
    m_throughput.card->setTitle(tr("Requests"));
    m_throughput.card->show();
    m_throughput.chart->setSpec(sampleChart(
        {lineOfSeries(serving.running, tr("running"), 0), lineOfSeries(serving.waiting, tr("waiting"), 1)},
        AxisKind::Real));
}

void LogPanel::listOtherSeries(const Run& run)
{
    QString chosen = m_charted->currentData().toString();
    const std::optional<ServingSeries> serving = findServingSeries(run.log->samples->printed);
    m_charted->clear();
    if (!run.logFigures->losses.empty())
        m_charted->addItem(tr("Loss"));
    for (const TitledSeries& series : listSeries(run.log->samples->printed)) {
        const bool isCache = serving && series.column == serving->cache.column;
        if (series.isWorthCharting || isCache)
            m_charted->addItem(qt(series.title), QString::fromStdString(series.title));
        if (isCache && chosen.isEmpty())
            chosen = QString::fromStdString(series.title);
    }
    m_charted->setCurrentIndex(std::max(0, m_charted->findData(chosen)));
    m_charted->setVisible(m_charted->count() > 1 || m_charted->currentData().isValid());
    drawChosenSeries();
}

void LogPanel::drawChosenSeries()
{
    const LogFigures& figures = *m_run->logFigures;
    const std::vector<TitledSeries> all = listSeries(m_run->log->samples->printed);
    const auto series =
        std::ranges::find(all, m_charted->currentData().toString().toStdString(), &TitledSeries::title);
    SampleLine line =
        series == all.end() ? lossLine(*m_run, {{}, theme().accent}) : lineOfSeries(*series, {}, 0);
    if (line.values.size() == figures.steps.size())
        std::ranges::transform(figures.steps, std::back_inserter(line.numbers), &Step::number);
    m_loss.card->setTitle(series == all.end() ? tr("Loss") : tr("Series"));
    m_loss.card->setVisible(!line.values.empty());
    m_loss.chart->setSpec(sampleChart(
        {std::move(line)}, series != all.end() && series->isTime() ? AxisKind::Time : AxisKind::Real));
}

} // namespace npuscope
