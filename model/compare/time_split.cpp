#include "compare/time_split.h"

#include "base/statistics.h"

namespace npuscope {
namespace {

struct ClippedOp {
    TimeRange range;
    std::string_view type;
    std::size_t family;
    bool onAiCpu;
};

/// `ops` are in order of start, then length, then type: the order in which spare nanoseconds are handed out.
void shareComputing(std::span<const ClippedOp> ops, TimeSplit& split)
{
    std::vector<const ClippedOp*> running;
    Nanos now = 0;
    for (auto next = ops.begin(); next != ops.end() || !running.empty();) {
        stopIfCancelled(next - ops.begin());
        if (running.empty())
            now = next->range.start;
        for (; next != ops.end() && next->range.start <= now; ++next)
            running.push_back(&*next);
        Nanos until = next == ops.end() ? std::numeric_limits<Nanos>::max() : next->range.start;
        for (const ClippedOp* op : running)
            until = std::min(until, op->range.end);
        for (Nanos index = 0, count = std::ssize(running); index < count; ++index) {
            const Nanos share = (until - now) / count + (index < (until - now) % count ? 1 : 0);
            split.time[running[index]->family] += share;
            split.onAiCpu[running[index]->family] += running[index]->onAiCpu ? share : 0;
        }
        now = until;
        std::erase_if(running, [&](const ClippedOp* op) { return op->range.end <= now; });
    }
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
    const Row timed = ops.timedCount();
    std::vector<Row> open;
    std::vector<Row> inside;
    Row next = 0;
    for (const TimeRange range : window.ranges) {
        stopIfCancelled();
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
    const DeviceRef& device = window.figures->device;
    const OpTable& ops = device->ops;
    OpFamilies families(device);
    TimeSplit split;
    std::vector<ClippedOp> computing;
    forEachRange(window, [&](TimeRange range, std::span<const Row> rows) {
        computing.clear();
        for (const Row row : rows) {
            const TimeRange clipped{std::max(range.start, ops.start[row]),
                                    std::min(range.end, ops.range(row).end)};
            if (clipped.length() > 0 && ops.unit[row] != Unit::Communication && ops.unit[row] != Unit::Memory)
                computing.push_back({clipped, device.text(ops.type[row]),
                                     static_cast<std::size_t>(families(row)), ops.unit[row] == Unit::AiCpu});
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
    std::ranges::copy(meansThatAddUp(split.time, count), split.time.begin());
    for (Nanos& time : split.onAiCpu)
        time /= count;
    return split;
}

} // namespace npuscope
