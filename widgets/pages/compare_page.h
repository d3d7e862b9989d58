#pragma once

#include "comparing/causes_card.h"
#include "comparing/differences_card.h"
#include "comparing/evidence_card.h"
#include "comparing/kernels_pane.h"
#include "comparing/series_panel.h"
#include "comparing/side_picker.h"
#include "comparing/twin_timelines.h"
#include "comparing/verdict_panel.h"
#include "pages/page.h"
#include "questions/comparison_questions.h"
#include "state/job.h"

namespace npuscope {

/// Two runs, or two ranks or steps of one: the verdict, and every millisecond of the difference. With more
/// runs, also all of them as a series.
class ComparePage : public Page {
    Q_OBJECT

public:
    /// The comparison on show, if there is one.
    const std::optional<ComparisonAnswer>& shown() const { return m_shown; }

    explicit ComparePage(Focus& focus);

    /// The runs on offer. Sides whose run is gone take another.
    void setRuns(const std::vector<RunPtr>& runs);
    void compare(const RunPtr& base, const RunPtr& other);
    void swapSides();
    /// It has no effect with fewer than three runs.
    void setShowsSeries(bool showsSeries);
    bool showsSeries() const { return m_mode->currentIndex() == 1; }
    /// The series is null until it is computed.
    std::shared_ptr<const Series> series() const { return m_series->series(); }
    std::array<SideChoice, 2> sides() const { return {m_pickers[0]->choice(), m_pickers[1]->choice()}; }
    void setSides(const std::array<SideChoice, 2>& sides);
    /// Returns what is compared, and how. Its places are left for the caller, who knows the list of runs.
    SavedComparison saved() const;
    /// `sides` are the places of `saved`.
    void restore(const SavedComparison& saved, std::array<SideChoice, 2> sides);
    /// Returns null while the side has no run.
    RunPtr runOf(std::size_t side) const { return m_pickers[side]->choice().run; }
    std::optional<Export> exported() const override;

signals:
    void sidesChanged();
    /// The pairing of ops, the zoom or the marks have changed.
    void detailsChanged();

protected:
    void rebuild() override;
    void followRun() override {}

private:
    void connectParts();
    void restart();
    /// Explains, and returns false, unless both sides have something to compare.
    bool requireSides();
    /// Both sides have a view.
    std::array<Subject, 2> subjects() const;
    /// Compares memory alone, and returns true, if a side has no times and both have owners.
    bool showMemoryAlone();
    void chooseLikeSteps();
    /// With `keepView`, only the pairing of ops has changed.
    void start(bool keepView);
    void showResult(const ComparisonAnswer& result);
    void showVerdict(const ComparisonAnswer& result);
    void showRow(const OpDifference& row);
    void askForWork();
    /// Compares the runs on these windows.
    void setWindows(const CompareWindow& base, const CompareWindow& other);
    void offerLeads(const Diagnosis& ofNewRun);

    QTabBar* m_mode = makeSmallTabs({tr("Two runs"), tr("Series")});
    VerdictPanel* m_verdict = new VerdictPanel;
    std::array<SidePicker*, 2> m_pickers;
    QWidget* m_pickerRow = nullptr;
    CausesCard* m_causes = new CausesCard;
    DifferencesCard* m_differences = new DifferencesCard;
    TwinTimelines* m_timelines = new TwinTimelines;
    KernelsPane* m_kernels = new KernelsPane;
    LayersPanel* m_layers = new LayersPanel;
    EvidenceCard* m_evidence = new EvidenceCard(m_layers, m_timelines, m_kernels);
    SeriesPanel* m_series = new SeriesPanel(focus());
    /// It takes the place of all the above where a side has only snapshots.
    MemoryDifferencePanel* m_peaks = new MemoryDifferencePanel;
    QStackedWidget* m_timeOrMemory = nullptr;
    OrMessage* m_results = nullptr;
    std::optional<ComparisonAnswer> m_shown;
    std::vector<RunPtr> m_runs;
    /// What the user said of the two runs' work.
    std::optional<StatedWork> m_work;
    /// The windows that the page left in order to open on the part that both runs share.
    std::optional<std::array<CompareWindow, 2>> m_wholeWindows;
    bool m_keepView = false;
    /// The user has chosen no rank or window, so the choice may change as more ranks are read.
    bool m_sidesAreDefault = true;
    bool m_needsMatching = true;
    Job<ComparisonAnswer> m_job{[this](const ComparisonAnswer& result) { showResult(result); }};
    Job<Diagnosis> m_diagnosisJob{[this](const Diagnosis& diagnosis) { offerLeads(diagnosis); }};
};

} // namespace npuscope
