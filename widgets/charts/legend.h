#pragma once

#include "charts/chart_spec.h"

#include <QWidget>

namespace npuscope {

/// Names colours, in a line that wraps. Hidden when empty.
class Legend : public QWidget {
    Q_OBJECT

public:
    Legend();

    void setEntries(std::vector<LegendEntry> entries);
    const std::vector<LegendEntry>& entries() const { return m_entries; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { fitHeight(); }

private:
    std::vector<QRect> places() const;
    void fitHeight();

    std::vector<LegendEntry> m_entries;
};

} // namespace npuscope
