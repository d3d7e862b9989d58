#pragma once

#include "pages/page.h"
#include "state/focus.h"
#include "timeline/kept_views.h"

class QLineEdit;

namespace npuscope {

class DetailsPanel;
class HitList;
class Minimap;
class OtherRanksField;
class QueryPanel;
class TimelineColours;
class StepStrip;
class TimelineView;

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

    QLineEdit* m_search;
    QLabel* m_hitCount;
    QComboBox* m_grouping;
    QLineEdit* m_laneFilter;
    QPushButton* m_showHidden;
    OtherRanksField* m_otherRanks;
    StepStrip* m_strip;
    Minimap* m_minimap;
    TimelineView* m_timeline;
    TimelineColours* m_colours;
    QTabBar* m_lowerTabs;
    DetailsPanel* m_details;
    HitList* m_hits;
    QueryPanel* m_query;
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
