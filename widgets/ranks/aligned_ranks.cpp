#include "ranks/aligned_ranks.h"

#include <QStringLiteral>

namespace npuscope {

AlignedRanks::AlignedRanks(Focus& focus) : m_focus(focus)
{
    m_timeline->setAccessibleName(tr("Ranks on one clock"));
    m_timeline->changeRows([](TimelineRows& rows) { rows.withHost = false; });
    addControl(m_choice);
    setBody(m_timeline);
    setTitle(tr("Ranks on one clock"));
    connect(m_choice, &QLineEdit::editingFinished, this, [this] {
        if (m_choice->isModified())
            readChosenRanks();
    });
    connect(m_timeline, &TimelineView::selectionChanged, this, &AlignedRanks::lightUpPartners);
}

void AlignedRanks::setCluster(ClusterPtr cluster, const std::vector<std::size_t>& suggested)
{
    const bool isSameRun = std::exchange(m_run, m_focus.run()->id) == m_focus.run()->id;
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
    if (!m_cluster || !m_focus.run() || m_focus.run()->ranks != m_cluster->ranks)
        return;
    m_job.cancel();
    m_shown.reset();
    m_timeline->setSides({}, {0, 1});
    const RankSides chosen(m_cluster, m_choice->text());
    setMessage(chosen.empty() && chosen.refusal().isEmpty() ? tr("No rank is chosen") : chosen.refusal(),
               tr("Give the numbers of open ranks, with commas between them."));
    if (chosen.empty())
        return;
    m_job.start([access = m_focus.access(), run = m_focus.run(), chosen](Progress& progress) {
        RankSides read = chosen;
        read.readViews(access, *run, progress);
        return read;
    });
}

void AlignedRanks::showSides(const RankSides& sides)
{
    m_shown = sides;
    const DeviceFigures& first = *sides.views().front()->figures;
    const TimeRange step = first.perStep ? first.device->steps[*first.steps.representative].range()
                                         : sides.views().front()->openingRange();
    m_timeline->setSides(sides.sides(step.start), {0, step.length()});
    setHint(sides.describeAlignment());

    constexpr int tallest = 600;
    int height = TimelineScene::rulerHeight + 4;
    for (const ViewPtr& view : sides.views())
        height += 24 * (1 + static_cast<int>(view->lanes().byUnit.size()));
    m_timeline->setMinimumHeight(std::clamp(height, 120, tallest));
}

void AlignedRanks::lightUpPartners()
{
    const std::optional<SideEvent> selected = m_timeline->selection();
    std::vector<HighlightPtr> partners =
        selected && m_shown ? m_shown->partnersOfEvent(*selected) : std::vector<HighlightPtr>();
    partners.resize(m_timeline->scene().sides.size());
    for (std::size_t side = 0; side < partners.size(); ++side)
        m_timeline->setHighlight(side, partners[side]);
}

} // namespace npuscope
