#include "job/rank_summary.h"

namespace npuscope {

RankPtr summariseRank(const DeviceFigures& figures, RankKey key)
{
    constexpr std::size_t mostTypes = 30;
    const Device& device = *figures.device.device;
    const auto summary = std::make_shared<RankSummary>(RankSummary{
        figures, key, device, figures.device.capture->omitsOps, device.memory.peakBytes,
        device.memory.capacityBytes, device.memory.peakIsImpossible(), device.memory.peakIsOfProcess()});
    summary->types.resize(std::min(summary->types.size(), mostTypes));
    summary->types.shrink_to_fit();
    summary->collectives.reserve(device.collectives.size());
    for (const Collective& collective : device.collectives)
        summary->collectives.push_back({collective.kind, device.ops.duration[collective.op]});
    return summary;
}

} // namespace npuscope
