#include "present/cluster_tables.h"

#include "base/statistics.h"
#include "present/wording.h"

namespace npuscope {

namespace {

/// "0, 2-7". `ranks` are in order; a long list is cut short.
std::string rankRanges(std::span<const int> ranks)
{
    constexpr std::size_t longest = 200;
    std::string text;
    for (std::size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
        if (text.size() > longest)
            return text + ", …";
        while (last + 1 < ranks.size() && ranks[last + 1] - 1 == ranks[last])
            ++last;
        text += (text.empty() ? "" : ", ") + std::to_string(ranks[first]);
        if (last > first)
            text += (last == first + 1 ? ", " : "–") + std::to_string(ranks[last]);
    }
    return text;
}

Table tableOfRanks(const Cluster& cluster)
{
    const auto rankOf = [&](Row index) -> const RankSummary& { return *cluster.ranks[index]; };
    const auto ofSplit = [&](auto value) {
        return [&rankOf, value](Row index) {
            const std::optional<StepSplit>& split = rankOf(index).split;
            return split ? Cell(std::invoke(value, *split)) : Cell();
        };
    };
    const auto ofExposed = [&](Nanos StepSplit::* part) {
        return ofSplit([part](const StepSplit& split) {
            return split.*part > 0 || split.transfer > 0 ? Cell(split.*part) : Cell();
        });
    };
    const auto ofClock = [&](Nanos ClockOffset::* part) {
        return [&cluster, part](Row index) {
            return cluster.pairing.clocks[index] ? Cell(*cluster.pairing.clocks[index].*part) : Cell();
        };
    };
    const auto stepOf = [&](Row index) {
        const RankSummary& rank = rankOf(index);
        return rank.split ? Cell(rank.split->total()) : cellOf(rank.steps.typical);
    };
    const auto overlapOf = [](const StepSplit& split) {
        const Nanos communication = split.exposed + split.overlapped;
        return communication > 0 ? Cell(shareOf(split.overlapped, communication)) : Cell();
    };
    return tabulate<Row>(allRows(cluster.ranks.size()),
                         {{"rank", Quantity::Number, [&](Row index) { return rankNumberOf(rankOf(index)); }},
                          {"stage", Quantity::Number, [&](Row index) { return rankOf(index).device.stage; }},
                          {"step_ns", Quantity::Time, stepOf},
                          {"computing_ns", Quantity::Time, ofSplit(&StepSplit::computing)},
                          {"communication_exposed_ns", Quantity::Time, ofSplit(&StepSplit::exposed)},
                          {"free_ns", Quantity::Time, ofSplit(&StepSplit::free)},
                          {"transfer_ns", Quantity::Time, ofExposed(&StepSplit::transfer)},
                          {"stage_wait_ns", Quantity::Time, ofExposed(&StepSplit::stageWait)},
                          {"rank_wait_ns", Quantity::Time, ofExposed(&StepSplit::rankWait)},
                          {"overlap_share", Quantity::Share, ofSplit(overlapOf)},
                          {"clock_offset_ns", Quantity::TimeChange, ofClock(&ClockOffset::offset)},
                          {"clock_spread_ns", Quantity::Time, ofClock(&ClockOffset::spread)}});
}

Table tableOfUses(const Cluster& cluster, bool byKind)
{
    const auto groupOfUse = [&](const GroupUse& use) -> const ProcessGroup& {
        return cluster.groups.all[use.group].description;
    };
    std::vector<ColumnOf<GroupUse>> columns{
        {"group", Quantity::Text, [&](const GroupUse& use) { return textOrUnknown(groupOfUse(use).name); }},
        {"role", Quantity::Text, [&](const GroupUse& use) { return textOrUnknown(groupOfUse(use).role); }},
        {"ranks", Quantity::Text,
         [&](const GroupUse& use) { return textOrUnknown(rankRanges(groupOfUse(use).ranks.listed())); }},
        {"count", Quantity::Count, &GroupUse::calls},
        {"time_ns", Quantity::Time, &GroupUse::time, Message("column.step_time")},
        {"transfer_ns", Quantity::Time, &GroupUse::transfer},
        {"wait_ns", Quantity::Time,
         [](const GroupUse& use) { return use.transfer ? Cell(use.time - *use.transfer) : Cell(); }},
        {"bytes", Quantity::Bytes, &GroupUse::bytes},
        {"link_bytes_per_second", Quantity::ByteRate,
         [](const GroupUse& use) { return rateCell(use.linkRate); }},
        {"bus_bytes_per_second", Quantity::ByteRate, [](const GroupUse& use) { return rateCell(use.busRate); }},
    };
    if (byKind)
        columns.insert(columns.begin(),
                       {"kind", Quantity::Text, [](const GroupUse& use) { return keyOf(*use.kind); }});
    return tabulate<GroupUse>(byKind ? cluster.byKind : cluster.byGroup, columns);
}

Table tableOfLinks(const Cluster& cluster)
{
    return tabulate<Link>(linksByEnds(cluster),
                          {
                              {"source", Quantity::Number, &Link::source, Message("column.from-rank")},
                              {"target", Quantity::Number, &Link::target, Message("column.to-rank")},
                              {"transport", Quantity::Text, &Link::transport},
                              {"bytes", Quantity::Bytes, &Link::bytes},
                              {"time_ns", Quantity::Time, &Link::time, Message("column.step_time")},
                              {"bytes_per_second", Quantity::ByteRate,
                               [](const Link& link) { return rateCell(link.bytesPerSecond()); },
                               Message("column.link_bytes_per_second")},
                          });
}

Table tableOfWaits(const Cluster& cluster)
{
    std::vector<RankWait> longestFirst = cluster.waits;
    std::ranges::stable_sort(longestFirst, std::greater(), &RankWait::time);
    return tabulate<RankWait>(
        longestFirst, {
                          {"rank", Quantity::Number,
                           [&](const RankWait& wait) { return rankNumberOf(*cluster.ranks[wait.rank]); }},
                          {"peer", Quantity::Number, &RankWait::peer},
                          {"time_ns", Quantity::Time, &RankWait::time, Message("column.wait_ns")},
                          {"is_recorded", Quantity::Flag,
                           [&](const RankWait& wait) { return !cluster.ranks[wait.rank]->waits.empty(); }},
                      });
}

} // namespace

std::string_view keyOf(ClusterTable table)
{
    constexpr std::array<std::string_view, allClusterTables.size()> keys{"ranks", "groups", "links", "waits",
                                                                         "collectives"};
    return keys[static_cast<std::size_t>(table)];
}

Table clusterTable(const Cluster& cluster, ClusterTable table)
{
    switch (table) {
    case ClusterTable::Ranks: return tableOfRanks(cluster);
    case ClusterTable::Links: return tableOfLinks(cluster);
    case ClusterTable::Waits: return tableOfWaits(cluster);
    default: return tableOfUses(cluster, table == ClusterTable::Collectives);
    }
}

Table shownClusterTable(const Cluster& cluster, ClusterTable table)
{
    const Table whole = clusterTable(cluster, table);
    return whole.rows.empty() ? whole : withoutUnknownColumns(whole);
}

Message describeRankCount(const Run& run, std::size_t open)
{
    const auto count = static_cast<std::int64_t>(open);
    const std::int64_t known = run.knownRankCount();
    return count < known ? Message("ranks.some", asCount(count), asCount(known))
                         : countedMessage("ranks.all", count);
}

Message describeOpenRanks(const Run& run, std::size_t open)
{
    const std::vector<int> missing = run.missingRanks();
    if (missing.empty())
        return Message("ranks.open", describeRankCount(run, open));
    return Message(run.statesWorldSize() ? "ranks.open-and-missing" : "ranks.open-and-missing-at-least",
                   describeRankCount(run, open), rankRanges(missing));
}

std::vector<StepPiece> piecesOfSplit(const StepSplit& split, Vendor vendor)
{
    std::vector<StepPiece> pieces{
        {Message("column.computing_ns"), colourOf(Part::Core, vendor), split.computing,
         BudgetLine::OtherCompute},
        {Message("budget.transfer"), Colour::Transfer, split.transfer, BudgetLine::Transfer},
        {Message("budget.stage_wait"), Colour::StageWait, split.stageWait, BudgetLine::StageWait},
        {Message("budget.rank_wait"), Colour::Communication, split.rankWait, BudgetLine::RankWait},
        {Message("budget.communication"), Colour::Communication,
         split.exposed - split.transfer - split.stageWait - split.rankWait, BudgetLine::Communication},
        {Message("column.free_ns"), Colour::Idle, split.free, BudgetLine::IdleOther}};
    // What rounding leaves over is no piece.
    std::erase_if(pieces, [](const StepPiece& piece) { return piece.time < 10; });
    return pieces;
}

Table devicesTable(std::span<const RankPtr> ranks)
{
    std::vector<ColumnOf<RankPtr>> columns{
        {"name", Quantity::Text, [](const RankPtr& row) { return placeOf(row->device); }},
        {"time_ns", Quantity::Time, [](const RankPtr& row) { return row->steps.typical; },
         Message("cli.typical")}};
    for (const Part part : allParts)
        columns.emplace_back(
            std::string(keyOf(part)), Quantity::Time,
            [part](const RankPtr& row) {
                return row->typicalParts ? Cell((*row->typicalParts)[part]) : Cell();
            },
            titleOf(part));
    columns.emplace_back(
        "peak_bytes", Quantity::Bytes,
        [](const RankPtr& row) { return row->peakIsImpossible ? Cell() : cellOf(row->peakBytes); },
        Message("column.peak-memory"));
    return withoutBlankColumns(tabulate<RankPtr>(ranks, columns));
}

} // namespace npuscope
