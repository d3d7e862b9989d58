#pragma once

#include "timeline/device_view.h"

#include <QRect>
#include <QString>

class QPainter;

namespace npuscope {

/// The bands of one kind of a view that has layers, as they are seen through `box`.
struct BandsInBox {
    const DeviceView& view;
    BandKind kind;
    TimeRange visible;
    QRect box;

    const LayerBands& bands() const
    {
        return kind == BandKind::Phases ? *view.lanes().phases : *view.lanes().parts;
    }
    /// The cost follows the pixels. With `isDimmed`, the layers for which it is true are pale.
    void paint(QPainter& painter, const std::function<bool(const Layer&)>& isDimmed = {}) const;
    std::optional<Row> bandAt(double x) const;
    /// Returns null for a band outside the layers.
    const Layer* layerOf(Row band) const;
    /// The time of the band's whole layer, or of the band itself if it is a phase.
    TimeRange wholeRangeOf(Row band) const;
    QString tipOf(Row band) const;
};

} // namespace npuscope
