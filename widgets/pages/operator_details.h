#pragma once

#include "device/op_group.h"
#include "hotspots/hotspots.h"
#include "present/op_tables.h"
#include "state/focus.h"
#include "style/controls.h"

class QTabBar;

namespace npuscope {

class Chart;
class Sheet;
class TableView;

/// A closer look at one hotspot: its calls, shapes and kernels, how long they take, and what bounds them.
class OperatorDetails : public QWidget {
    Q_OBJECT

public:
    explicit OperatorDetails(Focus& focus);

    /// Null shows nothing.
    void setHotspot(const std::shared_ptr<const Hotspot>& hotspot, Grouping by, std::optional<TimeRange> range);

private:
    struct Findings {
        /// Calls, shapes, and kernels or cores.
        std::array<OpListing, 3> listings;
        Histogram histogram;
        PipeRatios pipes;
    };

    void showFindings(Findings findings);
    void showListing();

    Focus& m_focus;
    QTabBar* m_tabs;
    TableView* m_table;
    Chart* m_histogram;
    Sheet* m_sheet;
    Card* m_listCard;
    Card* m_histogramCard;
    std::shared_ptr<const Hotspot> m_hotspot;
    Findings m_findings;
    ViewJob<Findings> m_job{m_focus, [this](Findings findings) { showFindings(std::move(findings)); }};
};

} // namespace npuscope
