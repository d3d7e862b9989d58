#include "ascend/export/export_memory.h"

#include "base/strings.h"
#include "io/interner.h"
#include "io/numbers.h"
#include "io/text_source.h"

#include <cmath>

namespace npuscope {
namespace {

/// A size in the unit that its header names.
class SizeColumn {
public:
    SizeColumn(const CsvHeader& header, const std::string& stem)
        : m_megabytes(header.find({stem + "(MB)"})), m_kilobytes(header.find({stem + "(KB)"}))
    {
    }

    explicit operator bool() const { return m_megabytes || m_kilobytes; }

    std::optional<double> bytes(CsvReader& csv) const
    {
        const std::optional<double> size = parseReal(csv.number(m_megabytes ? m_megabytes : m_kilobytes));
        const double bytes = size.value_or(-1) * (m_megabytes ? 1 << 20 : 1 << 10);
        if (bytes >= 0 && bytes < 1e18)
            return bytes;
        return std::nullopt;
    }

private:
    CsvColumn m_megabytes;
    CsvColumn m_kilobytes;
};

CsvColumn deviceColumnOf(const CsvHeader& header)
{
    return header.find({"Device_id", "Device Type", "Device"});
}

std::optional<int> deviceOfRow(const CsvReader& csv, CsvColumn column)
{
    return parseIndex(trailingDigits(csv.text(column)));
}

std::optional<Nanos> timeOfRow(CsvReader& csv, CsvColumn column)
{
    return isRoundedAway(csv.text(column)) ? std::nullopt : parseMicros(csv.number(column));
}

void raisePeak(std::optional<std::int64_t>& peak, double bytes)
{
    peak = std::max<std::int64_t>(peak.value_or(0), std::llround(bytes));
}

} // namespace

void AllocatorTotals::add(std::optional<int> device, std::string_view component, std::optional<Nanos> time,
                          std::optional<double> allocated, std::optional<double> reserved)
{
    DeviceMemory& part = m_components[device][std::string(component)];
    if (allocated)
        raisePeak(part.peakBytes, *allocated);
    if (allocated && time)
        part.allocated.add(*time, *allocated);
    if (reserved && time)
        part.reserved.add(*time, *reserved);
}

void AllocatorTotals::addTo(MemoryByDevice& memory) const
{
    const auto append = [](Counter& to, const Counter& from) {
        to.time.insert(to.time.end(), from.time.begin(), from.time.end());
        to.value.insert(to.value.end(), from.value.begin(), from.value.end());
    };
    for (const auto& [id, parts] : m_components) {
        const auto fullest = std::ranges::max_element(
            parts, {}, [](const auto& part) { return std::pair(part.second.peakBytes, part.first.size()); });
        DeviceMemory& whole = memory[id];
        if (fullest->second.peakBytes) {
            whole.peakBytes = std::max(whole.peakBytes, fullest->second.peakBytes);
            append(whole.allocated, fullest->second.allocated);
            append(whole.reserved, fullest->second.reserved);
        }
        if (const auto process = parts.find("APP"); process != parts.end())
            append(whole.process, process->second.reserved);
    }
}

void addComponentSample(DeviceMemory& memory, std::string_view component, Nanos time, double bytes)
{
    constexpr std::size_t mostComponents = 256;
    // In this table, and in no other, "APP" is the framework's allocator and not the whole process.
    const std::string name = component == "APP" ? std::string(frameworkComponent) : decodeText(component);
    auto found = std::ranges::find(memory.components, name, &Counter::name);
    if (found == memory.components.end()) {
        if (bytes == 0 || memory.components.size() == mostComponents)
            return;
        found = memory.components.insert(found, {.name = name});
    }
    found->add(time, bytes);
}

void readMemoryRecords(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder)
{
    CsvReader csv(
        path, [](const CsvHeader& header) { return bool(SizeColumn(header, "Total Allocated")); }, builder);
    const SizeColumn allocated(csv.header(), "Total Allocated");
    const SizeColumn reserved(csv.header(), "Total Reserved");
    const CsvColumn time = csv.header().find({"Timestamp(us)"});
    const CsvColumn component = csv.header().find({"Component"});
    const CsvColumn device = deviceColumnOf(csv.header());

    AllocatorTotals totals;
    while (csv.next())
        totals.add(deviceOfRow(csv, device), csv.text(component), timeOfRow(csv, time), allocated.bytes(csv),
                   reserved.bytes(csv));
    totals.addTo(memory);
}

void readAllocations(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder)
{
    CsvReader csv(
        path, [](const CsvHeader& header) { return header.find({"Name"}) && SizeColumn(header, "Size"); },
        builder);
    const SizeColumn size(csv.header(), "Size");
    const CsvColumn name = csv.header().find({"Name"});
    const CsvColumn from = csv.header().find({"Allocation Time(us)"});
    const CsvColumn until = csv.header().find({"Release Time(us)"});
    const CsvColumn device = deviceColumnOf(csv.header());
    // The database names the graph engine's ops without this prefix.
    Interner names(builder.strings(), [](std::string_view text) {
        constexpr std::string_view prefix = "cann::";
        return decodeText(text.starts_with(prefix) ? text.substr(prefix.size()) : text);
    });
    while (csv.next()) {
        // A row with no allocation time frees what was allocated before the capture.
        const std::optional<Nanos> start = timeOfRow(csv, from);
        if (const auto bytes = size.bytes(csv); bytes && start)
            memory[deviceOfRow(csv, device)].allocations.push_back(
                {names(csv.text(name)), std::llround(*bytes), *start, timeOfRow(csv, until)});
    }
}

void readProcessMemory(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder)
{
    CsvReader csv(
        path, [](const CsvHeader& header) { return header.find({"event"}) && SizeColumn(header, "memory"); },
        builder);
    const SizeColumn size(csv.header(), "memory");
    const CsvColumn event = csv.header().find({"event"});
    const CsvColumn time = csv.header().find({"timestamp(us)"});
    const CsvColumn device = deviceColumnOf(csv.header());
    MemoryByDevice read;
    while (csv.next()) {
        const std::optional<Nanos> when = timeOfRow(csv, time);
        if (const auto bytes = size.bytes(csv); bytes && when && csv.text(event) == "APP")
            read[deviceOfRow(csv, device)].process.add(*when, *bytes);
    }
    for (auto& [id, part] : read)
        memory[id].process = std::move(part.process);
}

void readComponentMemory(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder)
{
    CsvReader csv(
        path,
        [](const CsvHeader& header) {
            return header.find({"Component"}) && SizeColumn(header, "Total Reserved");
        },
        builder);
    const SizeColumn size(csv.header(), "Total Reserved");
    const CsvColumn component = csv.header().find({"Component"});
    const CsvColumn time = csv.header().find({"Timestamp(us)"});
    const CsvColumn device = deviceColumnOf(csv.header());
    while (csv.next()) {
        const std::optional<Nanos> when = timeOfRow(csv, time);
        if (const auto bytes = size.bytes(csv); bytes && when)
            addComponentSample(memory[deviceOfRow(csv, device)], csv.text(component), *when, *bytes);
    }
}

void attachMemory(MemoryByDevice& memory, CaptureBuilder& builder)
{
    std::map<int, Device>& devices = builder.devices();
    for (auto& [id, read] : memory) {
        auto device = id ? devices.find(*id) : devices.begin();
        if (device == devices.end() && !devices.empty()) {
            builder.report({.kind = ProblemKind::DeviceMismatch,
                            .file = builder.capture().path,
                            .detail = asText(std::to_string(*id))});
            if (devices.size() == 1 && !memory.contains(devices.begin()->first))
                device = devices.begin();
        }
        if (device == devices.end())
            continue;
        DeviceMemory& kept = device->second.memory;
        kept.peakBytes = std::max(kept.peakBytes, read.peakBytes);
        for (Counter DeviceMemory::* curve :
             {&DeviceMemory::allocated, &DeviceMemory::reserved, &DeviceMemory::process}) {
            if ((kept.*curve).time.empty())
                kept.*curve = std::move(read.*curve);
        }
        if (kept.components.empty())
            kept.components = std::move(read.components);
        std::ranges::move(read.allocations, std::back_inserter(kept.allocations));
    }
    for (auto& [id, device] : devices) {
        if (!device.memory.peakBytes && !device.memory.process.value.empty())
            raisePeak(device.memory.peakBytes, std::min(1e18, std::ranges::max(device.memory.process.value)));
    }
}

} // namespace npuscope
