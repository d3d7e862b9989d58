#include "present/memory_tables.h"

#include "base/statistics.h"
#include "base/strings.h"
#include "memory/allocation_sites.h"

namespace npuscope {

namespace {

/// `get` takes the row's allocation. The row for what is older has none.
template <class Get>
auto ofAllocation(const MemoryOwners& owners, Get get)
{
    return [&owners, get](const MemoryOwner& row) {
        return row.largest ? cellOf(get(owners.alive[*row.largest])) : Cell();
    };
}

void addLifeColumns(std::vector<ColumnOf<MemoryOwner>>& columns, const MemorySource& source,
                    const MemoryOwners& owners)
{
    columns.emplace_back("phase", Quantity::Text,
                         ofAllocation(owners,
                                      [](const AliveAllocation& each) {
                                          return each.phase == MemoryPhase::Unknown
                                                     ? Message()
                                                     : titleOf(nameOfPhase(each.phase));
                                      }),
                         Message("owner.phase"));
    if (source.snapshot()) {
        columns.emplace_back("from_event", Quantity::Count,
                             ofAllocation(owners, [](const HeldMemory& each) { return each.from; }));
        columns.emplace_back("until_event", Quantity::Count,
                             ofAllocation(owners, [](const HeldMemory& each) { return each.until; }));
        return;
    }
    columns.emplace_back(
        "start_ns", Quantity::Time,
        ofAllocation(owners, [origin = source.origin()](const HeldMemory& each) { return each.from - origin; }),
        Message("column.allocated-at"));
    columns.emplace_back("held_ns", Quantity::Time, ofAllocation(owners, [](const HeldMemory& each) {
                             return each.until ? std::optional(*each.until - each.from) : std::nullopt;
                         }));
}

} // namespace

Table ownerTable(const MemorySource& source, const MemoryOwners& owners)
{
    const auto ifRecorded = [](std::int64_t MemoryOwner::* figure) {
        return [figure](const MemoryOwner& row) {
            return row.count > 0 ? std::optional(row.*figure) : std::nullopt;
        };
    };
    std::vector<ColumnOf<MemoryOwner>> columns{
        {"name", Quantity::Text, [](const MemoryOwner& row) { return titleOf(row.name); },
         owners.by == OwnerKind::Allocation ? columnTitle("owner") : titleOf(owners.by)},
        {"bytes", Quantity::Bytes, &MemoryOwner::bytes},
        {"share", Quantity::Share, [&](const MemoryOwner& row) { return shareOf(row.bytes, owners.bytes); }}};
    if (owners.by == OwnerKind::Component)
        return tabulate(owners.rows, columns);
    columns.emplace_back("count", Quantity::Count, ifRecorded(&MemoryOwner::count));
    if (owners.by == OwnerKind::Allocation)
        addLifeColumns(columns, source, owners);
    else if (source.figures())
        columns.emplace_back("temporary_bytes", Quantity::Bytes, ifRecorded(&MemoryOwner::temporaryBytes));
    std::vector<MemoryOwner> rows = owners.rows;
    rows.push_back({.name = owners.olderName, .bytes = owners.olderBytes});
    return tabulate(rows, columns);
}

Table ownerDifferenceTable(std::span<const OwnerDifference> rows, OwnerKind by)
{
    return tabulate<OwnerDifference>(
        rows,
        {{"name", Quantity::Text, [](const OwnerDifference& row) { return titleOf(row.name); }, titleOf(by)},
         {"base_bytes", Quantity::Bytes, [](const OwnerDifference& row) { return row.bytes[0]; },
          columnTitle("base")},
         {"new_bytes", Quantity::Bytes, [](const OwnerDifference& row) { return row.bytes[1]; },
          columnTitle("new")},
         {"delta_bytes", Quantity::BytesChange, &OwnerDifference::delta, columnTitle("delta_ns")}});
}

Message titleOf(OwnerKind kind)
{
    return Message("owner." + std::string(keyOf(kind)));
}

Message describeMoment(const MemorySource& source, Nanos moment)
{
    return source.snapshot() ? Message("memory.at-event", asCount(moment))
                             : Message("memory.at-time", asDuration(moment - source.origin()));
}

Message titleOf(const MemorySource& source)
{
    if (!source.snapshot())
        return Message("memory.of-profile");
    return Message("memory.of-snapshot", fileNameIn(source.snapshot()->path), source.snapshotDevice()->id);
}

} // namespace npuscope
