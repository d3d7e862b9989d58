#include "compare/op_differences.h"

#include "base/statistics.h"
#include "compare/time_split.h"
#include "device/hotspots.h"

namespace npuscope {
namespace {

struct KernelSum {
    Tally tally;
    Row example = 0;
    std::pair<bool, Nanos> exampleScore{false, -1};
};

struct KeySum {
    std::map<std::pair<StringId, Unit>, KernelSum> kernels;
    std::map<StringId, Nanos> inputTypes;
    Nanos time = 0;
};

std::string firstInputType(const DeviceRef& device, const std::map<StringId, Nanos>& inputTypes)
{
    std::map<std::string_view, Nanos> times;
    for (const auto& [types, time] : inputTypes) {
        if (const std::string_view list = device.text(types); !list.empty())
            times[list.substr(0, list.find(';'))] += time;
    }
    return times.empty() ? "" : std::string(std::ranges::max_element(times, {}, [](const auto& entry) {
                                                return entry.second;
                                            })->first);
}

std::vector<KeySide> sumSide(const CompareWindow& window, std::span<const std::uint32_t> keyOfOp,
                             std::size_t keyCount)
{
    const DeviceRef& device = window.figures->device;
    const OpTable& ops = device->ops;
    std::vector<KeySum> sums(keyCount);
    forEachRange(window, [&](TimeRange range, std::span<const Row> rows) {
        for (const Row row : rows) {
            stopIfCancelled(row);
            const Nanos time = range.overlapWith(ops.range(row));
            KeySum& sum = sums[keyOfOp[row]];
            KernelSum& kernel = sum.kernels[{ops.type[row], ops.unit[row]}];
            kernel.tally.add(time);
            if (const std::pair score(window.shown && window.shown->contains(ops.start[row]), time);
                score > kernel.exampleScore) {
                kernel.example = row;
                kernel.exampleScore = score;
            }
            sum.inputTypes[ops.inputs[row].types] += time;
            sum.time += time;
        }
    });

    const std::int64_t ranges = std::max<std::int64_t>(1, std::ssize(window.ranges));
    std::vector<Nanos> times;
    std::ranges::transform(sums, std::back_inserter(times), &KeySum::time);
    times = meansThatAddUp(times, ranges);
    OpFamilies families(device);
    std::vector<KeySide> sides(keyCount);
    for (std::size_t key = 0; key < keyCount; ++key) {
        KeySide& side = sides[key];
        PerUnit<std::optional<Nanos>> byUnit;
        for (const auto& [kind, kernel] : sums[key].kernels) {
            side.kernels.push_back({std::string(device.text(kind.first)), kind.second, families(kernel.example),
                                    shareOf(kernel.tally.count, ranges), kernel.tally.time / ranges,
                                    kernel.example});
            side.count += static_cast<double>(kernel.tally.count);
            byUnit[indexOf(kind.second)] = byUnit[indexOf(kind.second)].value_or(0) + kernel.tally.time;
        }
        std::ranges::sort(side.kernels, {}, [](const KernelTime& kernel) {
            return std::tuple(-kernel.time, std::string_view(kernel.type), kernel.unit);
        });
        side.count /= static_cast<double>(ranges);
        side.time = times[key];
        side.dataType = firstInputType(device, sums[key].inputTypes);
        if (!side.kernels.empty())
            side.unit = allUnits[std::ranges::max_element(byUnit) - byUnit.begin()];
    }
    return sides;
}

} // namespace

bool OpDifference::moved() const
{
    const auto isAscendCore = [](std::optional<Unit> unit) {
        return unit == Unit::AiCore || unit == Unit::AiVector || unit == Unit::Mix;
    };
    return (base.unit == Unit::AiCpu && isAscendCore(other.unit)) ||
           (other.unit == Unit::AiCpu && isAscendCore(base.unit));
}

OpDifferences compareOps(const CompareWindow& base, const CompareWindow& other, Matching matching,
                         const ManualPairs& pairs)
{
    OpDifferences result{matching, assignKeys(base.figures->device, other.figures->device, matching, pairs)};
    const OpKeys& keys = result.keys;
    std::vector<KeySide> ours = sumSide(base, keys.ofOp[0], keys.names.size());
    std::vector<KeySide> theirs = sumSide(other, keys.ofOp[1], keys.names.size());
    Nanos matched = 0;
    Nanos total = 0;
    for (std::uint32_t key = 0; key < keys.names.size(); ++key) {
        if (!ours[key].unit && !theirs[key].unit)
            continue;
        const OpDifference& row = result.rows.emplace_back(OpDifference{
            key, keys.names[key], std::move(ours[key]), std::move(theirs[key]), keys.approximate[key]});
        total += row.base.time + row.other.time;
        matched += row.onBothSides() && row.name != unlinkedName ? row.base.time + row.other.time : 0;
    }
    std::ranges::sort(result.rows, {}, [](const OpDifference& row) {
        return std::tuple(-std::abs(row.delta()), -row.base.time, std::string_view(row.name));
    });
    result.matchedShare = shareOf(matched, total);
    return result;
}

std::vector<std::string_view> changeKeys(const OpDifference& row)
{
    std::vector<std::string_view> keys;
    for (const auto& [applies, key] : {std::pair(row.moved(), "moved"),
                                       {!row.base.unit, "appeared"},
                                       {!row.other.unit, "vanished"},
                                       {row.changedDataType(), "data_type"},
                                       {row.approximate, "approximate"}}) {
        if (applies)
            keys.emplace_back(key);
    }
    return keys;
}

std::string describeChanges(const OpDifference& row)
{
    std::string text;
    for (const std::string_view key : changeKeys(row)) {
        text += text.empty() ? "" : ", ";
        if (key == "moved")
            text += word("change.from-to", titleOf(*row.base.unit), titleOf(*row.other.unit));
        else if (key == "data_type")
            text += word("change.from-to", row.base.dataType, row.other.dataType);
        else
            text += word("change." + std::string(key));
    }
    return text;
}

Table opDifferenceTable(std::span<const OpDifference> rows, bool titleFamilies)
{
    const auto timeOf = [](const KeySide& side) { return side.unit ? Cell(side.time) : Cell(); };
    const auto nameOf = [&](const OpDifference& row) {
        // A pair made by hand has a name of its own.
        const auto isIt = [&](Family family) { return keyOf(family) == row.name; };
        return titleFamilies && std::ranges::any_of(allFamilies, isIt) ? word("cause." + row.name) : row.name;
    };
    return tabulate<OpDifference>(
        rows, {
                  {"name", Quantity::Text, nameOf},
                  {"remark", Quantity::Text, describeChanges},
                  {"base_unit", Quantity::Unit, [](const OpDifference& row) { return cellOf(row.base.unit); }},
                  {"new_unit", Quantity::Unit, [](const OpDifference& row) { return cellOf(row.other.unit); }},
                  {"base_count", Quantity::Number, [](const OpDifference& row) { return row.base.count; }},
                  {"new_count", Quantity::Number, [](const OpDifference& row) { return row.other.count; }},
                  {"base_ns", Quantity::Time, [&](const OpDifference& row) { return timeOf(row.base); }},
                  {"new_ns", Quantity::Time, [&](const OpDifference& row) { return timeOf(row.other); }},
                  {"delta_ns", Quantity::TimeChange, [](const OpDifference& row) { return row.delta(); }},
              });
}

Table kernelTable(const OpDifference& row)
{
    using Line = std::pair<std::string, const KernelTime*>;
    std::vector<Line> lines;
    for (const auto& [side, id] : {std::pair(&row.base, "column.base"), {&row.other, "column.new"}}) {
        for (const KernelTime& kernel : side->kernels)
            lines.emplace_back(word(id), &kernel);
    }
    return tabulate<Line>(lines,
                          {
                              {"kernel", Quantity::Text, [](const Line& line) { return line.second->type; }},
                              {"side", Quantity::Text, [](const Line& line) { return line.first; }},
                              {"unit", Quantity::Unit, [](const Line& line) { return line.second->unit; }},
                              {"count", Quantity::Number, [](const Line& line) { return line.second->count; }},
                              {"summed_ns", Quantity::Time, [](const Line& line) { return line.second->time; }},
                          });
}

} // namespace npuscope
