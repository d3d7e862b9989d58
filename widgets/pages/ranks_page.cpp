#include "charts/bar_list.h"
#include "charts/legend.h"
#include "charts/parts_bar.h"
#include "findings/diagnose.h"
#include "findings/finding.h"
#include "job/ranks.h"
#include "pages/finding_entry.h"
#include "pages/page.h"
#include "questions/rank_question.h"
#include "ranks/aligned_ranks.h"
#include "ranks/cluster_tables_card.h"
#include "ranks/rank_maps.h"
#include "state/focus.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

namespace {

constexpr std::size_t mostRankBars = 32;

} // namespace

/// The ranks of a job beside each other: what they wait for, and the groups and links that join them.
class RanksPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::RanksPage)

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

    QLabel* m_headline = makeText({}, "", QFont::DemiBold, 20);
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
                                 tr("GB/s from row to column · a deeper colour means slower"));
    AlignedRanks* m_aligned = new AlignedRanks(focus());
    ClusterTablesCard* m_tables = new ClusterTablesCard(focus());
    std::vector<std::size_t> m_rankOfBar;
    ViewJob<Content> m_job{focus(), [this](Content content) { showContent(std::move(content)); }};
};

RanksPage::RanksPage(Focus& focus) : Page(focus)
{
    m_offers->layout()->setAlignment(Qt::AlignLeft);
    m_offers->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    m_bars->setClickable();
    setContent(column({column({m_headline, m_subline, m_offers}, 2),
                       m_stepsCard,
                       row({{m_waitsCard, 1}, {m_linksCard, 1}}, 12),
                       m_aligned,
                       {m_tables, 1}},
                      12));
    const auto switchTo = [this](std::size_t index) { this->focus().setRun(this->focus().run(), index); };
    connect(m_bars, &BarList::activated, this, [this, switchTo](int bar) { switchTo(m_rankOfBar.at(bar)); });
    connect(m_stepMap, &HeatMap::activated, this, switchTo);
}

void RanksPage::showVerdict(const RankAnswer& answer)
{
    const Run& run = *focus().run();
    const std::vector<const Finding*>& found = answer.findings;
    m_headline->setText(run.unreadRanks.empty() ? qt(answer.headline)
                                                : tr("Ranks not read yet: %1").arg(run.unreadRanks.size()));
    QStringList sentences{qt(describeOpenRanks(run, run.ranks.size()))};
    if (!found.empty())
        sentences += qt(found.front()->evidence);
    for (std::size_t index = 1; index < found.size(); ++index)
        sentences += tr("Also: %1.").arg(qt(found[index]->title));
    if (run.ranks.size() == 1 && found.empty())
        sentences += tr("Profile each rank, and open the folder that holds them all.");
    m_subline->setText(asParagraph(sentences));
    clearLayout(m_offers->layout());
    const auto offer =
        std::ranges::find_if(found, [](const Finding* each) { return each->ranksToCompare.has_value(); });
    if (offer != found.end())
        m_offers->layout()->addWidget(FindingEntry::makeComparisonLink(focus(), **offer));
    m_offers->setVisible(offer != found.end());
    fitVerdict();
}

// A page that scrolls would take the height of wrapped lines from its cards.
void RanksPage::fitVerdict()
{
    constexpr int marginsAndScrollBar = 44;
    for (QLabel* label : {m_headline, m_subline}) {
        label->setMinimumHeight(0);
        label->setMinimumHeight(std::max(0, label->heightForWidth(width() - marginsAndScrollBar)));
    }
}

void RanksPage::resizeEvent(QResizeEvent* event)
{
    Page::resizeEvent(event);
    fitVerdict();
}

