#pragma once

#include "compare/series.h"
#include "export/outline.h"

namespace npuscope {

std::string seriesAsJson(const Series& series);
/// With the `top` ops whose times lie furthest apart.
ReportOutline outlineOfSeries(const Series& series, std::size_t top);

} // namespace npuscope
