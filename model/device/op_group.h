#pragma once

#include "device/device_figures.h"
#include "present/table.h"

namespace npuscope {

// A closer look at some ops of a device, such as those of one hotspot. `ops` is in order of start.

/// A table whose rows each lead to an op.
struct OpListing {
    Table table;
    std::vector<Row> ops;
};

/// The `limit` longest.
OpListing listCalls(const DeviceFigures& figures, std::span<const Row> ops, std::size_t limit);
/// A row for each input shape and data type, by time. It leads to its longest op.
OpListing listShapes(const DeviceRef& device, std::span<const Row> ops);

/// What one framework op launched, for each of its input shapes: a row for the calls as a whole, with the
/// gaps between their kernels, then a row for each kernel type. `range` limits it to ops that start in it.
OpListing listKernels(const DeviceRef& device, StringId frameworkOp, std::optional<TimeRange> range);

struct Histogram {
    Nanos from = 0;
    Nanos binWidth = 1;
    std::vector<std::int64_t> counts;
};

/// At most about `bins` bins of a round width.
Histogram durationHistogram(const OpTable& table, std::span<const Row> ops, int bins);

/// Means weighted by duration, over the ops that recorded each ratio.
PipeRatios meanPipeRatios(const OpTable& table, std::span<const Row> ops);
std::string titleOf(Pipe pipe);

/// "float32 [32, 3, 224, 224] NCHW" for each tensor.
std::vector<std::string> describeTensors(const StringPool& strings, TensorList tensors);

/// The time from the end of the latest earlier op on its stream; unknown for the first.
std::optional<Nanos> waitBefore(const OpTable& table, Row op);

} // namespace npuscope
