#include "ascend/db/db_tables.h"
#include "ascend/export/export_memory.h"

#include <cmath>
#include <tuple>

namespace npuscope {
namespace {

std::optional<std::int64_t> bytesIn(const TableReader& rows, SqlColumn column)
{
    const std::optional<double> size = rows.real(column);
    if (size >= 0 && size < 1e18)
        return std::llround(*size);
    return std::nullopt;
}

void readAllocatorTotals(AscendTables& tables, MemoryByDevice& memory)
{
    TableReader rows = tables.open("MEMORY_RECORD");
    const SqlColumn component = rows.column({"component"});
    const SqlColumn time = rows.column({"timestamp", "timestampNs"});
    const SqlColumn allocated = rows.column({"totalAllocated"});
    const SqlColumn reserved = rows.column({"totalReserved"});
    const SqlColumn device = rows.column({"deviceId"});
    AllocatorTotals totals;
    while (rows.next()) {
        totals.add(rows.index(device), tables.strings.text(rows.integer(component)), rows.time(time),
                   bytesIn(rows, allocated), bytesIn(rows, reserved));
    }
    totals.addTo(memory);
}

void readStoredAllocations(AscendTables& tables, MemoryByDevice& memory)
{
    TableReader rows = tables.open("OP_MEMORY");
    const SqlColumn name = rows.column({"name"});
    const SqlColumn size = rows.column({"size"});
    const SqlColumn from = rows.column({"allocationTime"});
    const SqlColumn until = rows.column({"releaseTime"});
    const SqlColumn device = rows.column({"deviceId"});
    while (rows.next()) {
        if (const auto bytes = bytesIn(rows, size); bytes && rows.time(from))
            memory[rows.index(device)].allocations.push_back(
                {tables.strings.id(rows.integer(name)), *bytes, *rows.time(from), rows.time(until)});
    }
}

void readStoredProcessMemory(AscendTables& tables, MemoryByDevice& memory)
{
    TableReader rows = tables.open("NPU_MEM");
    const SqlColumn type = rows.column({"type"});
    const SqlColumn hbm = rows.column({"hbm"});
    const SqlColumn ddr = rows.column({"ddr"});
    const SqlColumn time = rows.column({"timestampNs"});
    const SqlColumn device = rows.column({"deviceId"});
    while (rows.next()) {
        if (const auto when = rows.time(time); when && tables.strings.text(rows.integer(type)) == "app")
            memory[rows.index(device)].process.add(
                *when, static_cast<double>(bytesIn(rows, hbm).value_or(0) + bytesIn(rows, ddr).value_or(0)));
    }
}

void readStoredComponents(AscendTables& tables, MemoryByDevice& memory)
{
    const StoredStrings names(tables.database, "ENUM_MODULE", tables.builder);
    TableReader rows = tables.open("NPU_MODULE_MEM");
    const SqlColumn component = rows.column({"moduleId"});
    const SqlColumn time = rows.column({"timestampNs"});
    const SqlColumn reserved = rows.column({"totalReserved"});
    const SqlColumn device = rows.column({"deviceId"});
    while (rows.next()) {
        const std::string_view name = names.text(rows.integer(component));
        if (const auto bytes = bytesIn(rows, reserved); bytes && rows.time(time) && !name.empty())
            addComponentSample(memory[rows.index(device)], name, *rows.time(time), static_cast<double>(*bytes));
    }
}

/// A table with one sample a row. A series is told by device, instance and kind.
struct CounterTable {
    std::string_view table, value, instance, kind;
    std::string_view name, unit;
    double scale;
    std::string_view beforeInstance{};
};

constexpr CounterTable counterTables[] = {
    {"AICORE_FREQ", "freq", "dieId", "", "AI Core Freq", "MHz", 1, "Die "},
    {"HBM", "bandwidth", "hbmId", "type", "HBM", "MB/s", 1.0 / (1 << 20)},
    {"SAMPLE_PMU_TIMELINE", "usage", "coreId", "coreType", "Core utilization", "%", 1},
};

void readCounterTable(AscendTables& tables, const CounterTable& spec)
{
    TableReader rows = tables.open(spec.table);
    const SqlColumn time = rows.column({"timestampNs"});
    const SqlColumn device = rows.column({"deviceId"});
    const SqlColumn value = rows.column({spec.value});
    const SqlColumn instance = rows.column({spec.instance});
    const SqlColumn kind = rows.column({spec.kind});
    std::map<std::tuple<int, std::string_view, std::optional<int>>, Counter> series;
    while (rows.next()) {
        if (const auto when = rows.time(time); when && rows.real(value))
            series[{rows.index(device).value_or(0), tables.strings.text(rows.integer(kind)),
                    rows.index(instance)}]
                .add(*when, *rows.real(value) * spec.scale);
    }
    for (auto& [key, counter] : series) {
        const auto& [id, kindName, number] = key;
        counter.name = spec.name;
        if (!kindName.empty())
            counter.name.append(" ").append(kindName);
        if (number)
            counter.name.append(" ").append(spec.beforeInstance).append(std::to_string(*number));
        counter.unit = spec.unit;
        counter.device = id;
        tables.builder.capture().counters.push_back(std::move(counter));
    }
}

} // namespace

void readSampleTables(AscendTables& tables)
{
    MemoryByDevice memory;
    readAllocatorTotals(tables, memory);
    readStoredAllocations(tables, memory);
    readStoredProcessMemory(tables, memory);
    readStoredComponents(tables, memory);
    attachMemory(memory, tables.builder);
    for (const CounterTable& spec : counterTables)
        readCounterTable(tables, spec);
}

} // namespace npuscope
