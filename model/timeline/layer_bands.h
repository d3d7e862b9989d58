#pragma once

#include "layers/layer_map.h"
#include "timeline/lane.h"

namespace npuscope {

/// Consecutive ops that belong together.
struct LayerBand {
    /// The index in `LayerMap::layers`, or `noLayer`. A band of a whole pass has one of its layers.
    std::uint32_t layer = LayerMap::noLayer;
    LayerPart part = LayerPart::Between;
    /// The summed duration of its ops.
    Nanos opTime = 0;
};

enum class BandKind : std::uint8_t {
    /// Each band is a pass, or what lies outside the layers.
    Phases,
    /// Each band is a part of a layer.
    Parts
};

/// The inferred structure as bands in time that do not overlap. A collective shows only where no other op hides
/// it.
class LayerBands {
public:
    /// The device has layers and a timeline. O(n).
    LayerBands(const DeviceFigures& figures, BandKind kind);
    // The lane points into the members.
    LayerBands(const LayerBands&) = delete;
    LayerBands& operator=(const LayerBands&) = delete;

    /// Its rows are the bands, and it has one level.
    const Lane& lane() const { return *m_lane; }
    const LayerBand& operator[](Row band) const { return m_bands[band]; }

private:
    void add(const LayerBand& band, TimeRange range, bool isSameAsLast);

    std::vector<LayerBand> m_bands;
    std::vector<Nanos> m_starts;
    std::vector<Nanos> m_durations;
    std::optional<Lane> m_lane;
};

} // namespace npuscope
