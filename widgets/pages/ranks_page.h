#pragma once

#include "job/ranks.h"
#include "pages/page.h"
#include "state/view_job.h"

namespace npuscope {

class BarList;
class Legend;
class TableView;

/// The devices of a job beside each other, and the collectives that join them.
class RanksPage : public Page {
    Q_OBJECT

public:
    explicit RanksPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;

private:
    static QString verdictOn(const Run& run, const std::optional<SlowRank>& slow);
    void fillBars(const std::vector<RankPtr>& ranks);
    void showCollectives(const CollectiveTimes& collectives);

    BarList* m_bars;
    Legend* m_legend;
    QLabel* m_verdict;
    TableView* m_table;
    Card* m_barsCard;
    Card* m_tableCard;
    std::vector<Row> m_ops;
    ViewJob<CollectiveTimes> m_job{
        focus(), [this](const CollectiveTimes& collectives) { showCollectives(collectives); }};
};

} // namespace npuscope
