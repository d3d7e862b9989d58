#include "findings/device_window.h"

#include "base/parallel.h"
#include "base/statistics.h"
#include "base/unicode.h"
#include "ops/kernel_names.h"
#include "ops/thresholds.h"

namespace npuscope {

bool showsKind(const DeviceFigures& figures, std::span<const Row> rows, NameTrait trait, SliceRole hostRole)
{
    const OpTable& ops = figures.device->ops;
    auto hasTrait = namesWith(trait, figures.device.capture->strings);
    // Only Ascend names an op after its place in the model.
    const bool byName = figures.device->vendor == Vendor::Ascend;
    const auto isOne = [&](Row row) {
        return hasTrait(ops.type[row]) || hasTrait(ops.frameworkOp[row]) || (byName && hasTrait(ops.name[row]));
    };
    return figures.host.has(hostRole) || std::ranges::any_of(rows, isOne);
}

DeviceWindow::DeviceWindow(FiguresPtr figures, std::span<const TimeRange> ranges)
    : m_figures(std::move(figures)), m_time(ranges), m_parts(m_figures->activity.partsOfAll(ranges)),
      m_stepCount(ranges.size())
{
    if (!ranges.empty())
        std::ranges::copy(meansThatAddUp(m_parts.time, std::ssize(ranges)), m_parts.time.begin());
    std::vector<std::pair<Row, Row>> stretches;
    if (m_figures->perStep) {
        for (const TimeRange piece : m_time.pieces())
            stretches.emplace_back(ops().firstFrom(piece.start), ops().firstFrom(piece.end));
    } else {
        stretches.emplace_back(0, ops().size());
    }
    const auto listRows = [&] {
        m_rows.reserve(ops().size());
        for (const auto& [first, end] : stretches) {
            m_rows.resize(m_rows.size() + (end - first));
            std::iota(m_rows.end() - (end - first), m_rows.end(), first);
        }
    };
    const auto sumTimes = [&] {
        Nanos ofAll = 0;
        Nanos onCores = 0;
        for (const auto& [first, end] : stretches) {
            for (Row row = first; row < end; ++row) {
                ofAll += isCollective(row) ? 0 : ops().duration[row];
                onCores += m_figures->computesOnCore(row) ? ops().duration[row] : 0;
            }
        }
        m_opTime = ofAll;
        m_coreOpTime = onCores;
    };
    runSideBySideIf(ops().size() > 50'000, {listRows, sumTimes});
    if (length() == 0 || !m_figures->budget)
        return;
    if (std::ranges::equal(ranges, m_figures->typicalRanges))
        m_budget = *m_figures->budget;
    else
        m_budget = measureBudget(*m_figures, ranges, m_parts);
}

Message DeviceWindow::describeShareOfOpTime(Nanos total) const
{
    return Message(m_figures->collectiveOps.count > 0 ? "finding.of-compute-time" : "finding.of-op-time",
                   asShare(shareOf(total, m_opTime), 0));
}

bool DeviceWindow::hasEnoughOps() const
{
    return static_cast<double>(m_figures->total.count) >= threshold("all.least_ops") ||
           (m_figures->perStep && !m_figures->steps.inferred && m_figures->steps.steady.size() >= 2 &&
            m_figures->types.size() > 1);
}

const std::vector<Row>& DeviceWindow::select(NameTrait trait) const
{
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_withTrait.find(trait); found != m_withTrait.end())
        return found->second;
    auto hasTrait = namesWith(trait, device().capture->strings);
    return m_withTrait[trait] =
               select([&, &types = ops().type](Row row) { return hasTrait(types[row]) && !isCollective(row); });
}

Nanos DeviceWindow::sum(std::span<const Row> rows) const
{
    return std::accumulate(rows.begin(), rows.end(), Nanos{0},
                           [this](Nanos total, Row row) { return total + ops().duration[row]; });
}

Coverage DeviceWindow::unionOf(std::span<const Row> rows) const
{
    Coverage all;
    for (const Row row : rows) {
        if (ops().isTimed(row))
            all.add(ops().range(row));
    }
    return all;
}

std::vector<TimeRange> DeviceWindow::hostSpans(SliceRole role) const
{
    std::vector<TimeRange> spans;
    if (!m_figures->host.has(role))
        return spans;
    for (const Track& track : device().capture->tracks) {
        const SliceTable& slices = track.slices;
        for (Row row = slices.nextWith(role, 0); row < slices.size(); row = slices.nextWith(role, row + 1))
            spans.push_back(slices.range(row));
    }
    std::ranges::sort(spans, {}, [](TimeRange span) { return std::pair(span.start, span.end); });
    return spans;
}

std::vector<SliceRef> DeviceWindow::hostCalls(std::optional<SliceRole> role, const CallTest& test) const
{
    const std::vector<Track>& tracks = device().capture->tracks;
    std::vector<std::vector<SliceRef>> ofTracks(tracks.size());
    forEachInParallelIf(device().capture->hasLongTrack(), tracks.size(), [&](std::uint32_t track) {
        const SliceTable& slices = tracks[track].slices;
        if (tracks[track].device)
            return;
        const auto next = [&](Row from) { return role ? slices.nextWith(*role, from) : from; };
        for (Row row = next(0); row < slices.size(); row = next(row + 1)) {
            if (test(slices, row) && m_time.within(slices.range(row)) > 0)
                ofTracks[track].push_back({track, row});
        }
    });
    return concatenated(ofTracks);
}

std::vector<SliceRef> DeviceWindow::hostCalls(SliceRole role) const
{
    if (!m_figures->host.has(role))
        return {};
    return hostCalls(role, [](const SliceTable&, Row) { return true; });
}

std::string DeviceWindow::shownName(std::string_view label)
{
    return elided(shortKernelName(label), 70);
}

Nanos DeviceWindow::uncovered(const Coverage& some, const Coverage& by) const
{
    Nanos total = 0;
    std::size_t hint = 0;
    for (const TimeRange stretch : m_time.pieces()) {
        for (const TimeRange piece : some.piecesIn(stretch)) {
            const TimeRange clipped{std::max(piece.start, stretch.start), std::min(piece.end, stretch.end)};
            total += clipped.length() - by.within(clipped, hint);
        }
    }
    return total;
}

Nanos DeviceWindow::idleInside(std::span<const TimeRange> spans) const
{
    return uncovered(Coverage(spans), m_figures->activity.busy());
}

Nanos DeviceWindow::perStep(Nanos total) const
{
    return m_figures->perStep ? total / static_cast<std::int64_t>(m_stepCount) : total;
}

Message DeviceWindow::describe(Nanos total) const
{
    return m_figures->perStep ? Message("finding.cost-a-step", asDuration(perStep(total))) : asDuration(total);
}

Message DeviceWindow::describeCalls(std::size_t total) const
{
    if (!m_figures->perStep)
        return countedMessage("finding.calls", static_cast<std::int64_t>(total));
    // The calls in a step are rounded to the nearest number, but never to zero.
    const std::int64_t count = std::max<std::int64_t>(
        1, perStep(static_cast<std::int64_t>(total) * 2 + static_cast<std::int64_t>(m_stepCount)) / 2);
    return Message("finding.cost-a-step", countedMessage("finding.calls", count));
}

} // namespace npuscope