void RanksPage::fillSteps(const ClusterPtr& cluster)
{
    const std::vector<RankPtr>& ranks = cluster->ranks;
    const bool asMap = ranks.size() > mostRankBars;
    m_bars->setVisible(!asMap);
    m_stepMap->setVisible(asMap);
    m_stepMap->setContent(asMap ? RankMaps::ofSteps(cluster) : HeatMap::Content());
    m_rankOfBar.clear();
    if (!asMap) {
        for (const std::vector<std::size_t>& stage : ranksByStage(ranks))
            m_rankOfBar.insert(m_rankOfBar.end(), stage.begin(), stage.end());
    }

    const std::optional<LateRank>& late = cluster->late;
    std::vector<BarList::Bar> bars;
    std::vector<LegendEntry> entries;
    for (const std::size_t index : m_rankOfBar) {
        const RankSummary& rank = *ranks[index];
        std::vector<Portion> portions;
        for (const StepPiece& piece : piecesOfSplit(rank.split.value_or(StepSplit()), rank.device.vendor)) {
            portions.push_back({qt(piece.title), theme().of(piece.colour), piece.time});
            if (std::ranges::find(entries, portions.back().title, &LegendEntry::title) == entries.end())
                entries.push_back({portions.back().title, portions.back().colour});
        }
        const QString name =
            rank.device.rank ? RankMaps::tr("rank %1").arg(*rank.device.rank) : qt(placeOf(rank.device));
        bars.push_back({rank.device.stage ? tr("stage %1 · %2").arg(*rank.device.stage).arg(name) : name,
                        rank.split ? durationText(rank.split->total()) : tr("not recorded"), piecesOf(portions),
                        late && late->rank == rankNumberOf(rank)});
    }
    m_bars->setBars(std::move(bars));
    const auto current = std::ranges::find(m_rankOfBar, focus().viewIndex());
    m_bars->setCurrent(ranks.size() > 1 && !asMap
                           ? std::optional(static_cast<int>(current - m_rankOfBar.begin()))
                           : std::nullopt);
    m_bars->setFixedHeight(static_cast<int>(m_rankOfBar.size()) * (m_rankOfBar.size() > 8 ? 17 : 28));
    m_legend->setEntries(std::move(entries));

    const bool perStep = std::ranges::all_of(ranks, [](const RankPtr& rank) { return rank->isSplitByStep(); });
    if (asMap) {
        m_stepsCard->setTitle(tr("Time outside communication, by rank"));
        m_stepsCard->setHint(tr("ms · a deeper colour means slower than its stage · Ctrl+wheel zooms · click a "
                                "rank to switch to it"));
    } else {
        m_stepsCard->setTitle(perStep ? tr("Typical step of each rank") : tr("First op to last on each rank"));
        m_stepsCard->setHint(ranks.size() > 1 ? tr("click a rank to switch to it") : QString());
    }
}

void RanksPage::fillMatrices(const ClusterPtr& cluster)
{
    m_waits->setContent(RankMaps::ofWaits(cluster));
    m_links->setContent(RankMaps::ofLinks(cluster));
    m_waitsCard->setVisible(!cluster->waits.empty());
    m_linksCard->setVisible(!cluster->links.empty());
    const bool areRecorded =
        std::ranges::any_of(cluster->ranks, [](const RankPtr& rank) { return !rank->waits.empty(); });
    m_waitsCard->setHint(areRecorded ? tr("ms that the row's rank waits for the column's")
                                     : tr("ms that the row's rank waits for the last to arrive"));
}

void RanksPage::rebuild()
{
    constexpr std::size_t mostCollectives = 2000;
    m_job.cancel();
    m_tables->setContent(nullptr, {});
    const RunPtr& run = focus().run();
    if ((run->ranks.empty() || !run->ranks[focus().viewIndex()]->split) && !require(Capability::Ops))
        return;
    m_job.start([diagnose = focus().access().diagnose, run, index = focus().viewIndex(),
                 figures = focus().view()->figures](Progress& progress) {
        Content content{diagnose(*run, run->ranks, progress)};
        content.calls = timeCollectives(*content.diagnosis.cluster, index, figures->device, mostCollectives);
        return content;
    });
}

void RanksPage::showContent(Content content)
{
    const ClusterPtr& cluster = content.diagnosis.cluster;
    // A rebuild for more ranks is due.
    if (cluster->ranks != focus().run()->ranks)
        return;
    const RankAnswer answer = askRanks(*focus().run(), content.diagnosis);
    showVerdict(answer);
    fillSteps(cluster);
    fillMatrices(cluster);
    const bool canAlign = cluster->ranks.size() > 1 && !cluster->byGroup.empty();
    m_aligned->setVisible(canAlign);
    if (canAlign)
        m_aligned->setCluster(cluster, answer.ranksToShow);
    m_tables->setContent(cluster, std::move(content.calls));
}

std::optional<Page::Export> RanksPage::exported() const
{
    auto [name, table] = m_tables->shown();
    if (table.rows.empty())
        return std::nullopt;
    return Export{.name = name, .table = std::move(table), .of = TableOf::Job};
}

extern const PageEntry ranksPageEntry{"ranks", makePage<RanksPage>, [](const Run& run, const DeviceView& view) {
                                          return run.ranks.size() + run.unreadRanks.size() > 1 ||
                                                 (view.figures && view.figures->collectiveOps.count > 0);
                                      }};

} // namespace npuscope
