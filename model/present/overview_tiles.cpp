#include "present/overview_tiles.h"

#include "base/statistics.h"
#include "job/rank_summary.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <cmath>

namespace npuscope {

namespace {

TileText lengthTile(const DeviceFigures& figures)
{
    if (const StepTimes& times = figures.steps; times.typical)
        return {Message("cli.typical"), formatDuration(*times.typical), describeSteps(times)};
    if (figures.span)
        return {Message("tile.span"), formatDuration(figures.span->length()), Message("tile.no-steps")};
    return {Message("tile.summed"), formatDuration(figures.total.time), Message("tile.no-starts")};
}

TileText partTile(const DeviceFigures& figures, Part part)
{
    const Parts& parts = *figures.typicalParts;
    const std::string time = formatDuration(parts[part]);
    TileText tile{titleOf(part), formatShare(shareOf(parts[part], parts.total()), 0), Message("tile.none")};
    if (parts[part] > 0)
        tile.remark = figures.perStep ? Message("tile.a-step", time) : Message("tile.of-capture", time);
    return tile;
}

TileText costTile(const DeviceFigures& figures)
{
    const Parts& parts = *figures.typicalParts;
    const Part rival = parts[Part::Communication] > parts[Part::Copies] ? Part::Communication : Part::Copies;
    const bool aiCpuIsLarge = parts[Part::AiCpu] * 20 >= parts.total();
    if (figures.device->vendor != Vendor::Ascend || (!aiCpuIsLarge && parts[Part::AiCpu] < parts[rival]))
        return partTile(figures, rival);
    return partTile(figures, Part::AiCpu);
}

TileText busyTile(const DeviceFigures& figures)
{
    TileText tile = partTile(figures, Part::Core);
    if (const double peaks = shareOf(std::ssize(figures.peaks->all), std::ssize(figures.windowRanges));
        figures.perStep && peaks >= 1.5)
        tile.remark = Message("tile.in-peaks", tile.remark, std::lround(peaks));
    return tile;
}

} // namespace

std::vector<TileText> overviewTiles(const DeviceFigures& figures)
{
    if (figures.typicalParts)
        return {lengthTile(figures), costTile(figures), busyTile(figures), partTile(figures, Part::Idle)};
    const std::optional<StepSplit> split = reportedSplitOf(figures);
    if (!split)
        return {lengthTile(figures)};
    const auto tileOf = [&](std::string_view id, Nanos time) {
        return TileText{Message(id), formatShare(shareOf(time, split->total()), 0), asDuration(time)};
    };
    return {figures.steps.typical
                ? lengthTile(figures)
                : TileText{Message("tile.span"), formatDuration(split->total()), Message("tile.no-steps")},
            tileOf("column.communication_exposed_ns", split->exposed),
            tileOf("column.computing_ns", split->computing), tileOf("column.free_ns", split->free)};
}

} // namespace npuscope
