#include "comparing/twin_timelines.h"

#include "present/comparison_text.h"
#include "present/wording.h"
#include "style/text.h"
#include "timeline/timeline_view.h"

namespace npuscope {

TwinTimelines::TwinTimelines() : m_timeline(new TimelineView), m_card(new Card(tr("Side by side"), m_timeline))
{
    m_timeline->setAccessibleName(tr("Both timelines"));
    m_timeline->changeRows([](TimelineRows& rows) { rows.withHost = false; });
    QPushButton* host = makeLink(tr("Show host"));
    connect(host, &QPushButton::clicked, this, [this, host] {
        m_timeline->changeRows([](TimelineRows& rows) { rows.withHost = !rows.withHost; });
        host->setText(m_timeline->scene().rows.withHost ? tr("Hide host") : tr("Show host"));
    });
    m_card->addControl(host);
    setLayout(column({m_card}));
    connect(m_timeline, &TimelineView::selectionChanged, this, &TwinTimelines::followSelection);
    connect(m_timeline, &TimelineView::rangeChanged, this, &TwinTimelines::rangeDragged);
    connect(m_timeline, &TimelineView::cleared, this, [this] { lightUp(std::nullopt); });
}

void TwinTimelines::setSides(const std::array<SideChoice, 2>& sides, const std::array<QString, 2>& names)
{
    std::vector<TimelineSide> shown;
    Nanos longest = 0;
    for (const std::size_t index : {0, 1}) {
        const CompareWindow& window = *sides[index].window;
        const TimeRange range = window.shown.value_or(sides[index].view->openingRange());
        const QString part = window.step ? tr("step %1").arg(*window.step) : qt(describe(window));
        const QString title = QStringList{names[index], qt(productName(*window.figures->device.device)), part,
                                          durationText(range.length())}
                                  .join(u" · ");
        shown.push_back({.view = sides[index].view, .origin = range.start, .title = title, .window = range});
        longest = std::max(longest, range.length());
    }
    m_differences.reset();
    m_timeline->setSides(std::move(shown), {0, longest});
    const bool typical =
        sides[0].window->kind == WindowKind::Typical && sides[1].window->kind == WindowKind::Typical;
    m_card->setTitle(typical ? tr("One typical step, side by side") : tr("Side by side"));
    followSelection();
}

void TwinTimelines::setDifferences(std::shared_ptr<const OpDifferences> differences)
{
    m_differences = std::move(differences);
    lightUp(std::nullopt);
}

void TwinTimelines::lightUp(std::optional<std::uint32_t> key)
{
    for (const std::size_t side : {0, 1}) {
        if (!key || !m_differences) {
            m_timeline->setHighlight(side, nullptr);
            continue;
        }
        const std::vector<std::uint32_t>& keys = m_differences->keys.ofOp[side];
        std::vector<Row> ops = allRows(keys.size());
        std::erase_if(ops, [&](Row op) { return keys[op] != *key; });
        m_timeline->setHighlight(side, highlightOps(*m_timeline->scene().sides[side].view, ops));
    }
}

void TwinTimelines::reveal(const OpDifference& row)
{
    const std::size_t side = row.other.time >= row.base.time && row.other.unit ? 1 : 0;
    m_timeline->select(
        SideEvent{side, EventRef::op((side == 0 ? row.base : row.other).kernels.front().example)});
    m_timeline->revealSelection();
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
    m_card->setHint(
        sides[0].selection && sides[1].selection
            ? tr("L aligns the two chosen ops at their starts, R at their ends")
        : selected ? tr("choose an op of the other run too, to align on the pair")
                   : tr("one zoom for both · W S zoom, A D pan · click an op to light up its counterparts"));
    const bool isOp = selected && selected->event.isOp() && m_differences;
    const std::optional<std::uint32_t> key =
        isOp ? std::optional(m_differences->keys.ofOp[selected->side][selected->event.row]) : std::nullopt;
    lightUp(key);
    if (key)
        emit keyChosen(*key);
}

} // namespace npuscope
