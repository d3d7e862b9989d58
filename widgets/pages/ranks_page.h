#pragma once

#include "findings/finding.h"
#include "pages/page.h"
#include "questions/rank_question.h"
#include "ranks/rank_maps.h"
#include "state/focus.h"

namespace npuscope {

class AlignedRanks;
class BarList;
class ClusterTablesCard;
class Legend;

/// The ranks of a job beside each other: what they wait for, and the groups and links that join them.
class RanksPage : public Page {
    Q_OBJECT

public:
    explicit RanksPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Content {
        Diagnosis diagnosis;
        CollectiveTimes calls;
    };

    void showContent(Content content);
    void showVerdict(const RankAnswer& answer);
    void fitVerdict();
    void fillSteps(const ClusterPtr& cluster);
    void fillMatrices(const ClusterPtr& cluster);

    QLabel* m_headline;
    QLabel* m_subline;
    QWidget* m_offers;
    BarList* m_bars;
    HeatMap* m_stepMap;
    Legend* m_legend;
    HeatMap* m_waits;
    HeatMap* m_links;
    Card* m_stepsCard;
    Card* m_waitsCard;
    Card* m_linksCard;
    AlignedRanks* m_aligned;
    ClusterTablesCard* m_tables;
    std::vector<std::size_t> m_rankOfBar;
    ViewJob<Content> m_job{focus(), [this](Content content) { showContent(std::move(content)); }};
};

} // namespace npuscope
