#include "sql/memory_rows.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "memory/allocation_sites.h"
#include "sql/field_list.h"

#include <numeric>

namespace npuscope {

namespace {

/// The owners of all of a source's allocations, which are found when a query first asks for them.
class OwnersOnDemand {
public:
    OwnersOnDemand(std::shared_ptr<const void> keptAlive, const MemorySource& source)
        : m_keptAlive(std::move(keptAlive)), m_source(source)
    {
    }

    const AllocationSites& sites()
    {
        if (!m_sites) {
            std::vector<std::size_t> all(m_source.allocationCount());
            std::iota(all.begin(), all.end(), 0);
            m_sites.emplace(m_source, std::move(all));
        }
        return *m_sites;
    }

    /// It is empty if that kind of owner is not known.
    std::string_view nameOf(OwnerKind kind, Row row)
    {
        const auto [entry, isNew] = m_paths.try_emplace(kind);
        std::optional<CallPaths>& paths = entry->second;
        if (isNew && m_source.records(kind))
            paths = sites().pathsBy(kind);
        if (!paths)
            return {};
        const PlaceName& name = (*paths)[paths->places[row].node].name;
        return name.unplaced == Unplaced::No ? name.text : std::string_view();
    }

    bool isInPeak(Row row)
    {
        if (!m_peak)
            m_peak = peakOf(m_source.curve()).value_or(CounterPeak()).time;
        return m_source.allocation(row).isAliveAt(*m_peak);
    }

private:
    std::shared_ptr<const void> m_keptAlive;
    MemorySource m_source;
    std::optional<AllocationSites> m_sites;
    std::map<OwnerKind, std::optional<CallPaths>> m_paths;
    std::optional<Nanos> m_peak;
};

void addOwnerColumns(FieldList& list, OwnersOnDemand* owners,
                     std::initializer_list<std::pair<const char*, OwnerKind>> columns)
{
    for (const auto& column : columns)
        list.text(column.first, [owners, kind = column.second](Row row) { return owners->nameOf(kind, row); });
    list.integer("in_peak", [owners](Row row) { return owners->isInPeak(row); });
}

} // namespace

SqlRows sqlRowsOfAllocations(std::int64_t key, const FiguresPtr& figures)
{
    const MemorySource source(*figures);
    const auto owners = std::make_shared<OwnersOnDemand>(figures, source);
    FieldList list(owners, source.allocationCount());
    list.device(key);
    list.integer("op", [held = owners.get()](Row row) { return held->sites().ops()[row]; });
    list.integer("bytes", [source](Row row) { return source.allocation(row).bytes; });
    list.integer("start_ns", [source](Row row) { return source.allocation(row).from; });
    list.integer("end_ns", [source](Row row) { return source.allocation(row).until; });
    addOwnerColumns(list, owners.get(),
                    {{"owner", OwnerKind::Operator},
                     {"module", OwnerKind::Module},
                     {"line", OwnerKind::Line},
                     {"phase", OwnerKind::Phase}});
    return std::move(list).finish();
}

std::vector<SqlRows> sqlRowsOfSnapshots(const Attachments& attachments)
{
    std::vector<SqlRows> pieces;
    for (const auto& snapshot : attachments.snapshots) {
        const auto file = std::make_shared<const std::string>(validUtf8(fileNameIn(snapshot->path)));
        for (const SnapshotDevice& device : snapshot->devices) {
            const MemorySource source(*snapshot, device);
            const auto owners = std::make_shared<OwnersOnDemand>(snapshot, source);
            FieldList list(owners, source.allocationCount());
            list.text("file", [file](Row) { return std::string_view(*file); });
            list.integer("device_id", [id = device.id](Row) { return id; });
            list.integer("bytes", [source](Row row) { return source.allocation(row).bytes; });
            list.integer("from_event", [source](Row row) { return source.allocation(row).from; });
            list.integer("until_event", [source](Row row) { return source.allocation(row).until; });
            addOwnerColumns(list, owners.get(), {{"line", OwnerKind::Line}, {"phase", OwnerKind::Phase}});
            pieces.push_back(std::move(list).finish());
        }
    }
    return pieces;
}

} // namespace npuscope
