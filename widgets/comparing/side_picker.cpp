#include "comparing/side_picker.h"

#include "style/text.h"

namespace npuscope {

SidePicker::SidePicker(const QString& role, Focus& focus)
    : m_run(makeCombo(tr("%1 run").arg(role), {}, 8)), m_device(makeCombo(tr("%1 rank").arg(role), {}, 6)),
      m_window(makeCombo(tr("%1 step or range").arg(role), {}, 9)), m_reader(focus.access())
{
    m_swatch->setFixedSize(10, 10);
    setLayout(
        row({m_swatch, makeLabel(role, 13, QFont::DemiBold), {m_run, 3}, {m_device, 2}, {m_window, 3}}, 6));
    connect(m_run, &QComboBox::activated, this, [this](int index) {
        setChoice({m_runs[index]});
        emit changed(true);
    });
    connect(m_device, &QComboBox::activated, this, [this](int index) {
        setChoice({m_choice.run, static_cast<std::size_t>(index)});
        emit changed(false);
    });
    connect(m_window, &QComboBox::activated, this, [this](int index) {
        m_choice.window = m_windows[index]();
        emit changed(false);
    });
    connect(&m_reader, &RankReader::reading, &focus, &Focus::readingRank);
    connect(&m_reader, &RankReader::failed, this, &SidePicker::readingEnded);
}

void SidePicker::setColour(const QColor& colour)
{
    m_swatch->setStyleSheet(QStringLiteral("background: %1; border-radius: 2px").arg(colour.name()));
}

void SidePicker::setRuns(std::vector<RunPtr> runs)
{
    m_runs = std::move(runs);
    m_run->clear();
    for (const RunPtr& run : m_runs)
        m_run->addItem(qt(run->name));
    const auto same = std::ranges::find(m_runs, m_choice.run ? m_choice.run->id : RunId::None, &Run::id);
    if (same == m_runs.end())
        setChoice({});
    else
        setChoice({*same, (*same)->indexOfSameRank(*m_choice.run, m_choice.viewIndex), m_choice.window,
                   m_choice.view, m_choice.wanted});
}

void SidePicker::setChoice(const SideChoice& choice)
{
    // It keeps its view in memory for the request below.
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): `choice` may be `m_choice`.
    const SideChoice wanted = choice;
    m_choice = {wanted.run, wanted.viewIndex, wanted.window, nullptr, wanted.wanted};
    m_dragged.reset();
    m_device->clear();
    m_window->clear();
    if (wanted.run) {
        m_run->setCurrentIndex(
            static_cast<int>(std::ranges::find(m_runs, wanted.run->id, &Run::id) - m_runs.begin()));
        for (const RankPtr& rank : wanted.run->ranks)
            m_device->addItem(qt(placeOf(rank->device)));
        m_device->setCurrentIndex(static_cast<int>(wanted.viewIndex));
        m_device->setVisible(m_device->count() > 1);
    }
    m_awaitsView = false;
    m_reader.request(wanted.run, wanted.viewIndex, [this](const ViewPtr& view) { takeView(view); });
    m_awaitsView = isReading();
}

void SidePicker::takeView(const ViewPtr& view)
{
    m_choice.view = view;
    const FiguresPtr figures = view ? view->figures : nullptr;
    if (const std::optional<SavedWindow> wanted = std::exchange(m_choice.wanted, std::nullopt);
        wanted && figures)
        m_choice.window = restoredWindow(figures, *wanted);
    else if (!m_choice.window || m_choice.window->figures != figures)
        m_choice.window = figures ? defaultWindow(figures) : std::nullopt;
    listWindows();
    if (std::exchange(m_awaitsView, false))
        emit readingEnded();
}

void SidePicker::offerRange(std::optional<TimeRange> range)
{
    m_dragged = range;
    listWindows();
}

void SidePicker::listWindows()
{
    constexpr std::size_t mostNames = 20;
    m_window->clear();
    m_windows.clear();
    const std::optional<CompareWindow>& current = m_choice.window;
    m_window->setVisible(current.has_value());
    if (!current)
        return;
    const FiguresPtr figures = current->figures;
    const auto add = [&](const QString& title, bool isCurrent, auto make) {
        m_window->addItem(title);
        m_windows.emplace_back(std::move(make));
        if (isCurrent)
            m_window->setCurrentIndex(m_window->count() - 1);
    };
    for (const KindFigures& each : figuresByKind(figures->device->steps)) {
        const StepKind kind = each.times.kind;
        add(tr("Typical %1 step").arg(qt(nameOfKind(kind))),
            current->kind == WindowKind::Typical && current->times.kind == kind,
            [=] { return typicalWindow(figures, kind); });
    }
    if (figures->steps.typical && figures->steps.kind == StepKind::Plain)
        add(tr("Typical step"), current->kind == WindowKind::Typical, [=] { return defaultWindow(figures); });
    if (wholeWindow(figures))
        add(tr("Whole capture"), current->kind == WindowKind::All, [=] { return wholeWindow(figures); });
    const bool isRange = current->kind == WindowKind::Range;
    if (isRange && current->name.empty())
        add(tr("Range of %1").arg(durationText(current->length)), true, [kept = *current] { return kept; });
    if (m_dragged)
        add(tr("Dragged range"), false, [=, range = *m_dragged] { return rangeWindow(figures, range); });
    for (const std::string& name : rangeNames(*figures->device.capture, mostNames))
        add(qt(name), isRange && current->name == name, [=] { return namedWindow(figures, name); });
    const std::vector<Step>& steps = figures->device->steps;
    for (const std::size_t step : stepsToOffer(steps)) {
        add(tr("Step %1").arg(steps[step].number),
            current->kind == WindowKind::Step && current->step == steps[step].number,
            [=] { return stepWindow(figures, step); });
    }
}

} // namespace npuscope
