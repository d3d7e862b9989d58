#include "device/budget.h"

#include "base/parallel.h"
#include "base/statistics.h"
#include "device/device_figures.h"
#include "device/idle_pieces.h"

#include <queue>
#include <tuple>

namespace npuscope {

namespace {

BudgetLine computeLineOfOp(const DeviceFigures& figures, Row op, double timeAtPeak)
{
    if (timeAtPeak > 0)
        return BudgetLine::BelowPeak;
    return isMatrixFamily(figures.families[op]) ? BudgetLine::Matrix : BudgetLine::OtherCompute;
}

/// Where k core ops overlap, each has a k-th of the time.
void addMatrixTime(Budget& sums, const DeviceFigures& figures, const Coverage& time)
{
    const Device& device = *figures.device.device;
    // A running op is its end and its line.
    using Running = std::pair<Nanos, BudgetLine>;
    std::priority_queue<Running, std::vector<Running>, std::greater<>> running;
    PerBudgetLine<std::int64_t> counts;
    PerBudgetLine<double> times;
    Nanos now = 0;
    std::size_t hint = 0;
    const auto advanceTo = [&](Nanos until) {
        while (!running.empty() && now < until) {
            const Nanos next = std::min(until, running.top().first);
            if (counts[BudgetLine::OtherCompute] < std::ssize(running)) {
                const auto length = static_cast<double>(time.within({now, next}, hint));
                for (const BudgetLine line : {BudgetLine::BelowPeak, BudgetLine::Matrix})
                    times[line] += length * shareOf(counts[line], std::ssize(running));
            }
            for (now = next; !running.empty() && running.top().first <= now; running.pop())
                --counts[running.top().second];
        }
        now = until;
    };

    for (Row row = 0, last = device.ops.firstFrom(time.pieces().back().end); row < last; ++row) {
        const TimeRange range = device.ops.range(row);
        if (figures.activity.partOf(row) != Part::Core || range.length() == 0 ||
            range.end <= time.pieces().front().start)
            continue;
        advanceTo(range.start);
        const double own = arithmeticOf(device, figures.chipPeak, row).timeAtPeak;
        const BudgetLine line = computeLineOfOp(figures, row, own);
        running.emplace(range.end, line);
        ++counts[line];
        if (own > 0)
            times[BudgetLine::AtPeak] += own * shareOf(time.within(range, hint), range.length());
    }
    advanceTo(time.pieces().back().end);
    sums[BudgetLine::AtPeak] = std::llround(std::min(times[BudgetLine::AtPeak], times[BudgetLine::BelowPeak]));
    sums[BudgetLine::BelowPeak] = std::llround(times[BudgetLine::BelowPeak]) - sums[BudgetLine::AtPeak];
    sums[BudgetLine::Matrix] = std::llround(times[BudgetLine::Matrix]);
}

/// Where k collectives overlap, each has a k-th of the exposed time.
void addCommunication(Budget& sums, const DeviceFigures& figures, const Coverage& time)
{
    const Device& device = *figures.device.device;
    if (std::ranges::none_of(device.collectives,
                             [](const Collective& each) { return each.transit.has_value(); }))
        return;
    // These are the moments at which a line gains or loses a running collective.
    std::vector<std::tuple<Nanos, int, BudgetLine>> changes;
    const auto add = [&](TimeRange range, BudgetLine line) {
        if (time.within(range) > 0)
            changes.insert(changes.end(), {{range.start, 1, line}, {range.end, -1, line}});
    };
    for (const Collective& collective : device.collectives) {
        if (!device.ops.isTimed(collective.op))
            continue;
        const TimeRange range = device.ops.range(collective.op);
        const Nanos moving = std::max(range.start, range.end - collective.transit.value_or(0));
        add({range.start, moving}, waitLineOf(figures.device, collective));
        add({moving, range.end}, BudgetLine::Transfer);
    }
    std::ranges::sort(changes);
    PerBudgetLine<std::int64_t> running;
    std::int64_t count = 0;
    Nanos since = 0;
    for (const auto& [now, change, changed] : changes) {
        Nanos exposed = 0;
        if (count > 0) {
            for (const TimeRange piece : time.piecesIn({since, now}))
                exposed += figures.activity.parts(piece.clippedTo({since, now}))[Part::Communication];
        }
        std::int64_t sharing = count;
        for (const BudgetLine line : allBudgetLines) {
            if (running[line] == 0)
                continue;
            const Nanos share = running[line] == sharing ? exposed : exposed / sharing * running[line];
            sums[line] += share;
            exposed -= share;
            sharing -= running[line];
        }
        running[changed] += change;
        count += change;
        since = now;
    }
}

/// `rest` gets what the other lines of its part leave. If it has no time of its own, that is only rounding, and
/// goes to the largest of them.
void giveRemainder(Budget& budget, const Budget& sums, BudgetLine rest, Nanos partSum, Nanos partMean)
{
    Nanos left = partMean;
    BudgetLine largest = rest;
    for (const BudgetLine line : allBudgetLines) {
        if (partOf(line) != partOf(rest) || line == rest)
            continue;
        budget[line] = std::min(budget[line], left);
        left -= budget[line];
        partSum -= sums[line];
        if (budget[line] > budget[largest])
            largest = line;
    }
    budget[partSum > 0 ? rest : largest] += left;
}

} // namespace

std::string_view keyOf(BudgetLine line)
{
    constexpr std::array<std::string_view, allBudgetLines.size()> keys{
        "at_peak",       "below_peak", "matrix",      "other_compute", "ai_cpu",
        "input",         "copies",     "transfer",    "stage_wait",    "rank_wait",
        "communication", "idle_input", "idle_launch", "idle_host",     "idle_other"};
    return keys[static_cast<std::size_t>(line)];
}

Part partOf(BudgetLine line)
{
    switch (line) {
    case BudgetLine::AtPeak:
    case BudgetLine::BelowPeak:
    case BudgetLine::Matrix:
    case BudgetLine::OtherCompute: return Part::Core;
    case BudgetLine::AiCpu: return Part::AiCpu;
    case BudgetLine::Input: return Part::Input;
    case BudgetLine::Copies: return Part::Copies;
    case BudgetLine::Transfer:
    case BudgetLine::StageWait:
    case BudgetLine::RankWait:
    case BudgetLine::Communication: return Part::Communication;
    default: return Part::Idle;
    }
}

BudgetLine lineOfOp(const DeviceFigures& figures, Row op)
{
    const OpTable& ops = figures.device->ops;
    Part part = ops.unit[op] == Unit::AiCpu ? Part::AiCpu : Part::Core;
    if (ops.isTimed(op))
        part = figures.activity.partOf(op);
    else if (figures.families[op] == Family::Communication)
        part = Part::Communication;
    switch (part) {
    case Part::AiCpu: return BudgetLine::AiCpu;
    case Part::Input: return BudgetLine::Input;
    case Part::Communication: return BudgetLine::Communication;
    case Part::Copies: return BudgetLine::Copies;
    default:
        return computeLineOfOp(figures, op,
                               arithmeticOf(*figures.device.device, figures.chipPeak, op).timeAtPeak);
    }
}

BudgetLine waitLineOf(const DeviceRef& device, const Collective& collective)
{
    if (!collective.transit)
        return BudgetLine::Communication;
    return isBetweenStages(device, collective) ? BudgetLine::StageWait : BudgetLine::RankWait;
}

BudgetLine largestLineOf(const Budget& budget, Part part)
{
    return std::ranges::max(allBudgetLines, {}, [&](BudgetLine line) {
        if (partOf(line) != part)
            return Nanos{-1};
        // The line of collectives that cannot be split wins a tie.
        return line == BudgetLine::Communication ? budget[line] + 1 : budget[line];
    });
}

Budget measureBudget(const DeviceFigures& figures, std::span<const TimeRange> ranges, const Parts& parts)
{
    const Coverage time(ranges);
    const Parts partSums = figures.activity.partsOfAll(ranges);
    if (time.total() == 0)
        return {};

    Budget sums;
    const auto addBusyTime = [&] {
        addMatrixTime(sums, figures, time);
        addCommunication(sums, figures, time);
    };
    const std::vector<Coverage> portions = idlePortionsOf(figures, time);
    std::vector<Budget> idleSums(portions.size());
    const auto addIdleTime = [&](std::size_t portion) {
        Budget own;
        forEachIdlePiece(figures, portions[portion], IdleDetail::LinesOnly,
                         [&](const IdlePiece& piece) { own[piece.line] += piece.range.length(); });
        idleSums[portion] = own;
    };
    forEachInParallelIf(portions.size() > 1, portions.size() + 1, [&](std::size_t task) {
        if (task == 0)
            addBusyTime();
        else
            addIdleTime(task - 1);
    });
    for (const Budget& idle : idleSums) {
        for (const BudgetLine line : allBudgetLines)
            sums[line] += idle[line];
    }

    Budget budget;
    for (const BudgetLine line : allBudgetLines) {
        if (line != BudgetLine::IdleOther && line != BudgetLine::Communication)
            budget[line] = sums[line] / std::ssize(ranges);
    }
    for (const BudgetLine rest : {BudgetLine::OtherCompute, BudgetLine::AiCpu, BudgetLine::Input,
                                  BudgetLine::Copies, BudgetLine::Communication, BudgetLine::IdleOther})
        giveRemainder(budget, sums, rest, partSums[partOf(rest)], parts[partOf(rest)]);
    return budget;
}

} // namespace npuscope
