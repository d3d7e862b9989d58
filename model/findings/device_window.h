#pragma once

#include "device/device_figures.h"
#include "device/names.h"
#include "findings/finding.h"

#include <functional>

namespace npuscope {

/// The part of one device that rules judge: its steady covered steps, else first op to last.
class DeviceWindow {
public:
    explicit DeviceWindow(FiguresPtr figures);

    const DeviceFigures& figures() const { return *m_figures; }
    const DeviceRef& device() const { return m_figures->device; }
    const OpTable& ops() const { return m_figures->device->ops; }
    /// The ops that start in it; all ops, where none has a start.
    const std::vector<Row>& rows() const { return m_rows; }
    Nanos opTime() const { return m_opTime; }
    Nanos length() const { return m_time.total(); }
    const Coverage& time() const { return m_time; }
    /// A test of one kernel gets no advice on training.
    bool hasEnoughOps() const;
    bool hasTimeline() const { return length() > 0 && hasEnoughOps() && !device().capture->omitsOps; }

    std::vector<Row> select(const std::function<bool(Row)>& test) const;
    /// The ops whose type has that trait.
    std::vector<Row> select(NameTrait trait) const;
    Nanos sum(std::span<const Row> rows) const;
    Coverage unionOf(std::span<const Row> rows) const;
    /// The host slices whose name passes `test`, over the whole capture, in order of start.
    std::vector<TimeRange> hostSpans(const std::function<bool(std::string_view)>& test) const;
    /// The same, by role.
    std::vector<TimeRange> hostSpans(SliceRole role) const;
    /// Time of the window in `some` and not in `by`.
    Nanos uncovered(const Coverage& some, const Coverage& by) const;
    /// Time of these ops in which no core op ran.
    Nanos exposed(std::span<const Row> rows) const
    {
        return uncovered(unionOf(rows), m_figures->activity.core());
    }
    Nanos idleInside(std::span<const TimeRange> spans) const;
    /// The gaps of `busy` within the window. Time before its first piece and after its last is no gap.
    void forEachGap(const Coverage& busy, const std::function<void(TimeRange)>& visit) const;

    /// For each steady step; without steps, as it is.
    Nanos perStep(Nanos total) const;
    /// "470 ms a step", or "470 ms" without steps.
    Message describe(Nanos total) const;
    /// "96 calls a step"
    Message describeCalls(std::size_t total) const;
    /// A finding that costs `total` over the window.
    Finding costing(Nanos total, Message title) const;

private:
    FiguresPtr m_figures;
    Coverage m_time;
    std::vector<Row> m_rows;
    Nanos m_opTime = 0;
};

} // namespace npuscope
