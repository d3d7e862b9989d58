#include "present/kernel_tables.h"

#include "present/wording.h"

#include <cmath>
#include <fmt/format.h>

namespace npuscope {

namespace {

/// A smaller share would read as "< 0.1 %".
constexpr double leastShownShare = 0.0005;

bool isWorthARow(const CoreGroup& group, CoreRatio ratio)
{
    const std::optional<OverCores>& figure = group.ratios[indexOf(ratio)];
    if (!figure)
        return false;
    if (ratio == CoreRatio::L2ReadHit || ratio == CoreRatio::L2WriteHit)
        return !group.ratios[indexOf(CoreRatio::L2Hit)];
    return ratio == CoreRatio::L2Hit || ratio == CoreRatio::Conflict || figure->highest >= leastShownShare;
}

std::optional<std::int64_t> wholeBytesOf(const PathTraffic& traffic)
{
    return traffic.bytes ? std::optional<std::int64_t>(std::llround(*traffic.bytes)) : std::nullopt;
}

} // namespace

Table kernelPipelineTable(const KernelFigures& kernel)
{
    struct Line : PipeFigures {
        Unit unit;
    };
    std::vector<Line> lines;
    for (const CoreGroup& group : kernel.groups) {
        const Pipe arithmetic = group.unit == Unit::AiVector ? Pipe::Vector : Pipe::Cube;
        for (const PipeFigures& pipe : group.pipes) {
            if (pipe.share >= leastShownShare || pipe.pipe == arithmetic)
                lines.push_back({pipe, group.unit});
        }
    }
    return withoutUnknownColumns(tabulate<Line>(
        lines, {{"pipeline", Quantity::Text, [](const Line& line) { return titleOf(line.pipe); }},
                {"unit", Quantity::Unit, &Line::unit},
                {"busy_ns", Quantity::Time, &Line::time, Message("kernel-test.busy-time")},
                {"busy_share", Quantity::Share, &Line::share, Message("kernel-test.busy")},
                {"blocked_share", Quantity::PlainShare, &Line::blocked, Message("kernel-test.blocked")}}));
}

Table kernelCounterTable(const KernelFigures& kernel)
{
    struct Line : OverCores {
        Message title;
        Unit unit;
    };
    std::vector<Line> lines;
    for (const CoreGroup& group : kernel.groups) {
        for (std::size_t ratio = 0; ratio < coreRatioKeys.size(); ++ratio) {
            if (isWorthARow(group, static_cast<CoreRatio>(ratio)))
                lines.push_back({*group.ratios[ratio],
                                 Message(fmt::format("core-ratio.{}", coreRatioKeys[ratio])), group.unit});
        }
    }
    std::vector<ColumnOf<Line>> columns{{"name", Quantity::Text, &Line::title, Message("kernel-test.counter")},
                                        {"unit", Quantity::Unit, &Line::unit},
                                        {"mean", Quantity::PlainShare, &Line::mean, Message("column.mean_ns")}};
    if (kernel.cores.size() > kernel.groups.size()) {
        columns.emplace_back("lowest", Quantity::PlainShare, &Line::lowest, Message("column.min_ns"));
        columns.emplace_back("highest", Quantity::PlainShare, &Line::highest, Message("column.max_ns"));
    }
    return tabulate<Line>(lines, columns);
}

Table kernelPathTable(const KernelFigures& kernel)
{
    struct Line : PathTraffic {
        DataPath path;
        Unit unit;
    };
    std::vector<Line> lines;
    for (const CoreGroup& group : kernel.groups) {
        for (std::size_t path = 0; path < dataPathKeys.size(); ++path) {
            if (const PathTraffic& traffic = group.traffic[path]; traffic.rate > 0 || traffic.bytes > 0)
                lines.push_back({traffic, static_cast<DataPath>(path), group.unit});
        }
    }
    return withoutUnknownColumns(
        tabulate<Line>(lines, {{"name", Quantity::Text, [](const Line& line) { return titleOf(line.path); },
                                Message("kernel-test.path")},
                               {"unit", Quantity::Unit, &Line::unit},
                               {"gb_per_second", Quantity::Bandwidth, &Line::rate, Message("kernel-test.rate")},
                               {"bytes", Quantity::Bytes, wholeBytesOf, Message("kernel-test.amount")},
                               {"usage", Quantity::PlainShare, &Line::usage, Message("kernel-test.usage")}}));
}

Table kernelCoreKindTable(const KernelFigures& kernel)
{
    const auto timeOf = [](double OverCores::* member) {
        return [member](const CoreGroup& group) { return std::llround(group.time.*member); };
    };
    std::vector<ColumnOf<CoreGroup>> columns{
        {"unit", Quantity::Unit, &CoreGroup::unit},
        {"count", Quantity::Count, &CoreGroup::count, Message("kernel-test.cores")},
        {"mean_ns", Quantity::Time, timeOf(&OverCores::mean)}};
    if (kernel.cores.size() > kernel.groups.size()) {
        columns.emplace_back("min_ns", Quantity::Time, timeOf(&OverCores::lowest));
        columns.emplace_back("max_ns", Quantity::Time, timeOf(&OverCores::highest));
    }
    return withoutUnknownColumns(tabulate<CoreGroup>(kernel.groups, columns));
}

Table kernelCoreTable(const KernelFigures& kernel)
{
    std::vector<ColumnOf<NamedCoreRun>> columns{
        {"block", Quantity::Number, &NamedCoreRun::block},
        {"core", Quantity::Text, [](const NamedCoreRun& core) { return textOrUnknown(core.name); }},
        {"duration_ns", Quantity::Time, &NamedCoreRun::time}};
    const bool hasTotalHitRate = std::ranges::any_of(kernel.groups, [](const CoreGroup& group) {
        return group.ratios[indexOf(CoreRatio::L2Hit)].has_value();
    });
    for (const CoreRatio ratio :
         {hasTotalHitRate ? CoreRatio::L2Hit : CoreRatio::L2ReadHit, CoreRatio::Conflict}) {
        const std::string key(coreRatioKeys[indexOf(ratio)]);
        columns.emplace_back(
            key, Quantity::PlainShare,
            [ratio](const NamedCoreRun& core) { return core.ratios[indexOf(ratio)]; },
            Message("core-column." + key));
    }
    for (const DataPath path : {DataPath::GmToUb, DataPath::GmToL1}) {
        const auto rateOf = [path](const NamedCoreRun& core) { return core.traffic[indexOf(path)].rate; };
        if (std::ranges::any_of(kernel.cores, [&](const NamedCoreRun& core) { return rateOf(core) > 0; }))
            columns.emplace_back(std::string(dataPathKeys[indexOf(path)]), Quantity::Bandwidth, rateOf,
                                 titleOf(path));
    }
    return withoutUnknownColumns(tabulate<NamedCoreRun>(kernel.cores, columns));
}

Message titleOf(DataPath path)
{
    return Message(fmt::format("data-path.{}", dataPathKeys[indexOf(path)]));
}

std::string formatPathRate(double rate)
{
    if (rate == 0)
        return "0";
    if (rate < 0.005)
        return "< 0.01 GB/s";
    int decimals = 2;
    if (rate >= 9.995)
        decimals = rate >= 99.95 ? 0 : 1;
    return fmt::format("{:.{}f} GB/s", rate, decimals);
}

} // namespace npuscope
