#include "frameworks/collectives.h"

#include "base/keys.h"
#include "base/parallel.h"
#include "base/pattern.h"
#include "base/pipeline.h"
#include "base/strings.h"
#include "frameworks/tensor_names.h"
#include "io/numbers.h"
#include "ops/names.h"

#include <map>
#include <set>

namespace npuscope {

namespace {

/// "hcom_allReduce_", "ncclDevKernel_AllReduce_Sum_f32_RING_LL", or PyTorch's "_reduce_scatter_base".
CollectiveKind collectiveKindNamed(std::string_view name)
{
    using enum CollectiveKind;
    // A name that holds another comes before it.
    constexpr std::pair<std::string_view, CollectiveKind> parts[] = {
        {"allreduce", AllReduce},  {"crossdevicereduce", AllReduce},
        {"dispatch", AllToAll},    {"combine", AllToAll},
        {"allgather", AllGather},  {"reducescatter", ReduceScatter},
        {"alltoall", AllToAll},    {"broadcast", Broadcast},
        {"sendrecv", SendReceive}, {"send", Send},
        {"recv", Receive},         {"receive", Receive},
        {"reduce", Reduce},        {"gather", Gather},
        {"scatter", Scatter},      {"barrier", Barrier}};
    const std::string plain = lowered(replaced(name, "_", ""));
    return valueWhere(parts, [&](std::string_view part) { return contains(plain, part); }).value_or(Other);
}

/// The profiler appends the group's three digits, the call's index and the iteration to the name of an Ascend
/// collective: "hcom_allReduce__170_1_1", "allreduceAicpuKernel_170_-1_1". Early releases omit the iteration.
std::string_view groupInCollectiveName(std::string_view name)
{
    static const Pattern suffix(R"(_(\d{3})_-?\d+_\d+$)");
    if (name.starts_with("hcom_") && contains(name, "__"))
        return digitsAfter(name, "__");
    Pattern::Groups found;
    return suffix.find(name, found) ? found[1] : std::string_view();
}

/// Empty unless the list is whole: PyTorch shortens a long one with "...".
std::vector<int> ranksListedIn(std::string_view list)
{
    std::vector<int> ranks;
    if (!list.starts_with('[') || !list.ends_with(']'))
        return ranks;
    for (const std::string_view entry : split(list.substr(1, list.size() - 2), ',')) {
        const std::optional<int> rank = parseIndex(trimmed(entry));
        if (!rank)
            return {};
        ranks.push_back(*rank);
    }
    return ranks;
}

/// How many links an op's data went over side by side; zero if that is not known.
std::int64_t linksUsedBy(const Capture& capture, const CommunicationReport& report,
                         const Collective& collective)
{
    if (isPointToPoint(collective.kind))
        return 1;
    std::set<std::pair<int, int>> links;
    for (const Link& link : report.links) {
        if (link.group == capture.strings[collective.group])
            links.emplace(std::minmax(link.source, link.target));
    }
    const ProcessGroup* group = groupOf(capture, collective);
    return links.empty() && group && group->ranks.size() == 2 ? 1 : std::ssize(links);
}

/// Some releases report a transit of zero for every op, and real times for its links.
void takeTransfer(const Capture& capture, const Device& device, const CommunicationReport& report,
                  const Transfer& transfer, Collective& collective)
{
    if (transfer.bytes > 0)
        collective.movedBytes = transfer.bytes;
    if (transfer.linkTime > 0)
        collective.linkTime = std::min(transfer.linkTime, longestDuration);
    const Nanos duration = device.ops.duration[collective.op];
    if (transfer.transit > 0)
        collective.transit = std::min(duration, transfer.transit);
    else if (transfer.linkTime == 0)
        collective.transit = 0;
    else if (const std::int64_t links = linksUsedBy(capture, report, collective); links > 0)
        collective.transit = std::min(duration, transfer.linkTime / links);
}

void readCollectiveArguments(Capture& capture, const std::vector<Argument>& arguments, Collective& collective)
{
    const auto valueOf = [&](std::string_view key, std::string_view alias = {}) {
        const auto found = std::ranges::find_if(arguments, [&](const Argument& each) {
            return each.key == key || (!alias.empty() && each.key == alias);
        });
        return found == arguments.end() ? std::string_view() : std::string_view(found->value);
    };
    // NCCL runs an all-to-all, a send and a receive as one kernel; PyTorch's name tells them apart.
    if (const CollectiveKind kind = collectiveKindNamed(valueOf("Collective name"));
        kind != CollectiveKind::Other)
        collective.kind = kind;
    constexpr std::int64_t mostElements = std::int64_t{1} << 48;
    const std::optional<std::int64_t> elements = parseInteger(valueOf("In msg nelems", "count"));
    if (const std::optional<int> bits = bitsOf(elementTypeNamed(valueOf("dtype", "data_type")));
        bits && elements > 0 && elements < mostElements)
        collective.bytes = (*elements * *bits + 7) / 8;
    if (const std::optional<Nanos> transit = parseInteger(valueOf("Transit (ns)"));
        isPlausibleDuration(transit))
        collective.transit = transit;
    collective.peer = parseIndex(valueOf("Dst Rank", "Src Rank"));
    const std::string_view group = valueOf("Process Group Name");
    if (group.empty())
        return;
    collective.group = capture.strings.intern(group);
    if (!groupOf(capture, collective))
        capture.groups.push_back({std::string(group), std::string(valueOf("Process Group Description")),
                                  ranksListedIn(valueOf("Process Group Ranks"))});
}

/// Reads in the order of the arguments, so that each of their blocks is unpacked once.
void readArgumentsOfCollectives(Capture& capture, Device& device)
{
    constexpr std::size_t batchSize = 128;
    std::vector<Row> order = allRows(device.collectives.size());
    const auto argsOf = [&](Row index) { return device.ops.args[device.collectives[index].op]; };
    // No column of an op table describes a collective.
    std::erase_if(order, [&](Row index) { return !capture.args.isJson(argsOf(index)); });
    sortMostlySortedBy(order, argsOf);
    struct Batch {
        std::span<const Row> collectives;
        std::vector<std::vector<Argument>> arguments;
    };
    const unsigned threads = order.size() > batchSize ? threadsForOneFile() : 1;
    std::vector<Batch> batches(std::size_t{4} * threads);
    std::span<const Row> rest = order;
    const auto take = [&](std::size_t slot) {
        batches[slot].collectives = rest.first(std::min(batchSize, rest.size()));
        rest = rest.subspan(batches[slot].collectives.size());
        return !batches[slot].collectives.empty();
    };
    const auto unpack = [&](std::size_t slot, unsigned) {
        ArgsCursor cursor(capture.args);
        batches[slot].arguments.clear();
        for (const Row index : batches[slot].collectives)
            batches[slot].arguments.push_back(cursor.unpack(argsOf(index)));
    };
    const auto read = [&](std::size_t slot, unsigned) {
        for (std::size_t position = 0; const Row index : batches[slot].collectives)
            readCollectiveArguments(capture, batches[slot].arguments[position++], device.collectives[index]);
    };
    runPipeline(
        {.threads = threads, .slots = batches.size(), .take = take, .prepare = unpack, .stages = {read}});
}

} // namespace

void settleCollectiveUnits(Capture& capture, Device& device)
{
    OpTable& ops = device.ops;
    std::vector<std::optional<bool>> isCollective(capture.strings.size());
    std::set<std::string> onCores;
    for (Row row = 0; row < ops.size(); ++row) {
        std::optional<bool>& known = isCollective[indexOf(ops.type[row])];
        if (!known)
            known = nameHas(NameTrait::CollectiveOp, capture.strings[ops.type[row]]);
        if (!*known || ops.unit[row] == Unit::Communication || ops.unit[row] == Unit::Memory)
            continue;
        if (device.vendor == Vendor::Ascend) {
            onCores.emplace(capture.strings[ops.type[row]]);
        } else {
            ops.unit[row] = Unit::Communication;
            // A saved run's list of them is then out of date.
            device.collectives.clear();
        }
    }
    if (!onCores.empty())
        addNote(capture,
                Message("note.collectives-on-cores", listOf(std::vector(onCores.begin(), onCores.end()))));
}

void findCollectives(Capture& capture, Device& device, const CommunicationReport& report)
{
    const OpTable& ops = device.ops;
    PerString kindOf(capture.strings, collectiveKindNamed);
    // Ops of a few bytes have neither time. If no op has one, the profiler did not record them.
    const bool recordsTransit = std::ranges::any_of(report.transfers, [](const Transfer& transfer) {
        return transfer.transit > 0 || transfer.linkTime > 0;
    });
    std::multimap<StringId, Transfer> transfers;
    for (const Transfer& transfer : report.transfers)
        transfers.emplace(transfer.name, transfer);
    for (Row row = 0; row < ops.size(); ++row) {
        if (ops.unit[row] != Unit::Communication)
            continue;
        Collective& collective = device.collectives.emplace_back(Collective{row, kindOf(ops.type[row])});
        if (device.vendor == Vendor::Ascend)
            collective.group = capture.strings.intern(groupInCollectiveName(capture.strings[ops.name[row]]));
        // A name that repeats takes its reports in order.
        if (const auto [first, last] = transfers.equal_range(ops.name[row]); first != last) {
            if (recordsTransit)
                takeTransfer(capture, device, report, first->second, collective);
            if (first->second.group != StringId::None)
                collective.group = first->second.group;
            transfers.erase(first);
        }
    }
    readArgumentsOfCollectives(capture, device);
}

} // namespace npuscope
