#pragma once

#include "charts/bar_list.h"
#include "compare/comparison.h"

namespace npuscope {

/// From the base's time to the new run's, cause by cause. The bars add up exactly.
class Waterfall : public BarList {
    Q_OBJECT

public:
    Waterfall();

    void setComparison(const Comparison& comparison, const QString& baseName, const QString& otherName);

signals:
    /// The causes behind a bar; none for a total.
    void causesChosen(const QString& title, const std::vector<npuscope::Cause>& causes);

private:
    std::vector<std::vector<Cause>> m_causes;
};

} // namespace npuscope
