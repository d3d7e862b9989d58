#pragma once

#include "timeline/label_cache.h"
#include "timeline/pixel_columns.h"
#include "timeline/timeline_scene.h"

namespace npuscope {

/// Paints the ops and slices in sight, on several threads, and then their labels. `painter` is on `pixels`.
void paintEvents(QPainter& painter, const TimelineScene& scene, const PixelArea& pixels, LabelCache& labels);

/// The colour of an entry of `OpShades::ofOp`.
QColor colourOfShade(std::size_t shade, bool isByFamily);

} // namespace npuscope
