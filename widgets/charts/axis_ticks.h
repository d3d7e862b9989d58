#pragma once

#include "charts/chart_spec.h"

#include <QMap>

namespace npuscope {

/// At most about `count` round values in `span`, with their labels.
QMap<double, QString> axisTicks(AxisKind kind, ChartSpan span, int count, const NumberAt& numberAt = {});

} // namespace npuscope
