#include "device/idle_pieces.h"

#include "ops/gaps.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

/// Visits `range` in pieces, each with the innermost slice that holds it. The search starts at `hint`, which is
/// left ready for a later range.
template <class Visit>
void forEachInnermost(const SliceTable& slices, TimeRange range, Row& hint, const Visit& visit)
{
    Row next = hint = static_cast<Row>(lowerBoundNear(slices.start, hint, range.start + 1));
    std::optional<Row> open = next == 0 ? std::nullopt : std::optional(next - 1);
    for (Nanos now = range.start; now < range.end;) {
        while (open && slices.range(*open).end <= now)
            open = slices.parentOf(*open);
        const Nanos until = std::min({range.end, open ? slices.range(*open).end : range.end,
                                      next < slices.size() ? slices.start[next] : range.end});
        visit(TimeRange{now, until}, open);
        for (now = until; next < slices.size() && slices.start[next] <= now; ++next)
            open = next;
    }
}

class IdleSplitter {
public:
    IdleSplitter(const DeviceFigures& figures, IdleDetail detail,
                 const std::function<void(const IdlePiece&)>& visit)
        : m_figures(figures), m_capture(*figures.device.capture), m_ops(figures.device->ops), m_detail(detail),
          m_visit(visit)
    {
    }

    void split(TimeRange gap)
    {
        m_gap = gap;
        m_next = static_cast<Row>(lowerBoundNear(m_ops.start, m_next, gap.end));

        const Coverage& loading = m_figures.host.loading;
        if (loading.piecesIn(gap).empty()) {
            charge(gap, isLaunchGap() ? BudgetLine::IdleLaunch : BudgetLine::IdleHost);
            return;
        }
        for (const TimeRange load : loading.piecesIn(gap))
            charge(load.clippedTo(gap), BudgetLine::IdleInput);
        forEachGapIn(loading, gap, [this](TimeRange rest) { charge(rest, BudgetLine::IdleHost); });
    }

private:
    /// Whether the gap is short and lies between two ops. Where launches were recorded, the launch of the
    /// second op must not have returned when the gap began.
    bool isLaunchGap() const
    {
        if (static_cast<double>(m_gap.length()) >= m_longestLaunchGap || m_next == 0 || m_next >= m_timed)
            return false;
        const SliceRef call = m_ops.senderOf(m_next);
        return !m_ops.launch.recorded() || (call && m_capture.rangeOf(call).end > m_gap.start);
    }

    /// A step's mark, or a range around whole steps, says nothing of what the host did.
    bool tellsWhatHostDid(const SliceTable& slices, Row row) const
    {
        if (slices.role[row] != SliceRole::UserRange)
            return slices.role[row] != SliceRole::StepMark;
        const std::vector<Step>& marks = m_capture.hostSteps;
        const auto first = std::ranges::lower_bound(marks, std::optional(slices.start[row]), {}, &Step::start);
        return first == marks.end() || first->range().end > slices.range(row).end;
    }

    void emitPiece(TimeRange range, BudgetLine line, SliceRef call, bool wasLaunched = false) const
    {
        if (line == BudgetLine::IdleHost && !call)
            line = BudgetLine::IdleOther;
        if (range.length() > 0)
            m_visit({range, line, call, m_gap, wasLaunched});
    }

    /// Each moment goes to the first of `threads` that is in a call then.
    void chargeToThreads(std::span<const std::optional<std::uint32_t>> threads, TimeRange range,
                         BudgetLine line)
    {
        if (threads.empty() || range.length() <= 0) {
            emitPiece(range, line, {});
            return;
        }
        if (!threads.front()) {
            chargeToThreads(threads.subspan(1), range, line);
            return;
        }
        const SliceTable& slices = m_capture.tracks[*threads.front()].slices;
        forEachInnermost(slices, range, m_searchHints[*threads.front() % m_searchHints.size()],
                         [&](TimeRange piece, std::optional<Row> row) {
                             if (row && tellsWhatHostDid(slices, *row))
                                 emitPiece(piece, line, {*threads.front(), *row});
                             else
                                 chargeToThreads(threads.subspan(1), piece, line);
                         });
    }

    /// The next op waits for the framework's thread, then for the runtime's. Once both have passed it on, the
    /// host is not the cause.
    void charge(TimeRange range, BudgetLine line)
    {
        if (line != BudgetLine::IdleHost && m_detail == IdleDetail::LinesOnly) {
            emitPiece(range, line, {});
            return;
        }
        const auto threadOf = [](SliceRef call) { return call ? std::optional(call.track) : std::nullopt; };
        SliceRef launch;
        SliceRef queued;
        if (m_next < m_timed) {
            launch = m_ops.launch[m_next];
            queued = m_ops.runtimeCall[m_next];
            if (!launch) {
                emitPiece(range, line, {});
                return;
            }
        }
        const SliceRef lastLaunch = m_next > 0 ? m_ops.launch[m_next - 1] : SliceRef();

        const Nanos launched =
            launch ? std::clamp(m_capture.rangeOf(launch).end, range.start, range.end) : range.end;
        const Nanos sent = queued ? std::clamp(m_capture.rangeOf(queued).end, launched, range.end) : launched;
        // The backward pass has a thread of its own, which is in no call before and after it.
        chargeToThreads(std::array{threadOf(launch), threadOf(lastLaunch), m_figures.host.mainThread},
                        {range.start, launched}, line);
        chargeToThreads(std::array{threadOf(queued)}, {launched, sent}, line);
        emitPiece({sent, range.end}, line, {}, true);
    }

    const DeviceFigures& m_figures;
    const Capture& m_capture;
    const OpTable& m_ops;
    IdleDetail m_detail;
    const std::function<void(const IdlePiece&)>& m_visit;
    const Row m_timed = m_ops.timedCount();
    const double m_longestLaunchGap = threshold("launch-bound.gap_ns");
    TimeRange m_gap;
    /// The first op after the gap.
    Row m_next = 0;
    /// Where the last search of a track ended. Tracks may share an entry: it is only a hint.
    std::array<Row, 64> m_searchHints{};
};

} // namespace

void forEachIdlePiece(const DeviceFigures& figures, const Coverage& time, IdleDetail detail,
                      const std::function<void(const IdlePiece&)>& visit)
{
    IdleSplitter splitter(figures, detail, visit);
    for (const TimeRange stretch : time.pieces())
        forEachGapIn(figures.activity.busy(), stretch, [&](TimeRange gap) { splitter.split(gap); });
}

std::vector<Coverage> idlePortionsOf(const DeviceFigures& figures, const Coverage& time)
{
    constexpr std::size_t gapsInPortion = 10'000;
    std::vector<Coverage> portions(1);
    std::size_t room = gapsInPortion;
    for (TimeRange stretch : time.pieces()) {
        std::span<const TimeRange> busy = figures.activity.busy().piecesIn(stretch);
        for (; busy.size() > room; room = gapsInPortion) {
            busy = busy.subspan(room);
            const Nanos cut = std::max(stretch.start, busy.front().start);
            portions.back().add({std::exchange(stretch.start, cut), cut});
            portions.emplace_back();
        }
        room -= busy.size();
        portions.back().add(stretch);
    }
    return portions;
}

} // namespace npuscope
