#include "ranks/aligned_ranks.h"

#include "present/wording.h"
#include "style/text.h"
#include "timeline/timeline_view.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QStringLiteral>

namespace npuscope {

AlignedRanks::AlignedRanks(Focus& focus)
    : m_focus(focus), m_timeline(new TimelineView), m_choice(makeField(tr("Ranks, such as 0, 5"), 150)),
      m_card(new Card(tr("Ranks on one clock"), m_timeline))
{
    m_timeline->setAccessibleName(tr("Ranks on one clock"));
    m_timeline->changeRows([](TimelineRows& rows) { rows.withHost = false; });
    m_card->addControl(m_choice);
    setLayout(column({m_card}));
    connect(m_choice, &QLineEdit::editingFinished, this, [this] {
        if (m_choice->isModified())
            readChosenRanks();
    });
    connect(m_timeline, &TimelineView::selectionChanged, this, &AlignedRanks::lightUpPartners);
}

void AlignedRanks::setCluster(ClusterPtr cluster, const std::vector<std::size_t>& suggested)
{
    const bool isSameRun = std::exchange(m_run, m_focus.run()->id) == m_run;
    const bool isSameJob = isSameRun && m_cluster && m_cluster->ranks == cluster->ranks;
    m_cluster = std::move(cluster);
    if (!isSameRun || !m_choice->isModified()) {
        QStringList numbers;
        for (const std::size_t index : suggested)
            numbers += QString::number(rankNumberOf(*m_cluster->ranks[index]));
        if (isSameJob && m_choice->text() == numbers.join(u", ") && !m_timeline->scene().sides.empty())
            return;
        m_choice->setText(numbers.join(u", "));
    }
    readChosenRanks();
}

void AlignedRanks::readChosenRanks()
{
    constexpr std::size_t mostRanks = 8;
    if (!m_cluster || !m_focus.run() || m_focus.run()->ranks != m_cluster->ranks)
        return;
    m_job.cancel();
    m_shown.clear();
    m_timeline->setSides({}, {0, 1});
    for (const QString& word :
         m_choice->text().split(QRegularExpression(QStringLiteral("[\\s,;，、]+")), Qt::SkipEmptyParts)) {
        bool isNumber = false;
        const std::optional<std::size_t> index = m_cluster->indexOf(word.toInt(&isNumber));
        if (!isNumber || !index || m_shown.size() == mostRanks) {
            m_card->setMessage(m_shown.size() == mostRanks ? tr("At most eight ranks are shown together")
                                                           : tr("“%1” is not an open rank").arg(word),
                               tr("Give the numbers of open ranks, with commas between them."));
            return;
        }
        m_shown.push_back(*index);
    }
    m_card->setMessage(m_shown.empty() ? tr("No rank is chosen") : QString(),
                       tr("Give the numbers of open ranks, with commas between them."));
    if (m_shown.empty())
        return;
    m_job.start([view = m_focus.access().view, run = m_focus.run(), indices = m_shown](Progress& progress) {
        std::vector<ViewPtr> views;
        std::ranges::transform(indices, std::back_inserter(views),
                               [&](std::size_t index) { return view(*run, index, progress); });
        return views;
    });
}

void AlignedRanks::showViews(const std::vector<ViewPtr>& views)
{
    const DeviceFigures& first = *views.front()->figures;
    const TimeRange step = first.perStep ? first.device->steps[*first.steps.representative].range()
                                         : views.front()->openingRange();
    const std::optional<ClockOffset>& firstClock = m_cluster->pairing.clocks[m_shown.front()];
    std::vector<TimelineSide> sides;
    Nanos error = 0;
    bool areAligned = true;
    for (std::size_t side = 0; side < views.size(); ++side) {
        const std::optional<ClockOffset>& clock = m_cluster->pairing.clocks[m_shown[side]];
        const bool isAligned = side == 0 || (clock && firstClock);
        const QString name = qt(placeName(m_cluster->ranks[m_shown[side]]->device));
        const Nanos origin = step.start + (clock && firstClock ? clock->offset - firstClock->offset : 0);
        sides.push_back({.view = views[side],
                         .origin = origin,
                         .title = isAligned ? name : tr("%1 · on its own clock").arg(name),
                         .window = views[side]->extent()});
        error = std::max(error, clock.value_or(ClockOffset()).spread);
        areAligned = areAligned && isAligned;
    }
    m_timeline->setSides(std::move(sides), {0, step.length()});
    m_card->setHint(
        areAligned && error == 0 ? tr("aligned on the ends of collectives · click one to light up its partners")
        : areAligned
            ? tr("aligned on the ends of collectives, to within %1 · click one to light up its partners")
                  .arg(durationText(error))
            : tr("no shared collective aligns these clocks"));
    constexpr int titleAndRuler = 85;
    constexpr int tallest = 600;
    int height = titleAndRuler;
    for (const ViewPtr& view : views)
        height += 24 * (1 + static_cast<int>(view->byUnit.size()));
    setMinimumHeight(std::clamp(height, 180, tallest));
}

void AlignedRanks::lightUpPartners()
{
    const std::vector<TimelineSide>& sides = m_timeline->scene().sides;
    const std::optional<SideEvent> selected = m_timeline->selection();
    std::span<const PairedCall::Member> partners;
    if (selected && selected->event.isOp()) {
        const Device& device = *sides[selected->side].view->figures->device.device;
        const Collective* collective = collectiveOf(device, selected->event.row);
        const auto isSelected = [&](const PairedCall::Member& member) {
            return member.rank == m_shown[selected->side] && &device.collectives[member.exchange] == collective;
        };
        const std::vector<PairedCall>& calls = m_cluster->pairing.calls;
        if (const auto call = std::ranges::find_if(
                calls, [&](const PairedCall& each) { return std::ranges::any_of(each.members, isSelected); });
            call != calls.end())
            partners = call->members;
    }
    for (std::size_t side = 0; side < sides.size(); ++side) {
        std::vector<Row> ops;
        if (const auto own = std::ranges::find(partners, m_shown[side], &PairedCall::Member::rank);
            own != partners.end())
            ops.push_back(sides[side].view->figures->device->collectives[own->exchange].op);
        m_timeline->setHighlight(side, partners.empty() ? nullptr : highlightOps(*sides[side].view, ops));
    }
}

} // namespace npuscope
