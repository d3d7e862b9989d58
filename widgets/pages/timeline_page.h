#pragma once

#include "pages/page.h"
#include "state/view_job.h"

class QLineEdit;
class QSplitter;

namespace npuscope {

class DetailsPanel;
class StepStrip;
class TimelineView;

/// Ties a timeline, its search and its details to the shared selection and range.
class TimelinePage : public Page {
    Q_OBJECT

public:
    explicit TimelinePage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRun() override {}
    void followRange() override;
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void connectTimeline();
    void connectControls();
    Nanos origin() const { return focus().view()->extent().start; }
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
    StepStrip* m_strip;
    TimelineView* m_timeline;
    DetailsPanel* m_details;
    QSplitter* m_splitter;
    /// To rebuild for a theme without losing the zoom.
    std::weak_ptr<const DeviceView> m_shown;
    /// Enter was pressed before the search had finished.
    int m_waitingDirection = 0;
    ViewJob<HighlightPtr> m_job{focus(), [this](HighlightPtr hits) { showHits(std::move(hits)); }};
};

} // namespace npuscope
