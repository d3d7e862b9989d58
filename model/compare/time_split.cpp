#include "compare/time_split.h"

#include <queue>
#include <set>

namespace npuscope {
namespace {

struct ClippedOp {
    TimeRange range;
    std::string_view type;
    std::size_t family;
    bool onAiCpu;
};

/// The ops that run at one moment, counted by what a split tells apart.
class RunningOps {
public:
    bool empty() const { return m_inOrder.empty(); }
    Nanos firstEnd() const { return m_ends.top().first; }

    void add(const ClippedOp& op)
    {
        m_inOrder.insert(&op);
        m_ends.emplace(op.range.end, &op);
        ++m_counts[op.family][op.onAiCpu];
    }

    void endBy(Nanos time)
    {
        for (; !empty() && firstEnd() <= time; m_ends.pop()) {
            const ClippedOp* op = m_ends.top().second;
            m_inOrder.erase(op);
            --m_counts[op->family][op->onAiCpu];
        }
    }

    /// Spare nanoseconds go to the first ops. Among very many they go to the first families, which costs no
    /// pass over the ops.
    void share(Nanos time, TimeSplit& split) const
    {
        constexpr Nanos mostOneByOne = 64;
        const auto give = [&](std::size_t family, bool onAiCpu, Nanos amount) {
            split.time[family] += amount;
            if (onAiCpu)
                split.onAiCpu[family] += amount;
        };
        const Nanos each = time / std::ssize(m_inOrder);
        Nanos spare = time % std::ssize(m_inOrder);
        if (std::ssize(m_inOrder) <= mostOneByOne) {
            for (const ClippedOp* op : m_inOrder)
                give(op->family, op->onAiCpu, each + (spare-- > 0 ? 1 : 0));
            return;
        }
        for (std::size_t family = 0; family < m_counts.size(); ++family) {
            for (const bool onAiCpu : {false, true}) {
                const Nanos count = m_counts[family][onAiCpu];
                give(family, onAiCpu, each * count + std::min(spare, count));
                spare -= std::min(spare, count);
            }
        }
    }

private:
    using End = std::pair<Nanos, const ClippedOp*>;

    std::set<const ClippedOp*> m_inOrder;
    std::priority_queue<End, std::vector<End>, std::greater<>> m_ends;
    std::array<std::array<Nanos, 2>, allFamilies.size()> m_counts{};
};

/// `ops` are in order of start, then length, then type: the order in which spare nanoseconds are handed out.
void shareComputing(std::span<const ClippedOp> ops, TimeSplit& split)
{
    RunningOps running;
    Nanos now = 0;
    for (auto next = ops.begin(); next != ops.end() || !running.empty();) {
        if (running.empty())
            now = next->range.start;
        for (; next != ops.end() && next->range.start <= now; ++next)
            running.add(*next);
        const Nanos until =
            next == ops.end() ? running.firstEnd() : std::min(next->range.start, running.firstEnd());
        running.share(until - now, split);
        now = until;
        running.endBy(now);
    }
}

TimeSplit splitSum(const CompareWindow& window, const std::function<std::size_t(Row)>& groupOf)
{
    const OpTable& ops = window.figures->device->ops;
    TimeSplit split;
    for (Row row = 0; row < ops.size(); ++row) {
        std::size_t cause = groupOf(row);
        if (lineOfOp(*window.figures, row) == BudgetLine::Communication)
            cause = TimeSplit::exposedCommunication;
        if (ops.unit[row] == Unit::Memory)
            cause = TimeSplit::copies;
        split.time[cause] += ops.duration[row];
        if (ops.unit[row] == Unit::AiCpu)
            split.onAiCpu[cause] += window.scaled(ops.duration[row] / window.sumDivisor);
    }
    std::ranges::copy(window.meansOf(split.time, window.sumDivisor), split.time.begin());
    return split;
}

} // namespace

std::string_view causeKey(std::size_t cause)
{
    constexpr std::array<std::string_view, 3> others{"communication_exposed", "copies", "idle"};
    return cause < allFamilies.size() ? keyOf(allFamilies[cause]) : others[cause - allFamilies.size()];
}

void forEachRange(const CompareWindow& window,
                  const std::function<void(TimeRange, std::span<const Row>)>& visit)
{
    const OpTable& ops = window.figures->device->ops;
    if (window.isSum()) {
        visit({}, allRows(ops.size()));
        return;
    }
    const Row timed = ops.timedCount();
    std::vector<Row> open;
    std::vector<Row> inside;
    Row next = 0;
    for (const TimeRange range : window.ranges) {
        const auto isOver = [&](Row row) {
            return ops.range(row).end <= range.start && ops.start[row] < range.start;
        };
        std::erase_if(open, isOver);
        for (; next < timed && ops.start[next] < range.end; ++next) {
            if (!isOver(next))
                open.push_back(next);
        }
        // An earlier range that reached further may have let in ops that start after this one.
        inside.clear();
        std::ranges::copy_if(open, std::back_inserter(inside),
                             [&](Row row) { return ops.start[row] < range.end; });
        visit(range, inside);
    }
}

TimeSplit splitWindow(const CompareWindow& window)
{
    return splitWindow(window, [&](Row op) { return static_cast<std::size_t>(window.figures->families[op]); });
}

TimeSplit splitWindow(const CompareWindow& window, const std::function<std::size_t(Row)>& groupOf)
{
    const DeviceRef& device = window.figures->device;
    const OpTable& ops = device->ops;
    if (window.isSum())
        return splitSum(window, groupOf);
    TimeSplit split;
    std::vector<ClippedOp> computing;
    forEachRange(window, [&](TimeRange range, std::span<const Row> rows) {
        computing.clear();
        for (const Row row : rows) {
            const TimeRange clipped = ops.range(row).clippedTo(range);
            if (clipped.length() > 0 && window.figures->activity.partOf(row) < Part::Communication)
                computing.push_back(
                    {clipped, device.text(ops.type[row]), groupOf(row), ops.unit[row] == Unit::AiCpu});
        }
        std::ranges::stable_sort(computing, {}, [](const ClippedOp& op) {
            return std::tuple(op.range.start, op.range.end, op.type);
        });
        shareComputing(computing, split);
        const Parts parts = window.figures->activity.parts(range);
        split.time[TimeSplit::exposedCommunication] += parts[Part::Communication];
        split.time[TimeSplit::copies] += parts[Part::Copies];
        split.time[TimeSplit::idle] += parts[Part::Idle];
    });
    const std::int64_t count = std::ssize(window.ranges);
    std::ranges::copy(window.meansOf(split.time, count), split.time.begin());
    for (Nanos& time : split.onAiCpu)
        time = window.scaled(time / count);
    return split;
}

} // namespace npuscope
