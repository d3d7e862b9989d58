#pragma once

#include "device/device_figures.h"
#include "findings/finding.h"
#include "ops/names.h"

#include <functional>
#include <map>
#include <mutex>

namespace npuscope {

/// Whether one of the ops `rows`, or a call on the host, is of that kind.
bool showsKind(const DeviceFigures& figures, std::span<const Row> rows, NameTrait trait, SliceRole hostRole);

/// Some steps of one device, else its time from first op to last.
class DeviceWindow {
public:
    /// `ranges` are in order of start.
    DeviceWindow(FiguresPtr figures, std::span<const TimeRange> ranges);

    const DeviceFigures& figures() const { return *m_figures; }
    const DeviceRef& device() const { return m_figures->device; }
    const OpTable& ops() const { return m_figures->device->ops; }
    /// The ops that start in the window. On a device without covered steps, these are all its ops.
    const std::vector<Row>& rows() const { return m_rows; }
    /// The summed time of the ops, without collectives, since those are mostly waiting.
    Nanos opTime() const { return m_opTime; }
    /// The summed time of the ops that compute on a core.
    Nanos coreOpTime() const { return m_coreOpTime; }
    /// "16 % of op time, collectives aside"
    Message describeShareOfOpTime(Nanos total) const;
    /// The parts of the window's mean step or, without steps, of the whole window.
    const Parts& parts() const { return m_parts; }
    /// The budget that refines `parts`. It is empty unless the device has one.
    const Budget& budget() const { return m_budget; }
    std::size_t stepCount() const { return m_stepCount; }
    bool isCollective(Row row) const { return m_figures->families[row] == Family::Communication; }
    bool shows(NameTrait trait, SliceRole hostRole) const
    {
        return showsKind(*m_figures, m_rows, trait, hostRole);
    }
    Nanos length() const { return m_time.total(); }
    const Coverage& time() const { return m_time; }
    /// A test of one kernel gets no advice on training. Several marked steps are enough, however few ops they
    /// have.
    bool hasEnoughOps() const;
    bool hasTimeline() const { return length() > 0 && hasEnoughOps() && m_figures->has(Capability::IdleTime); }

    template <std::predicate<Row> Test>
    std::vector<Row> select(const Test& test) const
    {
        std::vector<Row> chosen;
        for (const Row row : m_rows) {
            if (test(row))
                appendTo(chosen, row);
        }
        return chosen;
    }
    /// The ops, other than collectives, whose type has that trait. They are looked for once.
    const std::vector<Row>& select(NameTrait trait) const;
    Nanos sum(std::span<const Row> rows) const;
    Coverage unionOf(std::span<const Row> rows) const;
    /// The host slices that have `role`, over the whole capture, in order of start.
    std::vector<TimeRange> hostSpans(SliceRole role) const;
    using CallTest = std::function<bool(const SliceTable&, Row)>;
    /// The host's calls that overlap the window, have `role` if one is given, and pass `test`, which several
    /// threads call.
    std::vector<SliceRef> hostCalls(std::optional<SliceRole> role, const CallTest& test) const;
    std::vector<SliceRef> hostCalls(SliceRole role) const;
    /// Time of the window in `some` and not in `by`.
    Nanos uncovered(const Coverage& some, const Coverage& by) const;
    /// Time of these ops in which no core op ran.
    Nanos exposed(std::span<const Row> rows) const
    {
        return uncovered(unionOf(rows), m_figures->activity.core());
    }
    Nanos idleInside(std::span<const TimeRange> spans) const;

    /// Divides `total` by the number of steps. Without steps it returns `total`.
    Nanos perStep(Nanos total) const;
    /// "470 ms a step", or "470 ms" without steps.
    Message describe(Nanos total) const;
    /// An op's label, short enough for a sentence.
    static std::string shownName(std::string_view label);
    /// "96 calls a step"
    Message describeCalls(std::size_t total) const;

private:
    FiguresPtr m_figures;
    Coverage m_time;
    std::vector<Row> m_rows;
    Nanos m_opTime = 0;
    Nanos m_coreOpTime = 0;
    Parts m_parts;
    Budget m_budget;
    std::size_t m_stepCount;
    /// Rules run side by side.
    mutable std::mutex m_mutex;
    mutable std::map<NameTrait, std::vector<Row>> m_withTrait;
};

} // namespace npuscope
