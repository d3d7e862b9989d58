#pragma once

#include "charts/bar_list.h"
#include "charts/legend.h"
#include "findings/finding.h"
#include "pages/page.h"
#include "questions/rank_question.h"
#include "ranks/aligned_ranks.h"
#include "ranks/cluster_tables_card.h"
#include "ranks/rank_maps.h"
#include "state/focus.h"

namespace npuscope {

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

    QLabel* m_headline = makeLabel({}, 20, QFont::DemiBold);
    QLabel* m_subline = makeParagraph();
    QWidget* m_offers = widgetOf(row({}));
    BarList* m_bars = new BarList(tr("Step breakdown by rank"), 28);
    HeatMap* m_stepMap = new HeatMap(tr("Time outside communication, by rank"));
    Legend* m_legend = new Legend;
    HeatMap* m_waits = new HeatMap(tr("Who waits for whom"));
    HeatMap* m_links = new HeatMap(tr("Links"));
    Card* m_stepsCard = new Card({}, widgetOf(column({m_bars, m_stepMap, m_legend}, 8)));
    Card* m_waitsCard = new Card(tr("Who waits for whom"), widgetOf(column({m_waits, nullptr}, 0)));
    Card* m_linksCard = new Card(tr("Links"), widgetOf(column({m_links, nullptr}, 0)),
                                 tr("GB/s from row to column · stronger is slower"));
    AlignedRanks* m_aligned = new AlignedRanks(focus());
    ClusterTablesCard* m_tables = new ClusterTablesCard(focus());
    std::vector<std::size_t> m_rankOfBar;
    ViewJob<Content> m_job{focus(), [this](Content content) { showContent(std::move(content)); }};
};

} // namespace npuscope
