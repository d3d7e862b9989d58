#include "ranks/rank_sides.h"

#include "style/text.h"

#include <QRegularExpression>
#include <QStringLiteral>

namespace npuscope {

RankSides::RankSides(ClusterPtr cluster, const QString& numbers, std::optional<std::size_t> first)
    : m_cluster(std::move(cluster))
{
    constexpr std::size_t mostRanks = 8;
    if (first)
        m_indices.push_back(*first);
    for (const QString& word :
         numbers.split(QRegularExpression(QStringLiteral("[\\s,;，、]+")), Qt::SkipEmptyParts)) {
        bool isNumber = false;
        const std::optional<std::size_t> index = m_cluster->indexOf(word.toInt(&isNumber));
        if (!isNumber || !index || m_indices.size() == mostRanks) {
            m_refusal = isNumber && index ? tr("At most eight ranks are shown together")
                                          : tr("“%1” is not an open rank").arg(word);
            m_indices.clear();
            return;
        }
        if (std::ranges::count(m_indices, *index) == 0)
            m_indices.push_back(*index);
    }
}

void RankSides::readViews(const RunAccess& access, const Run& run, Progress& progress)
{
    for (const std::size_t index : m_indices)
        m_views.push_back(access.view(run, index, progress));
}

std::optional<ClockOffset> RankSides::clockOf(std::size_t side) const
{
    const std::optional<ClockOffset>& first = m_cluster->pairing.clocks[m_indices.front()];
    const std::optional<ClockOffset>& own = m_cluster->pairing.clocks[m_indices[side]];
    if (side == 0)
        return ClockOffset();
    return first && own
               ? std::optional(ClockOffset{own->offset - first->offset, std::max(own->spread, first->spread)})
               : std::nullopt;
}

std::vector<TimelineSide> RankSides::sides(Nanos origin) const
{
    std::vector<TimelineSide> all;
    for (std::size_t side = 0; side < m_views.size(); ++side) {
        const QString name = qt(placeOf(m_cluster->ranks[m_indices[side]]->device));
        all.push_back({.view = m_views[side],
                       .origin = origin + clockOf(side).value_or(ClockOffset()).offset,
                       .title = clockOf(side) ? name : tr("%1 · on its own clock").arg(name),
                       .hasOnlyOps = true});
    }
    return all;
}

QString RankSides::describeAlignment() const
{
    Nanos error = 0;
    for (std::size_t side = 0; side < m_indices.size(); ++side) {
        if (!clockOf(side))
            return tr("no shared collective aligns these clocks");
        error = std::max(error, clockOf(side)->spread);
    }
    return error == 0
               ? tr("aligned on the ends of collectives · click one to highlight its partners")
               : tr("aligned on the ends of collectives, to within %1 · click one to highlight its partners")
                     .arg(durationText(error));
}

std::vector<HighlightPtr> RankSides::partnersOfEvent(SideEvent event) const
{
    const Device& device = *m_views[event.side]->figures->device.device;
    const Collective* collective = event.event.isOp() ? collectiveOf(device, event.event.row) : nullptr;
    if (!collective)
        return {};
    const std::vector<PairedCall::Member> partners =
        partnersOf(m_cluster->ranks, m_cluster->groups, m_cluster->pairing, m_indices[event.side],
                   collective - device.collectives.data());
    std::vector<HighlightPtr> highlights;
    for (std::size_t side = 0; side < m_views.size() && !partners.empty(); ++side) {
        std::vector<Row> ops;
        if (const auto own = std::ranges::find(partners, m_indices[side], &PairedCall::Member::rank);
            own != partners.end())
            ops.push_back(m_views[side]->figures->device->collectives[own->exchange].op);
        highlights.push_back(highlightOps(*m_views[side], ops));
    }
    return highlights;
}

} // namespace npuscope
