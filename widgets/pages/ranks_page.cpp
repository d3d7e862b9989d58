#include "pages/ranks_page.h"

#include "charts/parts_bar.h"
#include "pages/page_table.h"
#include "present/op_tables.h"
#include "present/wording.h"
#include "style/text.h"
#include "tables/table_view.h"

namespace npuscope {

RanksPage::RanksPage(Focus& focus)
    : Page(focus), m_bars(new BarList(tr("Step breakdown by rank"), 34)), m_legend(new Legend),
      m_verdict(makeParagraph()), m_table(new TableView(tr("Collectives"))),
      m_barsCard(
          new Card({}, widgetOf(column({m_bars, m_legend, m_verdict}, 8)), tr("click a rank to switch to it"))),
      m_tableCard(new Card({}, m_table))
{
    m_bars->setClickable();
    m_tableCard->setMinimumHeight(220);
    setContent(column({m_barsCard, {m_tableCard, 1}}, 12));
    connect(m_bars, &BarList::activated, this,
            [this](int bar) { this->focus().setRun(this->focus().run(), bar); });
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { this->focus().showEvent(EventRef::op(m_ops[line])); });
}

QString RanksPage::verdictOn(const Run& run, const std::optional<SlowRank>& slow)
{
    if (!run.unreadRanks.empty())
        return tr("Ranks not read yet: %1.").arg(run.unreadRanks.size());
    if (run.ranks.size() == 1)
        return tr("This run has one device. To set ranks beside each other, profile each of them and open the "
                  "folder that holds them all.");
    if (slow)
        return qt(describeSlowRank(run, run.ranks, *slow));
    if (!std::ranges::all_of(run.ranks, &RankSummary::perStep))
        return tr("Steps are needed to tell which rank the others wait for.");
    if (!areComparable(run.ranks))
        return tr("These ranks do different work, as the stages of a pipeline do, so none is called slow.");
    return isPartOfJob(run, run.ranks)
               ? tr("None of these ranks stands out, but they are only a part of the job.")
               : tr("No rank stands out.");
}

void RanksPage::fillBars(const std::vector<RankPtr>& ranks)
{
    const std::optional<SlowRank> slow = findSlowRank(ranks);
    std::vector<BarList::Bar> bars;
    Parts seen;
    for (const RankPtr& rank : ranks) {
        const Parts parts = rank->typicalParts.value_or(Parts());
        seen += parts;
        bars.push_back({qt(placeName(rank->device)),
                        rank->typicalParts ? durationText(parts.total()) : tr("no ops"),
                        piecesOf(portionsOf(parts, rank->device.vendor)), slow && slow->device == bars.size()});
    }
    m_bars->setBars(std::move(bars));
    m_bars->setCurrent(ranks.size() > 1 ? std::optional(static_cast<int>(focus().viewIndex())) : std::nullopt);
    std::vector<LegendEntry> entries;
    for (const Portion& portion : portionsOf(seen, ranks.front()->device.vendor))
        entries.push_back({portion.title, portion.colour});
    m_legend->setEntries(std::move(entries));

    const bool perStep = std::ranges::all_of(ranks, &RankSummary::perStep);
    m_barsCard->setTitle(perStep ? tr("Typical step of each rank") : tr("First op to last on each rank"));
    m_barsCard->setHint(ranks.size() > 1 ? tr("click a rank to switch to it") : QString());
    m_verdict->setText(verdictOn(*focus().run(), slow));
}

void RanksPage::rebuild()
{
    constexpr std::size_t mostCollectives = 2000;
    m_ops.clear();
    m_table->setTable({});
    if (!requireOps(false))
        return;
    fillBars(focus().run()->ranks);
    m_tableCard->setTitle(tr("Collectives of %1").arg(qt(placeName(*focus().view()->figures->device.device))));
    m_job.start([run = focus().run(), figures = focus().view()->figures](Progress&) {
        return timeCollectives(run->ranks, figures->device, mostCollectives);
    });
}

void RanksPage::showCollectives(const CollectiveTimes& collectives)
{
    std::ranges::transform(collectives.longest, std::back_inserter(m_ops), &Collective::op);
    Table table = withoutBlankColumns(collectivesTable(focus().view()->figures->device, collectives));
    const bool split = std::ranges::count(table.columns, "transit_ns", &TableColumn::key) > 0;
    const QString source = collectives.estimated ? tr("transit is estimated as the shortest time on any rank")
                           : split ? tr("size and transit are as the communication library reported them")
                                   : tr("wait and transit need torch_npu's level 1, or several ranks");
    m_tableCard->setHint(m_ops.size() < collectives.count
                             ? tr("the longest %1 of %2 · %3")
                                   .arg(countText(std::ssize(m_ops)),
                                        countText(static_cast<std::int64_t>(collectives.count)), source)
                             : source);
    m_table->setTable(std::move(table));
    m_tableCard->setMessage(
        m_ops.empty() ? tr("No collective was recorded") : QString(),
        focus().view()->figures->device->vendor == Vendor::Gpu
            ? tr("No NCCL or RCCL kernel ran on this device.")
            : tr("This device exchanged nothing with others, or HCCL tracing was off (msprof --hccl=on)."));
}

std::optional<Page::Export> RanksPage::exported() const
{
    return m_ops.empty() ? std::nullopt
                         : std::optional(Export{QStringLiteral("collectives"), m_table->shownTable()});
}

extern const PageEntry ranksPageEntry{"ranks", makePage<RanksPage>, [](const Run& run, const DeviceView& view) {
                                          return run.ranks.size() + run.unreadRanks.size() > 1 ||
                                                 (view.figures && view.figures->collectiveOps.count > 0);
                                      }};

} // namespace npuscope
