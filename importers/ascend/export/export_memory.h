#pragma once

#include "io/csv_reader.h"

namespace npuscope {

/// By device; files that name none are under `nullopt`.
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

/// `memory_record.csv`: the totals of each allocator over time.
void readMemoryRecords(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder, Progress& progress);
/// `operator_memory.csv`: a row for each allocation.
void readAllocations(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder, Progress& progress);
/// `npu_mem.csv`: what the whole process holds.
void readProcessMemory(const Path& path, MemoryByDevice& memory, CaptureBuilder& builder, Progress& progress);

/// Moves `memory` into the builder's devices and settles their peaks.
void attachMemory(MemoryByDevice& memory, CaptureBuilder& builder);

} // namespace npuscope
