#include "questions/sample_question.h"

#include "hotspots/hotspots.h"
#include "present/op_tables.h"
#include "present/wording.h"

namespace npuscope {

namespace {

Message sharesOfUnits(std::span<const Hotspot> rows)
{
    PerUnit<double> shares{};
    for (const Hotspot& row : rows)
        shares[indexOf(row.unit)] += row.share;
    std::vector<Message> parts;
    for (const Unit unit : allUnits) {
        if (shares[indexOf(unit)] >= 0.005)
            parts.push_back(
                joined(" ", {titleOf(unit), Message("sample.about", asShare(shares[indexOf(unit)], 0))}));
    }
    return parts.size() > 1 ? joined(" · ", parts) : Message();
}

} // namespace

std::optional<SampleAnswer> askSample(const std::string& runName, const CapturePtr& sample, double share,
                                      bool hasOtherRanks)
{
    constexpr std::int64_t fewestOps = 500;
    constexpr std::size_t shownTypes = 30;
    if (sample->devices.empty())
        return std::nullopt;
    Hotspots hotspots = findHotspots(DeviceFigures({sample, &sample->devices.front()}, {}), {});
    std::erase_if(hotspots.rows, [](const Hotspot& row) { return !row.computeShare; });
    std::int64_t opCount = 0;
    for (Hotspot& row : hotspots.rows) {
        row.share = *row.computeShare;
        opCount += row.calls;
    }
    if (opCount < fewestOps)
        return std::nullopt;
    Message name = asText(runName);
    if (hasOtherRanks || sample->devices.size() > 1)
        name = Message("text.with-aside", name, placeOf(sample->devices.front()));
    return SampleAnswer{.runName = runName,
                        .headline = Message("sample.headline", name),
                        .caveat = Message("sample.caveat", asCount(opCount), asShare(share, 1)),
                        .units = sharesOfUnits(hotspots.rows),
                        .table =
                            hotspotTable(hotspots).firstRows(shownTypes).select({"name", "unit", "share"})};
}

} // namespace npuscope
