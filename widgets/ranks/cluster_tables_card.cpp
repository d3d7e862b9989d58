#include "ranks/cluster_tables_card.h"

#include "present/op_tables.h"
#include "style/text.h"

namespace npuscope {

ClusterTablesCard::ClusterTablesCard(Focus& focus) : m_focus(focus)
{
    setBody(m_table);
    for (const ClusterTable each : allClusterTables)
        m_tabs->addTab(qt(Message("cluster-table." + std::string(keyOf(each)))));
    addControl(m_tabs);
    setMinimumHeight(300);
    m_table->setSpareColumns({"clock_spread_ns", "clock_offset_ns", "overlap_share", "group", "peers"});
    connect(m_tabs, &QTabBar::currentChanged, this, &ClusterTablesCard::fill);
    connect(m_table, &TableView::rowActivated, this, &ClusterTablesCard::openRow);
}

void ClusterTablesCard::setContent(ClusterPtr cluster, CollectiveTimes calls)
{
    m_cluster = std::move(cluster);
    m_calls = std::move(calls);
    fill();
}

std::optional<ClusterTable> ClusterTablesCard::chosenTable() const
{
    return m_tabs->currentIndex() > 0 ? std::optional(allClusterTables.at(m_tabs->currentIndex() - 1))
                                      : std::nullopt;
}

std::pair<QString, Table> ClusterTablesCard::shown() const
{
    return {qt(keyOf(chosenTable().value_or(ClusterTable::Collectives))), m_table->shownTable()};
}

void ClusterTablesCard::openRow(std::size_t row)
{
    if (!chosenTable())
        m_focus.showEvent(EventRef::op(m_calls.longest[row].op));
    else if (chosenTable() == ClusterTable::Ranks)
        m_focus.setRun(m_focus.run(), row);
}

void ClusterTablesCard::fill()
{
    setMessage({});
    if (!m_cluster) {
        m_table->setTable({});
    } else if (const std::optional<ClusterTable> which = chosenTable()) {
        m_table->setTable(shownClusterTable(*m_cluster, *which));
        setTitle(tr("In a typical step"));
        setHint(which == ClusterTable::Groups || which == ClusterTable::Collectives
                    ? tr("means over the open ranks of each group")
                    : QString());
        if (m_table->table().rows.empty())
            setMessage(tr("This was not recorded"),
                       tr("torch_npu records links and waits at profiler Level1 and above."));
    } else {
        fillCalls();
    }
}

void ClusterTablesCard::fillCalls()
{
    const DeviceRef& device = m_focus.view()->figures->device;
    Table table = withoutBlankColumns(collectivesTable(device, m_calls));
    const bool split = std::ranges::count(table.columns, "transit_ns", &TableColumn::key) > 0;
    QString source = tr("wait and transfer need torch_npu's Level1, or all ranks of a group");
    if (m_calls.estimated)
        source = tr("transfer is estimated as the shortest time on any rank");
    else if (split)
        source = tr("size and transfer are as the communication library reported them");
    setTitle(tr("Collectives of %1").arg(qt(placeOf(*device.device))));
    setHint(m_calls.longest.size() < m_calls.count
                ? tr("the longest %1 of %2 · %3")
                      .arg(countText(std::ssize(m_calls.longest)),
                           countText(static_cast<std::int64_t>(m_calls.count)), source)
                : source);
    m_table->setTable(std::move(table));
    if (m_calls.count == 0)
        setMessage(
            tr("No collective was recorded"),
            device->vendor == Vendor::Gpu
                ? tr("No NCCL or RCCL kernel ran on this device.")
                : tr("This device exchanged nothing with others, or HCCL tracing was off (msprof --hccl=on)."));
}

} // namespace npuscope
