#include "ascend/common/communication_reports.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "io/numbers.h"
#include "io/text_source.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace npuscope {

namespace {

constexpr std::string_view grandTotal = "Total Op Info";

std::string_view valueAt(std::string_view object, std::initializer_list<std::string_view> keys)
{
    for (const std::string_view key : keys) {
        const std::vector<JsonMember> members = membersOfObject(object);
        const auto found = std::ranges::find(members, key, &JsonMember::key);
        object = found == members.end() ? std::string_view() : found->value;
    }
    return object;
}

/// Converts megabytes to bytes, or milliseconds to nanoseconds. A missing or absurd value gives zero.
std::int64_t timesMillion(std::optional<double> value)
{
    return value > 0 && value < 1e9 ? std::llround(*value * 1e6) : 0;
}

std::int64_t timesMillion(std::string_view text)
{
    return timesMillion(parseReal(text));
}

std::optional<TimeRange> reportedRange(std::string_view startMicros, Nanos length)
{
    const std::optional<Nanos> start = parseMicros(startMicros);
    if (start > 0)
        return TimeRange{*start, *start + length};
    return std::nullopt;
}

/// The three digits by which ops name the group that has this hash.
std::string groupOfHash(std::string_view hash)
{
    return std::string(hash.substr(hash.size() - std::min<std::size_t>(hash.size(), 3)));
}

/// Returns `None` unless `hash` is a number. The op's name then has to tell its group.
StringId reportedGroup(std::string_view hash, CaptureBuilder& builder)
{
    return allDigits(hash) ? builder.strings().intern(groupOfHash(hash)) : StringId::None;
}

/// Sums the entries of a link matrix, which repeats its links for each step and sample.
class LinkTotals {
public:
    /// `entry` is `allreduce-total` or, in 2023, an op's name; samples and grand totals are passed over, as are
    /// copies on the chip.
    void add(std::string_view step, std::string_view entry, Link link)
    {
        m_steps.emplace(step);
        if (entry.starts_with(grandTotal) || (contains(entry, "-") && !entry.ends_with("-total")) ||
            link.source == link.target || link.transport == "LOCAL" || link.bytes == 0 || link.time == 0)
            return;
        link.kind = validUtf8(entry.substr(0, std::min(entry.find('-'), entry.find("__"))));
        link.transport = validUtf8(link.transport);
        link.group = validUtf8(link.group);
        if (const auto [known, isNew] =
                m_links.try_emplace({link.group, link.kind, link.source, link.target}, link);
            !isNew) {
            known->second.bytes = std::min(known->second.bytes + link.bytes, longestDuration);
            known->second.time = std::min(known->second.time + link.time, longestDuration);
        }
    }

    /// The links of a mean step.
    std::vector<Link> means() const
    {
        std::vector<Link> links;
        for (const auto& [key, total] : m_links) {
            Link& link = links.emplace_back(total);
            link.bytes /= std::ssize(m_steps);
            link.time /= std::ssize(m_steps);
        }
        return links;
    }

private:
    std::set<std::string, std::less<>> m_steps;
    std::map<std::tuple<std::string, std::string, int, int>, Link> m_links;
};

/// Adds the `"source-target"` members of an entry of a matrix.
void addLinksIn(const ReportFile::Entry& entry, std::string_view step, LinkTotals& totals)
{
    for (const auto& [ends, object] : membersOfObject(entry.object)) {
        const std::vector<std::string_view> ranks = split(ends, '-');
        const std::vector<JsonMember> values = membersOfObject(object);
        if (ranks.size() != 2 || !parseIndex(ranks[0]) || !parseIndex(ranks[1]))
            continue;
        totals.add(step, entry.name,
                   {.group = groupOfHash(entry.hash),
                    .source = *parseIndex(ranks[0]),
                    .target = *parseIndex(ranks[1]),
                    .transport = std::string(memberValue(values, "Transport Type")),
                    .bytes = timesMillion(memberValue(values, "Transit Size(MB)")),
                    .time = timesMillion(memberValue(values, "Transit Time(ms)"))});
    }
}

} // namespace

ReportFile::ReportFile(const Path& path, CaptureBuilder& builder)
{
    constexpr std::size_t largest = std::size_t{1} << 30;
    const SourcePtr source = openText(path, &builder.progress());
    m_text = source->readRest(largest);
    reportZeroedBlocks(*source, builder);
    if (std::vector<JsonMember> members; LooseJson(m_text).object(members) != LooseJson::Status::Ok)
        builder.report({ProblemKind::Truncated, path.string()});
}

std::vector<ReportFile::Entry> ReportFile::entries() const
{
    std::vector<Entry> all;
    for (const JsonMember& first : membersOfObject(m_text)) {
        for (const JsonMember& second : membersOfObject(first.value)) {
            for (const auto& [key, object] : membersOfObject(second.value)) {
                const std::size_t at = std::min(key.find('@'), key.size());
                if (!key.starts_with(grandTotal))
                    all.push_back({first.key, second.key, key.substr(0, at),
                                   key.substr(std::min(at + 1, key.size())), object});
            }
        }
    }
    return all;
}

