#pragma once

#include "io/csv_reader.h"

namespace npuscope {

/// The memory of each device. What files say without naming a device is under `nullopt`.
using MemoryByDevice = std::map<std::optional<int>, DeviceMemory>;

/// The framework and the graph engine each have an allocator; the fullest component is their sum.
class AllocatorTotals {
public:
    void add(std::optional<int> device, std::string_view component, std::optional<Nanos> time,
             std::optional<double> allocated, std::optional<double> reserved);
    void addTo(MemoryByDevice& memory) const;

private:
    std::map<std::optional<int>, std::map<std::string, DeviceMemory>> m_components;
};

/// Adds a sample of what one part of CANN has reserved. Most parts never reserve anything, and are left out.
void addComponentSample(DeviceMemory& memory, std::string_view component, Nanos time, double bytes);

/// Reads `memory_record.csv`, which has the totals of each allocator over time.
void readMemoryRecords(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder);
/// Reads `operator_memory.csv`, which has a row for each allocation.
void readAllocations(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder);
/// Reads `npu_mem.csv`, which has the memory that the whole process holds.
void readProcessMemory(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder);
/// Reads `npu_module_mem.csv`, which has what each part of CANN has reserved.
void readComponentMemory(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder);

/// Moves `memory` into the builder's devices and settles their peaks.
void attachMemory(MemoryByDevice& memory, CaptureBuilder& builder);

} // namespace npuscope
