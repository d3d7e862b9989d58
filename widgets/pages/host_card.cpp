#include "pages/host_card.h"

#include "base/strings.h"
#include "present/model_tables.h"
#include "style/text.h"

namespace npuscope {

namespace {

/// Shares stay those of the whole table.
template <class Target>
void keepMatchingRows(Table& table, std::vector<Target>& targets, const std::string& filter)
{
    std::vector<Row> kept = allRows(targets.size());
    std::erase_if(kept,
                  [&](Row line) { return !containsNoCase(exportText(table.rows[line].front()), filter); });
    keepRows(table.rows, kept);
    keepRows(targets, kept);
}

} // namespace

HostCard::HostCard(Focus& focus, TableView* table) : Card({}, table), m_focus(focus), m_table(table)
{
    m_table->setSpareColumns({"mean_ns", "count"});
    connect(&focus, &Focus::leavingView, this, [this] { m_table->setTable({}); });
    connect(m_table, &TableView::rowActivated, this, [this](std::size_t line) {
        if (const auto target = m_targets[line]; std::holds_alternative<SliceRef>(target))
            m_focus.showEvent(EventRef::slice(std::get<SliceRef>(target)));
        else
            m_focus.showRange(std::get<TimeRange>(target));
    });
}

void HostCard::listCalls(const std::string& filter)
{ // The host's calls of a step lie between its marks, wherever the device did their work.
    std::optional<TimeRange> range = m_focus.range();
    for (const Step& step : m_focus.view()->steps())
        range = step.hostMark && step.range() == m_focus.range() ? step.hostMark : range;
    setTitle(tr("Host calls by their own time"));
    const FiguresPtr& figures = m_focus.view()->figures;
    setHint(figures && figures->total.count > 0
                ? tr("on the threads that run the model or launch its ops")
                : tr("no op was recorded on a device; in PyTorch add ProfilerActivity.NPU or .CUDA"));
    m_job.start([capture = m_focus.view()->capture, range, filter](Progress&) {
        const std::vector<HostHotspot> rows = findHostHotspots(*capture, range);
        Listing listing{hostHotspotTable(rows)};
        for (const HostHotspot& each : rows)
            listing.targets.emplace_back(each.longest);
        keepMatchingRows(listing.table, listing.targets, filter);
        return listing;
    });
}

void HostCard::listIdleTime(const std::string& filter)
{
    const FiguresPtr figures = m_focus.view()->figures;
    if (!figures || !figures->budget) {
        m_job.cancel();
        m_table->setTable({});
        setMessage(tr("The idle time is not known"),
                   tr("That needs all ops of the device, with their start times."));
        return;
    }
    const std::optional<TimeRange> range = m_focus.range();
    const std::int64_t steps = figures->perStep && !range ? figures->typicalStepCount() : 0;
    setTitle(steps > 0 ? tr("Idle time in the typical step") : tr("Idle time"));
    setHint(tr("by the call that the next op was waiting for · a double click shows its longest gap"));
    m_job.start([figures, range, steps, filter](Progress&) {
        const std::vector<IdleCause> causes =
            findIdleCauses(*figures, range ? std::vector{*range} : figures->typicalRanges);
        Listing listing{idleCauseTable(causes, steps)};
        for (const IdleCause& cause : causes)
            listing.targets.emplace_back(cause.longestGap);
        keepMatchingRows(listing.table, listing.targets, filter);
        return listing;
    });
}

void HostCard::showListing(Listing listing)
{
    m_targets = std::move(listing.targets);
    m_table->setTable(withoutBlankColumns(listing.table));
    setMessage(
        m_targets.empty() ? tr("Nothing to list") : QString(),
        tr("Clear the filter, or choose the whole capture. In PyTorch, host calls need ProfilerActivity.CPU."));
}

} // namespace npuscope