Transfer transferIn(StringId name, std::string_view object)
{
    const std::vector<JsonMember> times = membersOfObject(valueAt(object, {"Communication Time Info"}));
    const std::string_view links = valueAt(object, {"Communication Bandwidth Info"});
    // SDMA is the sum of the links inside a server.
    const auto summed = [&](std::string_view key) {
        return timesMillion(valueAt(links, {"SDMA", key})) + timesMillion(valueAt(links, {"RDMA", key}));
    };
    return {name, summed("Transit Size(MB)"), timesMillion(memberValue(times, "Transit Time(ms)")),
            summed("Transit Time(ms)"),
            reportedRange(memberValue(times, "Start Timestamp(us)"),
                          timesMillion(memberValue(times, "Elapse Time(ms)")))};
}

void readTransfers(const Path& path, const Device& device, CaptureBuilder& builder)
{
    const ReportFile file(path, builder);
    std::vector<Transfer>& transfers = builder.reportOf(device).transfers;
    for (const ReportFile::Entry& entry : file.entries()) {
        transfers.push_back(transferIn(builder.strings().intern(validUtf8(entry.name)), entry.object));
        transfers.back().group = reportedGroup(entry.hash, builder);
    }
}

std::vector<Link> ReportFile::links(std::string_view Entry::* step) const
{
    LinkTotals totals;
    for (const Entry& entry : entries())
        addLinksIn(entry, entry.*step, totals);
    return totals.means();
}

std::vector<ReportedTransfer> readTransferTables(Database& database, std::string_view timeTable,
                                                 std::string_view bandwidthTable, CaptureBuilder& builder)
{
    // The key is rank, step, op and transport. A row for each packet size repeats its link's total.
    std::map<std::tuple<std::optional<int>, std::string, std::string, std::string>,
             std::pair<std::int64_t, Nanos>>
        moved;
    TableReader links(database, bandwidthTable, builder);
    const SqlColumn linkRank = links.column({"rank_id"});
    const SqlColumn linkStep = links.column({"step"});
    const SqlColumn linkOp = links.column({"hccl_op_name"});
    const SqlColumn transport = links.column({"transport_type", "band_type"});
    const SqlColumn megabytes = links.column({"transit_size"});
    const SqlColumn linkMillis = links.column({"transit_time"});
    while (links.next())
        moved[{links.index(linkRank), std::string(links.text(linkStep)), std::string(links.text(linkOp)),
               std::string(links.text(transport))}] = {timesMillion(links.real(megabytes)),
                                                       timesMillion(links.real(linkMillis))};

    TableReader times(database, timeTable, builder);
    const SqlColumn rank = times.column({"rank_id"});
    const SqlColumn group = times.column({"group_name"});
    const SqlColumn step = times.column({"step"});
    const SqlColumn op = times.column({"hccl_op_name"});
    const SqlColumn transit = times.column({"transit_time"});
    const SqlColumn start = times.column({"start_timestamp"});
    const SqlColumn elapsed = times.column({"elapse_time", "elapsed_time"});
    std::vector<ReportedTransfer> transfers;
    while (times.next()) {
        const std::string name(times.text(op));
        if (name.starts_with(grandTotal))
            continue;
        const auto [inside, insideTime] =
            moved[{times.index(rank), std::string(times.text(step)), name, "SDMA"}];
        const auto [across, acrossTime] =
            moved[{times.index(rank), std::string(times.text(step)), name, "RDMA"}];
        // SQLite would spell the start with 15 digits only.
        const std::string micros = fmt::format("{:.3f}", times.real(start).value_or(0));
        transfers.push_back(
            {times.index(rank),
             validUtf8(times.text(group)),
             {builder.strings().intern(validUtf8(name)), inside + across, timesMillion(times.real(transit)),
              insideTime + acrossTime, reportedRange(micros, timesMillion(times.real(elapsed)))}});
    }
    return transfers;
}

void readAnalysedTransfers(Database& analysis, const Device& device, CaptureBuilder& builder)
{
    auto& [transfers, links] = builder.reportOf(device);
    for (const ReportedTransfer& row :
         readTransferTables(analysis, "CommAnalyzerTime", "CommAnalyzerBandwidth", builder)) {
        transfers.push_back(row.transfer);
        transfers.back().group = reportedGroup(row.groupHash, builder);
    }
    links = readLinkTable(analysis, "CommAnalyzerMatrix", builder);
}

std::vector<Link> readLinkTable(Database& database, std::string_view table, CaptureBuilder& builder)
{
    TableReader rows(database, table, builder);
    const SqlColumn step = rows.column({"step"});
    const SqlColumn entry = rows.column({"hccl_op_name"});
    const SqlColumn group = rows.column({"group_name"});
    const SqlColumn source = rows.column({"src_rank"});
    const SqlColumn target = rows.column({"dst_rank"});
    const SqlColumn transport = rows.column({"transport_type"});
    const SqlColumn megabytes = rows.column({"transit_size"});
    const SqlColumn millis = rows.column({"transit_time"});
    LinkTotals totals;
    while (rows.next()) {
        if (!rows.index(source) || !rows.index(target))
            continue;
        totals.add(rows.text(step), rows.text(entry),
                   {.group = groupOfHash(rows.text(group)),
                    .source = *rows.index(source),
                    .target = *rows.index(target),
                    .transport = std::string(rows.text(transport)),
                    .bytes = timesMillion(rows.real(megabytes)),
                    .time = timesMillion(rows.real(millis))});
    }
    return totals.means();
}

} // namespace npuscope
