#include "device/op_group.h"

#include "base/strings.h"

#include <map>

namespace npuscope {
namespace {

struct OpBundle {
    Tally tally;
    Row longest = 0;

    void add(const OpTable& ops, Row row)
    {
        if (tally.count == 0 || ops.duration[row] > ops.duration[longest])
            longest = row;
        tally.add(ops.duration[row]);
    }
};

/// By time, then by the start of the longest op: never by key, whose string ids depend on thread timing.
template <class Key, class Bundle>
std::vector<std::pair<Key, Bundle>> largestFirst(const std::map<Key, Bundle>& bundles)
{
    std::vector<std::pair<Key, Bundle>> sorted(bundles.begin(), bundles.end());
    std::ranges::sort(sorted, {}, [](const auto& entry) {
        return std::pair(-entry.second.tally.time, entry.second.longest);
    });
    return sorted;
}

Cell textOrUnknown(std::string_view text)
{
    return text.empty() ? Cell() : Cell(std::string(text));
}

struct ShapeBundle : OpBundle {
    std::int64_t calls = 0;
    Nanos gaps = 0;
    std::map<std::pair<StringId, Unit>, OpBundle> kernels;
};

struct KernelLine {
    std::string name;
    Cell unit;
    Cell calls;
    OpBundle bundle;
    Cell gaps;
};

std::map<StringId, ShapeBundle> bundleByCallShape(const OpTable& ops, StringId frameworkOp, Row first, Row last)
{
    std::map<StringId, ShapeBundle> shapes;
    // The end of the kernels so far of each call. A graph node has no slice: its call is a run of neighbours.
    std::map<std::pair<std::uint32_t, Row>, Nanos> callEnds;
    std::optional<Row> previous;
    for (Row row = first; row < last; ++row) {
        if (ops.frameworkOp[row] != frameworkOp)
            continue;
        const SliceRef call = ops.frameworkCall[row];
        if (!call && previous != row - 1)
            callEnds.erase({call.track, call.row});
        previous = row;
        ShapeBundle& shape = shapes[ops.frameworkShapes[row]];
        shape.add(ops, row);
        shape.kernels[{ops.type[row], ops.unit[row]}].add(ops, row);
        const auto [end, isNew] = callEnds.try_emplace({call.track, call.row}, ops.range(row).end);
        shape.calls += isNew ? 1 : 0;
        shape.gaps += std::max<Nanos>(0, ops.start[row] - end->second);
        end->second = std::max(end->second, ops.range(row).end);
    }
    return shapes;
}

} // namespace

OpListing listCalls(const DeviceFigures& figures, std::span<const Row> ops, std::size_t limit)
{
    const DeviceRef& device = figures.device;
    const OpTable& table = device->ops;
    std::vector<Row> longest(std::min(limit, ops.size()));
    const auto key = [&](Row row) { return std::pair(-table.duration[row], row); };
    std::ranges::partial_sort_copy(ops, longest, {}, key, key);
    const auto stepOf = [&](Row row) {
        const auto step = table.isTimed(row) ? stepAt(device->steps, table.start[row]) : std::nullopt;
        return step ? Cell(device->steps[*step].number) : Cell();
    };
    return {
        tabulate<Row>(
            longest,
            {
                {"name", Quantity::Text, [&](Row row) { return std::string(device.text(table.name[row])); }},
                {"type", Quantity::Text, [&](Row row) { return std::string(device.text(table.type[row])); }},
                {"unit", Quantity::Unit, [&](Row row) { return table.unit[row]; }},
                {"step", Quantity::Number, stepOf},
                {"start_ns", Quantity::Time,
                 [&](Row row) {
                     return table.isTimed(row) ? Cell(table.start[row] - device.capture->extent->start)
                                               : Cell();
                 }},
                {"duration_ns", Quantity::Time, [&](Row row) { return table.duration[row]; }},
                {"stream", Quantity::Text,
                 [&](Row row) { return textOrUnknown(device.text(table.stream[row])); }},
            }),
        longest};
}

OpListing listShapes(const DeviceRef& device, std::span<const Row> ops)
{
    const OpTable& table = device->ops;
    using Key = std::pair<StringId, StringId>;
    std::map<Key, OpBundle> bundles;
    for (const Row row : ops) {
        if (const Key key{table.shapes(row), table.inputs[row].types}; key != Key{})
            bundles[key].add(table, row);
    }
    using Entry = std::pair<Key, OpBundle>;
    const std::vector<Entry> sorted = largestFirst(bundles);
    OpListing listing{tabulate<Entry>(
        sorted, {
                    {"shapes", Quantity::Text,
                     [&](const Entry& entry) { return textOrUnknown(device.text(entry.first.first)); }},
                    {"data_types", Quantity::Text,
                     [&](const Entry& entry) { return textOrUnknown(device.text(entry.first.second)); }},
                    {"count", Quantity::Count, [](const Entry& entry) { return entry.second.tally.count; }},
                    {"time_ns", Quantity::Time, [](const Entry& entry) { return entry.second.tally.time; }},
                    {"mean_ns", Quantity::Time,
                     [](const Entry& entry) { return entry.second.tally.time / entry.second.tally.count; }},
                })};
    for (const Entry& entry : sorted)
        listing.ops.push_back(entry.second.longest);
    return listing;
}

OpListing listKernels(const DeviceRef& device, StringId frameworkOp, std::optional<TimeRange> range)
{
    const OpTable& ops = device->ops;
    std::vector<KernelLine> lines;
    const auto shapes = bundleByCallShape(ops, frameworkOp, range ? ops.firstFrom(range->start) : 0,
                                          range ? ops.firstFrom(range->end) : ops.timedCount());
    for (const auto& [shape, bundle] : largestFirst(shapes)) {
        const std::string name =
            shape == StringId::None ? word("kernels.any-shape") : "[" + std::string(device.text(shape)) + "]";
        lines.push_back({name, {}, bundle.calls, bundle, bundle.gaps});
        for (const auto& [kernel, calls] : largestFirst(bundle.kernels))
            lines.push_back({"    " + std::string(device.text(kernel.first)), kernel.second, {}, calls, {}});
    }
    OpListing listing{tabulate<KernelLine>(
        lines,
        {
            {"shape_or_kernel", Quantity::Text, [](const KernelLine& line) { return line.name; }},
            {"unit", Quantity::Unit, [](const KernelLine& line) { return line.unit; }},
            {"calls", Quantity::Count, [](const KernelLine& line) { return line.calls; }},
            {"kernels", Quantity::Count, [](const KernelLine& line) { return line.bundle.tally.count; }},
            {"device_time_ns", Quantity::Time, [](const KernelLine& line) { return line.bundle.tally.time; }},
            {"gaps_ns", Quantity::Time, [](const KernelLine& line) { return line.gaps; }},
        })};
    for (const KernelLine& line : lines)
        listing.ops.push_back(line.bundle.longest);
    return listing;
}

Histogram durationHistogram(const OpTable& table, std::span<const Row> ops, int bins)
{
    if (ops.empty())
        return {};
    const auto [shortest, longest] = std::ranges::minmax(ops, {}, [&](Row row) { return table.duration[row]; });
    Histogram histogram{.binWidth = roundStep((table.duration[longest] - table.duration[shortest]) / bins + 1)};
    histogram.from = table.duration[shortest] / histogram.binWidth * histogram.binWidth;
    histogram.counts.resize((table.duration[longest] - histogram.from) / histogram.binWidth + 1);
    for (const Row row : ops)
        ++histogram.counts[(table.duration[row] - histogram.from) / histogram.binWidth];
    return histogram;
}

PipeRatios meanPipeRatios(const OpTable& table, std::span<const Row> ops)
{
    PipeRatios means;
    for (const Pipe pipe : allPipes) {
        double weighted = 0;
        double time = 0;
        for (const Row row : table.pipes.recorded() ? ops : std::span<const Row>()) {
            if (const std::optional<double> ratio = table.pipes[row][pipe]) {
                weighted += *ratio * static_cast<double>(table.duration[row]);
                time += static_cast<double>(table.duration[row]);
            }
        }
        if (time > 0)
            means.raise(pipe, weighted / time);
    }
    return means;
}

std::string titleOf(Pipe pipe)
{
    constexpr std::array<std::string_view, allPipes.size()> ids{"pipe.cube", "pipe.vector", "pipe.scalar",
                                                                "pipe.load", "pipe.store",  "pipe.move"};
    return word(ids[static_cast<std::size_t>(pipe)]);
}

std::vector<std::string> describeTensors(const StringPool& strings, TensorList tensors)
{
    if (tensors == TensorList{})
        return {};
    std::vector<std::string_view> shapes = split(strings[tensors.shapes], ';');
    std::vector<std::string_view> types = split(strings[tensors.types], ';');
    std::vector<std::string_view> formats = split(strings[tensors.formats], ';');
    const std::size_t count = std::max(shapes.size(), types.size());
    for (auto* list : {&shapes, &types, &formats})
        list->resize(count);
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < count; ++index) {
        if (types[index] == "undefined")
            continue;
        const std::string shape =
            shapes[index].empty() ? word("tensor.scalar") : "[" + replaced(shapes[index], ",", ", ") + "]";
        const std::string_view format = formats[index] == "DefaultFormat" ? "" : formats[index];
        lines.emplace_back(trimmed(std::string(types[index]) + " " + shape + " " + std::string(format)));
    }
    return lines;
}

std::optional<Nanos> waitBefore(const OpTable& table, Row op)
{
    for (Row row = table.isTimed(op) ? op : 0; row-- > 0;) {
        if (table.stream[row] == table.stream[op])
            return std::max<Nanos>(0, table.start[op] - table.range(row).end);
    }
    return std::nullopt;
}

} // namespace npuscope
