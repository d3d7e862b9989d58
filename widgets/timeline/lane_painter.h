#pragma once

#include "timeline/label_cache.h"
#include "timeline/timeline_scene.h"

namespace npuscope {

/// A counter's value, in its unit where that is known.
QString counterText(const LaneEntry& entry, double value);

/// Paints the part of a timeline that changes only with the zoom: ruler, titles and lanes.
/// The cost follows the pixels, not the events.
class LanePainter {
    Q_DECLARE_TR_FUNCTIONS(LanePainter)

public:
    /// The image is valid until the next call.
    const QImage& paint(const TimelineScene& scene, double pixelRatio);
    /// Whether the last frame left out labels that would have taken too long to make.
    bool owesLabels() const { return m_labels.owesSome(); }
    /// For other runs or another theme.
    void forgetLabels() { m_labels.reset(m_image.devicePixelRatio()); }

private:
    /// A column of pixels of one level: coloured from `top` down.
    struct Column {
        std::vector<QRgb> colour;
        std::vector<int> top;
    };

    int device(double logical) const { return qRound(logical * m_image.devicePixelRatio()); }
    void paintRuler(QPainter& painter);
    void paintTitle(QPainter& painter, const TimelineRow& row);
    void paintEvents(QPainter& painter, const TimelineRow& row);
    void paintSteps(QPainter& painter, const TimelineRow& row);
    /// `shares` of the row's height, one for each pixel.
    void paintCurve(const TimelineRow& row, std::span<const float> shares, const QColor& colour);
    void paintCounter(QPainter& painter, const TimelineRow& row);
    void clearColumns();
    void fillColumns(const TimelineRow& row, int top, int height);

    const TimelineScene* m_scene = nullptr;
    QImage m_image;
    /// The image's pixels, taken before painting begins, since asking for them later would copy it.
    uchar* m_pixels = nullptr;
    LabelCache m_labels;
    std::vector<LaneMark> m_marks;
    std::vector<QRgb> m_markColours;
    Column m_columns;
};

} // namespace npuscope
