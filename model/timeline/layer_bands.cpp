#include "timeline/layer_bands.h"

namespace npuscope {

LayerBands::LayerBands(const DeviceFigures& figures, BandKind kind)
{
    const LayerMap& map = layersOf(figures);
    const OpTable& ops = figures.device->ops;
    const auto isSameAsLast = [&](const LayerBand& band) {
        if (m_bands.empty())
            return false;
        const LayerBand& last = m_bands.back();
        if (kind == BandKind::Phases && band.layer != LayerMap::noLayer && last.layer != LayerMap::noLayer)
            return map.layers[band.layer].pass == map.layers[last.layer].pass;
        return band.layer == last.layer && band.part == last.part;
    };
    for (Row row = 0, timed = ops.timedCount(); row < timed; ++row) {
        const LayerBand band{map.layerOfOp[row], map.partOfOp[row], ops.duration[row]};
        TimeRange range = ops.range(row);
        if (kind == BandKind::Parts && band.layer == LayerMap::noLayer)
            continue;
        if (kind == BandKind::Parts && band.part == LayerPart::Communication && !isSameAsLast(band) &&
            !m_bands.empty()) {
            range.start = std::max(range.start, m_starts.back() + m_durations.back());
            if (range.end <= range.start || (row + 1 < timed && ops.start[row + 1] <= range.start))
                continue;
        }
        add(band, range, isSameAsLast(band));
    }
    m_lane.emplace(m_starts, m_durations, allRows(m_bands.size()));
}

void LayerBands::add(const LayerBand& band, TimeRange range, bool isSameAsLast)
{
    if (isSameAsLast) {
        m_bands.back().opTime += band.opTime;
        m_durations.back() = std::max(m_durations.back(), range.end - m_starts.back());
        return;
    }
    if (!m_bands.empty()) {
        range.start = std::max(range.start, m_starts.back() + 1);
        m_durations.back() = std::min(m_durations.back(), range.start - m_starts.back());
    }
    m_bands.push_back(band);
    m_starts.push_back(range.start);
    m_durations.push_back(std::max<Nanos>(1, range.length()));
}

} // namespace npuscope
