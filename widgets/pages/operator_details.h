#pragma once

#include "charts/chart.h"
#include "device/op_group.h"
#include "hotspots/hotspots.h"
#include "present/op_tables.h"
#include "state/focus.h"
#include "style/controls.h"
#include "style/sheet.h"
#include "tables/table_view.h"

namespace npuscope {

/// A closer look at one hotspot: its calls, shapes and kernels, how long they take, and what bounds them.
class OperatorDetails : public QWidget {
    Q_OBJECT

public:
    explicit OperatorDetails(Focus& focus);

    /// A null hotspot hides the details.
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
    QTabBar* m_tabs = makeSmallTabs({tr("Calls"), tr("Shapes")});
    TableView* m_table = new TableView(tr("Calls"));
    Chart* m_histogram = new Chart(tr("Durations"));
    Sheet* m_sheet = new Sheet(tr("Bound and launch"));
    Card* m_listCard = new Card({}, m_table);
    Card* m_histogramCard = new Card(tr("Durations"), m_histogram);
    std::shared_ptr<const Hotspot> m_hotspot;
    Findings m_findings;
    ViewJob<Findings> m_job{m_focus, [this](Findings findings) { showFindings(std::move(findings)); }};
};

} // namespace npuscope
