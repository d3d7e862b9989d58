#include "ranks/rank_maps.h"

#include "base/statistics.h"
#include "job/ranks.h"
#include "present/cluster_tables.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

namespace {

/// Turns spots that hold ranks as row and column into ones on axes of the ranks that occur.
void placeOnRankAxes(HeatMap::Content& content)
{
    std::map<int, int> rows;
    std::map<int, int> columns;
    for (const HeatMap::Spot& spot : content.spots)
        rows[spot.row] = columns[spot.row] = columns[spot.column] = 0;
    for (auto& [rank, place] : rows) {
        place = static_cast<int>(content.rowTitles.size());
        content.rowTitles += RankMaps::tr("rank %1").arg(rank);
    }
    for (auto& [rank, place] : columns) {
        place = static_cast<int>(content.columnTitles.size());
        content.columnTitles += QString::number(rank);
    }
    for (HeatMap::Spot& spot : content.spots)
        spot = {rows[spot.row], columns[spot.column], spot.strength, spot.item};
}

Nanos ownTimeOf(const RankSummary& rank)
{
    return rank.split ? rank.split->computing + rank.split->free : 0;
}

std::size_t ranksInRow(std::size_t rankCount)
{
    if (rankCount <= 256)
        return 16;
    return rankCount <= 2048 ? 64 : 128;
}

QString briefNumber(double value)
{
    return QString::number(value, 'f', value < 100 ? 1 : 0);
}

} // namespace

HeatMap::Content RankMaps::ofSteps(const ClusterPtr& cluster)
{
    const std::vector<RankPtr>& ranks = cluster->ranks;
    const std::size_t width = ranksInRow(ranks.size());
    HeatMap::Content content{.colour = theme().worse};
    for (std::size_t column = 0; column < width; ++column)
        content.columnTitles += u'+' + QString::number(column);
    for (const std::vector<std::size_t>& stage : ranksByStage(ranks)) {
        std::vector<Nanos> times;
        std::ranges::transform(stage, std::back_inserter(times),
                               [&](std::size_t index) { return ownTimeOf(*ranks[index]); });
        const Nanos median = medianOf(times);
        for (std::size_t place = 0; place < stage.size(); ++place) {
            const RankSummary& rank = *ranks[stage[place]];
            if (place % width == 0)
                content.rowTitles +=
                    rank.device.stage ? tr("stage %1 · rank %2").arg(*rank.device.stage).arg(rankNumberOf(rank))
                                      : tr("rank %1").arg(rankNumberOf(rank));
            // A fifth of the step more is as strong as it gets.
            if (rank.split)
                content.spots.push_back(
                    {static_cast<int>(content.rowTitles.size()) - 1, static_cast<int>(place % width),
                     5 * shareOf(ownTimeOf(rank) - median, rank.split->total()), stage[place]});
        }
    }
    content.text = [cluster](std::size_t index) {
        return briefNumber(static_cast<double>(ownTimeOf(*cluster->ranks[index])) / 1e6);
    };
    content.tip = [cluster](std::size_t index) {
        const RankSummary& rank = *cluster->ranks[index];
        QStringList lines{tr("rank %1").arg(rankNumberOf(rank))};
        for (const StepPiece& piece : piecesOfSplit(*rank.split, rank.device.vendor))
            lines += qt(piece.title) + u' ' + durationText(piece.time);
        return lines.join(u'\n');
    };
    return content;
}

HeatMap::Content RankMaps::ofWaits(const ClusterPtr& cluster)
{
    HeatMap::Content content{.colour = theme().of(Unit::Communication)};
    for (std::size_t index = 0; index < cluster->waits.size(); ++index) {
        const RankWait& wait = cluster->waits[index];
        const RankSummary& rank = *cluster->ranks[wait.rank];
        content.spots.push_back({rankNumberOf(rank), wait.peer,
                                 4 * shareOf(wait.time, rank.split ? rank.split->total() : 0), index});
    }
    placeOnRankAxes(content);
    content.text = [cluster](std::size_t index) {
        return briefNumber(static_cast<double>(cluster->waits[index].time) / 1e6);
    };
    content.tip = [cluster](std::size_t index) {
        const RankWait& wait = cluster->waits[index];
        return tr("Rank %1 waits %2 for rank %3")
            .arg(rankNumberOf(*cluster->ranks[wait.rank]))
            .arg(durationText(wait.time))
            .arg(wait.peer);
    };
    return content;
}

HeatMap::Content RankMaps::ofLinks(const ClusterPtr& cluster)
{
    const auto links = std::make_shared<const std::vector<Link>>(linksByEnds(*cluster));

    // Small amounts never reach a link's rate.
    constexpr std::int64_t leastTimedBytes = 1'000'000;
    const auto likenessOf = [](const Link& link) {
        return std::pair(link.transport, std::ilogb(link.bytes + 1) / 4);
    };
    std::map<std::pair<std::string, int>, double> fastest;
    for (const Link& link : *links)
        fastest[likenessOf(link)] = std::max({fastest[likenessOf(link)], link.bytesPerSecond(), 1.0});
    HeatMap::Content content{.colour = theme().accent};
    for (std::size_t index = 0; index < links->size(); ++index) {
        const Link& link = (*links)[index];
        content.spots.push_back({link.source, link.target,
                                 link.bytes < leastTimedBytes
                                     ? 0
                                     : 0.1 + 1.2 * (1 - link.bytesPerSecond() / fastest[likenessOf(link)]),
                                 index});
    }
    placeOnRankAxes(content);
    content.text = [links](std::size_t index) {
        return (*links)[index].bytes < leastTimedBytes ? QStringLiteral("< 1 MB")
                                                       : briefNumber((*links)[index].bytesPerSecond() / 1e9);
    };
    content.tip = [links](std::size_t index) {
        const Link& link = (*links)[index];
        return tr("Rank %1 to rank %2: %3 at %4 over %5")
            .arg(link.source)
            .arg(link.target)
            .arg(qt(asBytes(link.bytes)), qt(asByteRate(link.bytesPerSecond())), qt(link.transport));
    };
    return content;
}

} // namespace npuscope
