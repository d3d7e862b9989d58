#include "comparing/twin_timelines.h"

#include "present/comparison_text.h"
#include "present/wording.h"
#include "style/text.h"

namespace npuscope {

TwinTimelines::TwinTimelines()
{
    m_timeline->setAccessibleName(tr("Both timelines"));
    m_timeline->changeRows([](TimelineRows& rows) { rows.withHost = false; });
    QPushButton* host = makeSmallButton(tr("Show host"));
    connect(host, &QPushButton::clicked, this, [this, host] {
        m_timeline->changeRows([](TimelineRows& rows) { rows.withHost = !rows.withHost; });
        host->setText(m_timeline->scene().rows.withHost ? tr("Hide host") : tr("Show host"));
    });
    m_hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_controls = widgetOf(row({{m_hint, 1}, m_reset, host}));
    setLayout(column({{m_timeline, 1}, m_colours}, 3));
    connect(m_timeline, &TimelineView::selectionChanged, this, &TwinTimelines::followSelection);
    connect(m_timeline, &TimelineView::rangeChanged, this, &TwinTimelines::rangeDragged);
    for (const auto signal : {&TimelineView::viewMoved, &TimelineView::marksChanged})
        connect(m_timeline, signal, this, &TwinTimelines::keptChanged);
    connect(m_timeline, &TimelineView::gapChosen, this, [this](TimeRange gap) {
        m_timeline->setRange(gap.shifted(-m_timeline->scene().sides.front().origin));
    });
    connect(m_timeline, &TimelineView::cleared, this, &TwinTimelines::dimNone);
}

void TwinTimelines::setSides(const std::array<SideChoice, 2>& sides, const std::array<QString, 2>& names)
{
    std::vector<TimelineSide> shown;
    Nanos longest = 0;
    for (const std::size_t index : {0, 1}) {
        const CompareWindow& window = *sides[index].window;
        const TimeRange range = window.shown.value_or(sides[index].view->openingRange());
        const QString part = window.step ? tr("step %1").arg(*window.step) : qt(describe(window));
        QStringList title{names[index], qt(productName(*window.figures->device.device)), part};
        // The lane then shows all that was recorded, which is not as long as the step.
        if (window.step && !window.shown)
            title << durationText(window.length) << tr("its start was not recorded");
        else
            title << durationText(range.length());
        shown.push_back(
            {.view = sides[index].view, .origin = range.start, .title = title.join(u" · "), .window = range});
        longest = std::max(longest, range.length());
    }
    const auto isSameSide = [](const TimelineSide& a, const TimelineSide& b) {
        return a.view == b.view && a.window == b.window;
    };
    const bool keepsView = m_wanted || std::ranges::is_permutation(shown, m_sides, isSameSide);
    const KeptTimeline before = keepsView ? kept() : KeptTimeline();
    m_wanted.reset();
    m_sides = std::move(shown);
    m_longest = longest;
    m_timeline->setSides(m_sides, {0, longest});
    m_timeline->restore(before);
    m_colours->refresh();
    followSelection();
}

KeptTimeline TwinTimelines::kept() const
{
    if (m_wanted || m_sides.empty())
        return m_wanted.value_or(KeptTimeline());
    return {.visible = m_timeline->scene().viewport.range(), .marks = m_timeline->scene().marks};
}

void TwinTimelines::showWhole()
{
    const std::vector<TimeMark> marks = m_timeline->scene().marks;
    std::vector<TimelineSide> sides = m_sides;
    for (const std::size_t side : {0, 1}) {
        sides[side].highlight = m_timeline->scene().sides[side].highlight;
        sides[side].shades = m_timeline->scene().sides[side].shades;
    }
    m_timeline->setSides(std::move(sides), {0, m_longest});
    m_timeline->setMarks(marks);
    followSelection();
}

void TwinTimelines::lightUp(const OpKeys& keys, std::uint32_t first, std::uint32_t end)
{
    for (const std::size_t side : {0, 1}) {
        const std::vector<std::uint32_t>& ofOp = keys.ofOp[side];
        std::vector<Row> ops = allRows(ofOp.size());
        std::erase_if(ops, [&](Row op) { return ofOp[op] < first || ofOp[op] >= end; });
        m_timeline->setHighlight(side, highlightOps(*m_timeline->scene().sides[side].view, ops));
    }
}

void TwinTimelines::dimNone()
{
    for (const std::size_t side : {0, 1})
        m_timeline->setHighlight(side, nullptr);
}

void TwinTimelines::scrollTo(const OpDifference& row)
{
    const bool isInNew = row.other.unit && row.other.time >= row.base.time;
    m_timeline->scrollTo(
        {isInNew ? 1U : 0U, EventRef::op((isInNew ? row.other : row.base).kernels.front().example)});
}

void TwinTimelines::reveal(const OpDifference& row)
{
    const auto largestOf = [](const KeySide& side) {
        return side.unit ? std::optional(side.kernels.front().example) : std::nullopt;
    };
    revealOps({largestOf(row.base), largestOf(row.other)});
}

void TwinTimelines::revealOps(const std::array<std::optional<Row>, 2>& ops)
{
    {
        // The row that led here stays the chosen one, though its ops may lie in a row below it.
        const QSignalBlocker quiet(this);
        m_timeline->select(std::nullopt);
        for (const std::size_t side : {0, 1}) {
            if (ops[side] && m_sides[side].view->ops().isTimed(*ops[side]))
                m_timeline->select(SideEvent{side, EventRef::op(*ops[side])});
        }
    }
    m_timeline->revealSelection();
    m_timeline->alignSelections(false);
    m_timeline->setFocus();
}

std::optional<TimeRange> TwinTimelines::draggedRange(std::size_t side) const
{
    const TimelineScene& scene = m_timeline->scene();
    return scene.range ? std::optional(scene.range->shifted(scene.sides[side].origin)) : std::nullopt;
}

void TwinTimelines::followSelection()
{
    const std::vector<TimelineSide>& sides = m_timeline->scene().sides;
    const std::optional<SideEvent> selected = m_timeline->selection();
    if (sides[0].selection && sides[1].selection)
        m_hint->setText(tr("L aligns the two chosen ops at their starts, R at their ends"));
    else if (selected)
        m_hint->setText(tr("choose an op of the other run too, to align on the pair"));
    else
        m_hint->setText(
            tr("one zoom for both · W S zoom, A D pan · click an op to highlight its counterparts"));
    if (selected && selected->event.isOp())
        emit opChosen(selected->side, selected->event.row);
}

} // namespace npuscope
