#pragma once

#include "compare/comparison.h"
#include "comparing/side_picker.h"
#include "pages/page.h"
#include "state/job.h"

namespace npuscope {

class DifferencesCard;
class EvidenceCard;
class TwinTimelines;
class Waterfall;

/// Two runs, or two ranks or steps of one: the verdict, and every millisecond of the difference.
class ComparePage : public Page {
    Q_OBJECT

public:
    /// What is on show; nothing while there is no comparison.
    struct Shown {
        Comparison comparison;
        std::shared_ptr<const OpDifferences> ops;
    };
    const std::optional<Shown>& shown() const { return m_shown; }

    explicit ComparePage(Focus& focus);

    /// The runs on offer. Sides whose run is gone take another.
    void setRuns(const std::vector<RunPtr>& runs);
    void compare(const RunPtr& base, const RunPtr& other);
    void swapSides();
    std::array<SideChoice, 2> sides() const { return {m_pickers[0]->choice(), m_pickers[1]->choice()}; }
    void setSides(const std::array<SideChoice, 2>& sides);
    /// Null while there is no run.
    RunPtr runOf(std::size_t side) const { return m_pickers[side]->choice().run; }
    std::optional<Export> exported() const override;

signals:
    void sidesChanged();

protected:
    void rebuild() override;
    void followRun() override {}

private:
    void connectParts();
    void restart();
    /// Explains, and returns false, unless both sides have something to compare.
    bool requireSides();
    void chooseLikeSteps();
    /// With `keepView`, only the pairing of ops has changed.
    void start(bool keepView);
    void showResult(const Shown& result);
    void showVerdict(const Comparison& comparison);

    ElidedLabel* m_verdict;
    QLabel* m_remarks;
    std::array<SidePicker*, 2> m_pickers;
    Waterfall* m_waterfall;
    Card* m_waterfallCard;
    DifferencesCard* m_differences;
    TwinTimelines* m_timelines;
    EvidenceCard* m_evidence;
    OrMessage* m_results = nullptr;
    std::optional<Shown> m_shown;
    std::size_t m_runCount = 0;
    bool m_keepView = false;
    /// The user has chosen no rank or window, so the choice may change as more ranks are read.
    bool m_sidesAreDefault = true;
    bool m_needsMatching = true;
    Job<Shown> m_job{[this](const Shown& result) { showResult(result); }};
};

} // namespace npuscope
