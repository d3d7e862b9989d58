#include "findings/device_window.h"

#include "device/gaps.h"
#include "findings/knowledge.h"

namespace npuscope {

DeviceWindow::DeviceWindow(FiguresPtr figures) : m_figures(std::move(figures))
{
    for (const TimeRange range : m_figures->windowRanges)
        m_time.add(range);
    if (!m_figures->perStep)
        m_rows = allRows(ops().size());
    for (const TimeRange piece : m_figures->perStep ? m_time.pieces() : std::span<const TimeRange>()) {
        for (Row row = ops().firstFrom(piece.start), last = ops().firstFrom(piece.end); row < last; ++row)
            appendTo(m_rows, row);
    }
    m_opTime = sum(m_rows);
}

bool DeviceWindow::hasEnoughOps() const
{
    return static_cast<double>(ops().size()) >= threshold("all.least_ops");
}

std::vector<Row> DeviceWindow::select(const std::function<bool(Row)>& test) const
{
    std::vector<Row> chosen;
    std::ranges::copy_if(m_rows, std::back_inserter(chosen), std::cref(test));
    return chosen;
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

std::vector<TimeRange> DeviceWindow::hostSpans(const std::function<bool(std::string_view)>& test) const
{
    const Capture& capture = *device().capture;
    std::vector<bool> passes(capture.strings.size());
    bool any = false;
    for (std::size_t id = 1; id < passes.size(); ++id) {
        passes[id] = test(capture.strings[static_cast<StringId>(id)]);
        any = any || passes[id];
    }
    std::vector<TimeRange> spans;
    for (const Track& track : capture.tracks) {
        for (Row row = 0; any && !track.device && row < track.slices.size(); ++row) {
            if (passes[indexOf(track.slices.name[row])])
                spans.push_back(track.slices.range(row));
        }
    }
    std::ranges::sort(spans, {}, [](TimeRange span) { return std::pair(span.start, span.end); });
    return spans;
}

Nanos DeviceWindow::uncovered(const Coverage& some, const Coverage& by) const
{
    Nanos total = 0;
    for (const TimeRange stretch : m_time.pieces()) {
        for (const TimeRange piece : some.piecesIn(stretch)) {
            const TimeRange clipped{std::max(piece.start, stretch.start), std::min(piece.end, stretch.end)};
            total += clipped.length() - by.within(clipped);
        }
    }
    return total;
}

Nanos DeviceWindow::idleInside(std::span<const TimeRange> spans) const
{
    Coverage all;
    for (const TimeRange span : spans)
        all.add(span);
    return uncovered(all, m_figures->activity.busy());
}

void DeviceWindow::forEachGap(const Coverage& busy, const std::function<void(TimeRange)>& visit) const
{
    for (const TimeRange stretch : busy.pieces().empty() ? std::span<const TimeRange>() : m_time.pieces())
        forEachGapIn(busy,
                     {std::max(stretch.start, busy.pieces().front().start),
                      std::min(stretch.end, busy.pieces().back().end)},
                     visit);
}

Nanos DeviceWindow::perStep(Nanos total) const
{
    return m_figures->perStep ? total / std::ssize(m_figures->windowRanges) : total;
}

std::string DeviceWindow::describe(Nanos total) const
{
    return m_figures->perStep ? word("finding.cost-a-step", formatDuration(perStep(total)))
                              : formatDuration(total);
}

std::string DeviceWindow::describeCalls(std::size_t total) const
{
    const std::int64_t count = std::max<std::int64_t>(
        1, perStep(static_cast<std::int64_t>(total) * 2 + std::ssize(m_figures->windowRanges)) / 2);
    const std::string calls =
        wordCounted("finding.calls", m_figures->perStep ? count : static_cast<std::int64_t>(total));
    return m_figures->perStep ? word("finding.cost-a-step", calls) : calls;
}

Finding DeviceWindow::costing(Nanos total, std::string title) const
{
    return {.title = std::move(title),
            .cost = length() > 0 ? std::optional(perStep(total)) : std::nullopt,
            .costIsPerStep = m_figures->perStep};
}

} // namespace npuscope
