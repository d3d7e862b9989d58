#pragma once

#include "hotspots/host_hotspots.h"
#include "state/focus.h"
#include "style/controls.h"
#include "style/sheet.h"
#include "tables/table_view.h"
#include "timeline/range_statistics.h"

#include <QTimer>

namespace npuscope {

/// The panel under the timeline. It describes the selected event or gap, or else gives the statistics of the
/// range or of the view.
class DetailsPanel : public Card {
    Q_OBJECT

public:
    explicit DetailsPanel(Focus& focus);

    void refresh();
    void setVisibleRange(TimeRange range);
    /// Whether the statistics are of the calls on the host, and not of the ops.
    void setOfHost(bool ofHost) { m_subject->setCurrentIndex(ofHost ? 1 : 0); }
    /// An event of another rank, to describe while the focus has none. Null for none.
    void setForeignEvent(ViewPtr view, EventRef event);
    /// The statistics of the range or the causes of the gap, if the panel shows either.
    std::optional<Table> table() const;

private:
    void describe(const DeviceView& view, EventRef event);
    void showStatistics(RangeStatistics statistics);
    bool explainsGap() const;
    void showGap(const ExplainedGap& gap);

    Focus& m_focus;
    Sheet* m_facts = new Sheet(tr("Facts"));
    Sheet* m_launch = new Sheet(tr("Launch"));
    Sheet* m_recorded = new Sheet(tr("As recorded"));
    TableView* m_table = new TableView(tr("Range statistics"));
    Sheet* m_gapFacts = new Sheet(tr("Gap"));
    TableView* m_gapCauses = new TableView(tr("Causes of the gap"));
    QStackedWidget* m_stack = new QStackedWidget;
    QComboBox* m_subject = makeCombo(tr("Statistics of"), {tr("Ops"), tr("Host calls")});
    ViewPtr m_foreignView;
    EventRef m_foreignEvent;
    TimeRange m_visible;
    TimeRange m_measured;
    QTimer m_settling;
    std::vector<EventRef> m_longest;
    ViewJob<RangeStatistics> m_job{
        m_focus, [this](RangeStatistics statistics) { showStatistics(std::move(statistics)); }};
    ViewJob<ExplainedGap> m_gapJob{m_focus, [this](const ExplainedGap& gap) { showGap(gap); }};
};

} // namespace npuscope
