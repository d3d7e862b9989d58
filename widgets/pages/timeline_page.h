#pragma once

#include "pages/page.h"
#include "ranks/other_ranks_field.h"
#include "state/focus.h"
#include "timeline/details_panel.h"
#include "timeline/hit_list.h"
#include "timeline/kept_views.h"
#include "timeline/minimap.h"
#include "timeline/query_panel.h"
#include "timeline/step_strip.h"
#include "timeline/timeline_colours.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// Ties a timeline, its search, its details and its queries to the shared selection and range.
class TimelinePage : public Page {
    Q_OBJECT

public:
    explicit TimelinePage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRun() override;
    void followRange() override;
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void connectTimeline();
    void connectControls();
    Nanos origin() const { return focus().view()->extent().start; }
    QPushButton* makeShowMenu();
    void takeSelection();
    void showOtherRanks();
    void followSelection();
    void followHighlight();
    void reveal();
    void search();
    void showHits(HighlightPtr hits);
    void goToHit(int direction);
    std::optional<std::size_t> currentHit() const;

    QLineEdit* m_search = makeField(tr("Search ops and calls ( / )"), 210);
    QLabel* m_hitCount = new ElidedLabel(12, QFont::Normal, "muted");
    QComboBox* m_grouping = makeCombo(tr("Device lanes"), {tr("Lanes by unit"), tr("Lanes by stream")});
    QLineEdit* m_laneFilter = makeField(tr("Filter lanes"), 120);
    QPushButton* m_showHidden;
    OtherRanksField* m_otherRanks = new OtherRanksField(focus());
    StepStrip* m_strip = new StepStrip;
    Minimap* m_minimap = new Minimap;
    TimelineView* m_timeline = new TimelineView;
    TimelineColours* m_colours = new TimelineColours(focus(), *m_timeline);
    QTabBar* m_lowerTabs = makeSmallTabs({tr("Details"), tr("Results"), tr("Query")});
    DetailsPanel* m_details = new DetailsPanel(focus());
    HitList* m_hits = new HitList(focus());
    QueryPanel* m_query = new QueryPanel(focus());
    QWidget* m_lower = nullptr;
    KeptViews m_keptViews;
    /// Whether what stands out is the partners of a collective.
    bool m_showsPartners = false;
    /// To rebuild for a theme without losing the zoom.
    std::weak_ptr<const DeviceView> m_shown;
    /// Enter was pressed before the search had finished.
    int m_waitingDirection = 0;
    ViewJob<HighlightPtr> m_job{focus(), [this](HighlightPtr hits) { showHits(std::move(hits)); }};
};

} // namespace npuscope
