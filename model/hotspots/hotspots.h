#pragma once

#include "device/device_figures.h"
#include "layers/call_paths.h"

namespace npuscope {

enum class Grouping : std::uint8_t {
    Type,
    Name,
    Shape,
    Unit,
    Family,
    FrameworkOp,
    /// The class of the innermost module or, in a graph, the innermost scope.
    Module,
    /// The innermost frame of the model.
    Line,
    Chain,
    /// The phase and the part of the inferred layers.
    Layer
};
inline constexpr std::array allGroupings{
    Grouping::Type,        Grouping::Name,   Grouping::Shape, Grouping::Unit,  Grouping::Family,
    Grouping::FrameworkOp, Grouping::Module, Grouping::Line,  Grouping::Chain, Grouping::Layer};

/// Stands for the ops that have no framework op.
inline constexpr std::string_view unlinkedName = "(none)";

/// The spelling of `--by`.
std::string_view keyOf(Grouping grouping);

struct HotspotQuery {
    Grouping by = Grouping::Type;
    std::optional<Unit> unit;
    /// Takes the ops that start in it, each with its whole duration.
    std::optional<TimeRange> range;
    /// Takes the rows whose name holds this, in any case.
    std::string text;
    /// Takes only these ops, which are in order of start, unless it is null.
    std::shared_ptr<const std::vector<Row>> only{};
    bool withoutCollectives = false;
};

/// The ops that share a name and a unit. A module, a line, a chain or a part is one row, on the unit with most
/// of its time.
struct Hotspot {
    std::string name;
    Unit unit = Unit::Other;
    /// The ops are in order of start.
    std::vector<Row> ops;
    /// Summed durations, which overlapping ops can take past the elapsed time.
    Nanos time = 0;
    /// The row's share of the time of all ops in the query's range, whatever the query's unit and text.
    double share = 0;
    Nanos median = 0;
    Nanos p90 = 0;
    Nanos p99 = 0;
    Nanos min = 0;
    Nanos max = 0;
    Row longest = 0;
    /// The row's time in the typical step. It is unknown for a query with a range.
    std::optional<Nanos> perStep;
    /// The row's share with collectives left out of both sides, since they are mostly waiting. It is unknown
    /// for a row of collectives.
    std::optional<double> computeShare;
    Efficiency efficiency{};
    /// Marks a row that stands for the ops with no module or line. Its name is then the key.
    Unplaced unplaced = Unplaced::No;
    /// A chain's `OpChain::repeats` and `OpChain::span`. They are zero for any other row.
    std::int64_t repeats = 0;
    Nanos span = 0;
    /// The number of calls. In a table of totals it is more than the number of ops.
    std::int64_t calls = 0;
};

struct Hotspots {
    Grouping by = Grouping::Type;
    /// The rows are sorted by falling time, then by name. Chains go by their span.
    std::vector<Hotspot> rows;
    /// The sum of the rows.
    Tally total;
    PerUnit<Tally> units{};
    /// Whether the range has collectives, so that `share` and `computeShare` differ.
    bool hasCollectives = false;
    Vendor vendor = Vendor::Ascend;
    /// False if the capture lacks what the grouping goes by.
    bool isRecorded = true;
    /// False for a table of totals, where the median, the percentiles and the extremes mean nothing.
    bool hasSpread = true;
};

/// O(n) in the ops of the range.
Hotspots findHotspots(const DeviceFigures& figures, const HotspotQuery& query);

/// The ops behind all rows, in order of start.
std::vector<Row> opsOf(const Hotspots& hotspots);

/// The averages of a device that has them, by name or else by type, largest first.
std::vector<TypeTally> groupAverages(const DeviceRef& device, Grouping by);

} // namespace npuscope
