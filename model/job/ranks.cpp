#include "job/ranks.h"

#include "base/statistics.h"
#include "base/strings.h"
#include "findings/knowledge.h"

#include <charconv>
#include <map>

namespace npuscope {
namespace {

struct Collective {
    Row op = 0;
    std::optional<std::int64_t> bytes;
    std::optional<Nanos> transit;
};

std::vector<Row> collectivesOf(const Device& device)
{
    std::vector<Row> rows = allRows(device.ops.size());
    std::erase_if(rows, [&](Row row) { return device.ops.unit[row] != Unit::Communication; });
    return rows;
}

std::optional<int> elementBytes(std::string_view type)
{
    constexpr std::pair<std::string_view, int> sizes[] = {
        {"64", 8},   {"double", 8}, {"long", 8}, {"16", 2}, {"half", 2},  {"short", 2}, {"8", 1},
        {"byte", 1}, {"char", 1},   {"bool", 1}, {"32", 4}, {"float", 4}, {"int", 4}};
    const auto found =
        std::ranges::find_if(sizes, [&](const auto& size) { return containsNoCase(type, size.first); });
    return found == std::end(sizes) ? std::nullopt : std::optional(found->second);
}

/// The size of the message, from the element count and type among the op's arguments.
std::optional<std::int64_t> messageBytes(const std::vector<Argument>& arguments)
{
    std::uint32_t elements = 0;
    std::optional<int> size;
    for (const auto& [key, value] : arguments) {
        if (key == "In msg nelems" || key == "count")
            std::from_chars(value.data(), value.data() + value.size(), elements);
        else if (key == "dtype" || key == "data_type")
            size = elementBytes(value);
    }
    return elements > 0 && size ? std::optional(std::int64_t{elements} * *size) : std::nullopt;
}

/// The last rank to arrive waits for nobody, so the shortest time of a collective bounds its transit.
/// Empty unless all ranks ran the same sequence.
std::vector<Nanos> shortestOnAnyRank(std::span<const FiguresPtr> devices, const DeviceRef& own,
                                     std::span<const Row> rows)
{
    if (devices.size() < 2)
        return {};
    std::vector<Nanos> shortest(rows.size(), longestDuration);
    for (const FiguresPtr& figures : devices) {
        const DeviceRef& other = figures->device;
        const std::vector<Row> theirs = collectivesOf(*other.device);
        const auto sameType = [&](Row a, Row b) {
            return own.text(own->ops.type[a]) == other.text(other->ops.type[b]);
        };
        if (!std::ranges::equal(rows, theirs, sameType))
            return {};
        for (std::size_t index = 0; index < rows.size(); ++index)
            shortest[index] = std::min(shortest[index], other->ops.duration[theirs[index]]);
    }
    return shortest;
}

} // namespace

std::optional<SlowRank> findSlowRank(std::span<const FiguresPtr> devices)
{
    if (devices.size() < 2 || !std::ranges::all_of(devices, &DeviceFigures::perStep))
        return std::nullopt;
    std::vector<Nanos> compute;
    std::vector<Nanos> idle;
    std::vector<Nanos> own;
    Nanos steps = 0;
    for (const FiguresPtr& figures : devices) {
        const Parts& parts = *figures->typicalParts;
        compute.push_back(parts[Part::Core]);
        idle.push_back(parts[Part::Idle]);
        own.push_back(parts[Part::Core] + parts[Part::Idle]);
        steps += parts.total();
    }
    const auto spread = [](const std::vector<Nanos>& values) {
        return std::ranges::max(values) - std::ranges::min(values);
    };
    if (shareOf(std::max(spread(compute), spread(idle)), steps / std::ssize(devices)) <=
        threshold("slow-rank.share"))
        return std::nullopt;
    const auto slowest = std::ranges::max_element(own);
    const Nanos others = (std::accumulate(own.begin(), own.end(), Nanos{0}) - *slowest) / (std::ssize(own) - 1);
    return SlowRank{static_cast<std::size_t>(slowest - own.begin()), *slowest - others};
}

Collectives listCollectives(std::span<const FiguresPtr> devices, std::size_t chosen, std::size_t limit)
{
    const DeviceRef& device = devices[chosen]->device;
    const OpTable& ops = device->ops;
    const std::vector<Row> rows = collectivesOf(*device.device);
    const std::vector<Nanos> shortest = shortestOnAnyRank(devices, device, rows);
    std::multimap<StringId, const Transfer*> transfers;
    for (const Transfer& transfer : device->transfers)
        transfers.emplace(transfer.name, &transfer);

    Collectives result{.count = rows.size()};
    std::vector<Collective> collectives;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        Collective& collective = collectives.emplace_back(Collective{rows[index]});
        // A name that repeats takes its reports in order.
        if (const auto [first, last] = transfers.equal_range(ops.name[collective.op]); first != last) {
            collective.bytes = first->second->bytes;
            collective.transit = first->second->transit;
            transfers.erase(first);
        }
        if (!collective.transit && !shortest.empty()) {
            collective.transit = shortest[index];
            result.estimated = true;
        }
    }
    std::ranges::stable_sort(collectives, std::greater(),
                             [&](const Collective& row) { return ops.duration[row.op]; });
    collectives.resize(std::min(limit, collectives.size()));
    for (Collective& collective : collectives) {
        if (!collective.bytes)
            collective.bytes = messageBytes(device.capture->args.unpack(ops.args[collective.op]));
        result.listing.ops.push_back(collective.op);
    }
    result.listing.table = tabulate<Collective>(
        collectives,
        {
            {"name", Quantity::Text,
             [&](const Collective& row) { return std::string(device.text(ops.name[row.op])); }},
            {"bytes", Quantity::Bytes, [](const Collective& row) { return cellOf(row.bytes); }},
            {"duration_ns", Quantity::Time, [&](const Collective& row) { return ops.duration[row.op]; }},
            {"wait_ns", Quantity::Time,
             [&](const Collective& row) {
                 return row.transit ? Cell(std::max<Nanos>(0, ops.duration[row.op] - *row.transit)) : Cell();
             }},
            {"transit_ns", Quantity::Time, [](const Collective& row) { return cellOf(row.transit); }},
            {"wait_share", Quantity::Share,
             [&](const Collective& row) {
                 return row.transit ? Cell(std::max(0.0, 1 - shareOf(*row.transit, ops.duration[row.op])))
                                    : Cell();
             }},
            {"bandwidth_gbps", Quantity::Bandwidth,
             [](const Collective& row) {
                 return row.bytes && row.transit > 0 ? Cell(shareOf(*row.bytes, *row.transit)) : Cell();
             }},
        });
    return result;
}

} // namespace npuscope
