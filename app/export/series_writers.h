#pragma once

#include "compare/series.h"
#include "export/outline.h"
#include "present/catalogue.h"

namespace npuscope {

std::string seriesAsJson(const Series& series, Translator translate);
/// The outline lists the `top` ops whose times lie furthest apart.
ReportOutline outlineOfSeries(const Series& series, std::size_t top);

} // namespace npuscope
