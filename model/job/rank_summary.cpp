#include "job/rank_summary.h"

#include "base/number_map.h"
#include "base/parallel.h"
#include "base/statistics.h"
#include "hotspots/host_hotspots.h"

#include <bit>
#include <cassert>
#include <map>
#include <ranges>
#include <tuple>

namespace npuscope {

namespace {

std::vector<StepCost> largestCosts(std::vector<StepCost> costs, std::int64_t steps)
{
    std::ranges::sort(costs, {},
                      [](const StepCost& cost) { return std::pair(-cost.time, std::string_view(cost.name)); });
    costs.resize(std::min(costs.size(), mostStepCosts));
    for (StepCost& cost : costs)
        cost.time /= steps;
    return costs;
}

std::vector<StepCost> computeCostsOf(const DeviceFigures& figures)
{
    const OpTable& ops = figures.device->ops;
    NumberMap<Nanos> byShapes;
    figures.forEachTypicalOp([&](Row row) {
        if (figures.families[row] != Family::Communication)
            byShapes[std::uint64_t{indexOf(figures.labelOf(row))} << 32 | indexOf(ops.shapes(row))] +=
                ops.duration[row];
    });
    std::vector<std::pair<Nanos, std::uint64_t>> longestFirst;
    for (const auto& [key, time] : byShapes)
        longestFirst.emplace_back(time, key);
    const auto shapesOf = [&](std::uint64_t key) {
        return figures.device.text(static_cast<StringId>(key & 0xFFFFFFFF));
    };
    std::ranges::sort(longestFirst, {},
                      [&](const auto& entry) { return std::pair(-entry.first, shapesOf(entry.second)); });
    std::vector<StepCost> costs;
    NumberMap<std::size_t> indexOfLabel;
    for (const auto& [time, key] : longestFirst) {
        const auto [entry, isNew] = indexOfLabel.try_emplace(key >> 32, costs.size());
        if (isNew)
            costs.push_back({std::string(figures.device.text(static_cast<StringId>(key >> 32))),
                             std::string(shapesOf(key))});
        costs[entry->second].time += time;
    }
    return largestCosts(std::move(costs), figures.typicalStepCount());
}

std::vector<StepCost> idleCostsOf(const DeviceFigures& figures)
{
    const std::map<std::string, Nanos> byCall = sumIdleTimeByCall(figures, figures.typicalRanges);
    std::vector<StepCost> costs;
    costs.reserve(byCall.size());
    for (const auto& [call, time] : byCall)
        costs.push_back({call, {}, time});
    return largestCosts(std::move(costs), figures.typicalStepCount());
}

/// If there are very many collectives, marks a sample of them. The choice goes by a call's name and its place
/// among those of that name, so all members of a group choose the same calls.
void sampleCollectives(RankSummary& summary)
{
    constexpr std::size_t mostKeptWhole = 5000;
    constexpr std::size_t mostOfGroup = 400;
    if (summary.collectives.size() <= mostKeptWhole)
        return;
    std::vector<std::size_t> counts(summary.groupNames.size());
    for (const CollectiveRecord& record : summary.collectives)
        ++counts[record.group];
    const std::size_t quota = std::clamp<std::size_t>(mostKeptWhole * 4 / 5 / counts.size(), 1, mostOfGroup);
    std::vector<NumberMap<std::size_t>> earlierOfName(counts.size());
    for (CollectiveRecord& record : summary.collectives) {
        // The first of each group keeps the groups in their order.
        const bool isFirst = earlierOfName[record.group].empty();
        const std::size_t hash = MixedHash()(record.nameHash + earlierOfName[record.group][record.nameHash]++);
        record.isSampled =
            isFirst || (hash >> 16) % std::bit_ceil((counts[record.group] + quota - 1) / quota) == 0;
    }
}

void addCollectives(RankSummary& summary, const DeviceFigures& figures)
{
    if (figures.device.capture->lacksCauses)
        return;
    const Device& device = *figures.device.device;
    // A digest has the steps whose ops were recorded, though not those ops.
    const bool perStep = figures.steps.coveredCount > 0;
    std::vector<TimeRange> steps;
    if (perStep) {
        for (const std::size_t step : figures.steps.middle)
            steps.push_back(device.steps[step].range());
    }
    std::ranges::sort(steps, {}, &TimeRange::start);
    const Coverage typical(steps);
    std::map<StringId, std::uint32_t> groups;
    summary.collectives.reserve(device.collectives.size());
    for (const Collective& each : device.collectives) {
        const auto [group, isNew] = groups.try_emplace(each.group, static_cast<std::uint32_t>(groups.size()));
        if (isNew)
            summary.groupNames.emplace_back(figures.device.text(each.group));
        const std::optional<Nanos> start =
            device.ops.isTimed(each.op) ? std::optional(device.ops.start[each.op]) : std::nullopt;
        summary.collectives.push_back(
            {group->second, each.kind, !perStep || (start && typical.within({*start, *start + 1}) > 0), true,
             std::hash<std::string_view>()(figures.device.text(device.ops.name[each.op])), start,
             device.ops.duration[each.op], each.bytes, each.movedBytes, each.transit, each.linkTime});
    }
    if (device.digest) {
        for (const CollectiveSum& sum : device.digest->leftOut) {
            const auto group = groups.find(sum.group);
            summary.collectives.push_back({group == groups.end() ? 0 : group->second, sum.kind, true, false, 0,
                                           std::nullopt, sum.duration, sum.bytes, sum.movedBytes, sum.transit,
                                           sum.linkTime, sum.count});
        }
        return;
    }
    sampleCollectives(summary);
    std::map<std::tuple<std::uint32_t, bool, int>, PeerWait> sums;
    for (const PeerWait& wait : device.waits) {
        const auto index = static_cast<Row>(collectiveOf(device, wait.op) - device.collectives.data());
        if (const CollectiveRecord& record = summary.collectives[index]; record.isTypical)
            sums.try_emplace({record.group, isPointToPoint(record.kind), wait.peer}, PeerWait{index, wait.peer})
                .first->second.time += wait.time;
    }
    std::ranges::copy(std::views::values(sums), std::back_inserter(summary.waits));
}

StepSplit splitOfBudget(const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    Coverage running;
    for (const Collective& collective : device.collectives) {
        if (device.ops.isTimed(collective.op))
            running.add(device.ops.range(collective.op));
    }
    Nanos overlapped = 0;
    for (const TimeRange range : figures.typicalRanges)
        overlapped += running.within(range) - figures.activity.parts(range)[Part::Communication];
    const Parts& parts = *figures.typicalParts;
    const Budget& budget = *figures.budget;
    return {parts.computing(),
            parts[Part::Communication],
            parts.free(),
            std::max<Nanos>(0, overlapped) / figures.typicalStepCount(),
            budget[BudgetLine::Transfer],
            budget[BudgetLine::StageWait],
            budget[BudgetLine::RankWait]};
}

void takeDigest(RankSummary& summary, const Digest& digest)
{
    static_cast<SavedSummary&>(summary) = digest;
    if (!digest.split)
        return;
    summary.perStep = summary.steps.coveredCount > 0;
    summary.collectiveSteps = summary.perStep ? std::ssize(summary.steps.middle) : 1;
    std::ranges::copy(digest.typicalParts, summary.typicalParts.emplace().time.begin());
}

StepSplit splitOfTables(const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    assert(!figures.steps.middle.empty());
    const auto mean = [&](Nanos ReportedStep::* part) {
        Nanos sum = 0;
        for (const std::size_t step : figures.steps.middle)
            sum += device.reportedSteps[step].*part;
        return sum / std::ssize(figures.steps.middle);
    };
    StepSplit split{mean(&ReportedStep::computing), mean(&ReportedStep::exposed), mean(&ReportedStep::free),
                    mean(&ReportedStep::overlapped)};
    Budget lines;
    for (const Collective& collective : device.collectives) {
        lines[BudgetLine::Transfer] += collective.transit.value_or(0);
        lines[waitLineOf(figures.device, collective)] +=
            device.ops.duration[collective.op] - collective.transit.value_or(0);
    }
    Nanos exposed = 0;
    for (const ReportedStep& step : device.reportedSteps)
        exposed += step.exposed;
    // The tables do not tell which collectives were hidden, so these split the exposed time only if next to
    // none was.
    if (exposed > 0 && std::abs(shareOf(lines.total(), exposed) - 1) < 0.02) {
        const auto part = [&](BudgetLine line) {
            return static_cast<Nanos>(static_cast<double>(split.exposed) * shareOf(lines[line], lines.total()));
        };
        split.transfer = part(BudgetLine::Transfer);
        split.stageWait = part(BudgetLine::StageWait);
        split.rankWait = part(BudgetLine::RankWait);
    }
    if (split.stageWait == 0 && device.stage) {
        split.stageWait = mean(&ReportedStep::receiving);
        if (split.stageWait > 0)
            split.transfer = split.rankWait = 0;
    }
    return split;
}

} // namespace

RankPtr summariseRank(const DeviceFigures& figures, RankKey key)
{
    constexpr std::size_t mostTypes = 30;
    const Device& device = *figures.device.device;
    const auto summary = std::make_shared<RankSummary>(RankSummary{figures,
                                                                   {},
                                                                   key,
                                                                   device,
                                                                   device.memory.peakBytes,
                                                                   device.memory.capacityBytes,
                                                                   device.memory.peakIsImpossible(),
                                                                   device.memory.peakIsOfProcess()});
    summary->types.resize(std::min(summary->types.size(), mostTypes));
    summary->types.shrink_to_fit();
    const auto addCosts = [&] {
        if (figures.budget && !device.collectives.empty()) {
            summary->computeCosts = computeCostsOf(figures);
            summary->idleCosts = idleCostsOf(figures);
        }
    };
    runSideBySideIf(device.ops.size() > 50'000, {addCosts, [&] { addCollectives(*summary, figures); }});
    summary->links = device.links;
    summary->opCount = figures.total.count;
    if (figures.has(Capability::StepTable)) {
        summary->split = splitOfTables(figures);
        summary->collectiveSteps = std::ssize(device.reportedSteps);
    } else if (device.digest) {
        takeDigest(*summary, *device.digest);
    } else if (figures.budget) {
        summary->split = splitOfBudget(figures);
        summary->collectiveSteps = figures.typicalStepCount();
    }
    return summary;
}

std::optional<StepSplit> reportedSplitOf(const DeviceFigures& figures)
{
    if (figures.has(Capability::StepTable))
        return splitOfTables(figures);
    return figures.device->digest ? figures.device->digest->split : std::nullopt;
}

} // namespace npuscope
