#include "base/unicode.h"
#include "charts/parts_bar.h"
#include "pages/host_card.h"
#include "pages/operator_details.h"
#include "pages/page.h"
#include "pages/range_combo.h"
#include "pages/roofline_card.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"
#include "state/focus.h"
#include "style/kept_choices.h"
#include "style/text.h"
#include "tables/table_view.h"

#include <QShortcut>

namespace npuscope {

/// The hotspot table, the roofline and the tables of the host, with their filters.
class OperatorsPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::OperatorsPage)

public:
    explicit OperatorsPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRun() override {}
    void followRange() override;

private:
    HotspotQuery currentQuery() const;
    OperatorsTopic topic() const;
    void showTopic(OperatorsTopic topic);
    void clearFilters();
    void fitPanes();
    void query();
    void showAnswer(HotspotAnswer answer);
    void openRow(std::size_t line);
    void findOperator(const std::string& type, std::optional<Unit> unit);

    QTabBar* m_topics = keptAs("topic", makeSmallTabs({tr("Ops"), tr("Roofline"), tr("Host calls")}));
    QComboBox* m_grouping;
    QLineEdit* m_filter = keptAs("filter", makeField(tr("Filter by name"), 160));
    QComboBox* m_unit = keptAs("unit", makeCombo(tr("Unit")));
    RangeCombo* m_scope = new RangeCombo(focus());
    /// Shows while the ops are limited to those of a node or a line of the budget, and lifts that.
    QPushButton* m_limit = makeSmallButton({}, [this] { focus().setOpFilter({}); });
    QPushButton* m_clear = makeButton(tr("Clear filters"), [this] { clearFilters(); });
    QLabel* m_caveat = makeParagraph();
    PartsBar* m_units = new PartsBar(tr("Time by unit"), 14);
    TableView* m_table = new TableView(tr("Hotspots"));
    Card* m_card = new Card({}, widgetOf(column({m_caveat, m_units, {m_table, 1}}, 6)));
    OperatorDetails* m_details = new OperatorDetails(focus());
    RooflineCard* m_roofline = new RooflineCard(focus());
    HostCard* m_host = new HostCard(focus());
    QStackedWidget* m_stack = nullptr;
    QSplitter* m_splitter = nullptr;
    /// The state of the splitter before a kernel test was shown; empty while none is.
    QByteArray m_usualPanes;
    /// The hotspots are null while the table is empty or lists averages.
    std::shared_ptr<const Hotspots> m_hotspots;
    /// The row to choose when the next result comes.
    std::pair<std::string, std::optional<Unit>> m_wanted;
    ViewJob<HotspotAnswer> m_job{focus(), [this](HotspotAnswer answer) { showAnswer(std::move(answer)); }};
};

OperatorsPage::OperatorsPage(Focus& focus)
    : Page(focus),
      m_grouping(makeCombo(tr("Group by"), {tr("By type"), tr("By name"), tr("By shape"), tr("By unit"),
                                            tr("By family"), tr("By framework op"), tr("By module"),
                                            tr("By line"), tr("By chain"), tr("By layer")}))
{
    keptAs("grouping", m_grouping);
    QPushButton* allColumns = makeSmallButton(tr("All columns"));
    allColumns->setCheckable(true);
    connect(allColumns, &QPushButton::toggled, this, [=, this](bool showsAll) {
        m_table->setShowsAllColumns(showsAll);
        allColumns->setText(showsAll ? tr("Fewer columns") : tr("All columns"));
    });
    m_card->addControl(allColumns);
    m_card->addControl(
        makeSmallButton(tr("Show in timeline"), [this] { openRow(m_table->currentRow().value_or(0)); }));
    QPushButton* exportButton =
        makeButton(tr("Export table…"), [&focus] { emit focus.pageExportRequested(); }, "primary");
    m_splitter = makeSplitter("hotspotsSplitter", Qt::Vertical, {{m_card, 490}, {m_details, 250}});
    m_stack = stackOf({m_splitter, m_roofline, m_host});

    m_limit->hide();
    m_caveat->hide();
    setContent(
        column({row({m_topics, m_grouping, m_filter, m_unit, m_scope, m_clear, nullptr, exportButton}, 8),
                m_limit,
                {m_stack, 1}}));
    connect(m_topics, &QTabBar::currentChanged, this, &OperatorsPage::query);
    connect(&focus, &Focus::opFilterChanged, this, &OperatorsPage::invalidate);
    connect(&focus, &Focus::operatorsTopicRequested, this, &OperatorsPage::showTopic);

    connect(m_grouping, &QComboBox::activated, this, &OperatorsPage::query);
    connect(m_unit, &QComboBox::activated, this, &OperatorsPage::query);
    connect(m_filter, &QLineEdit::textChanged, this, &OperatorsPage::query);

    connect(m_table, &TableView::rowChosen, this, [this](std::size_t line) {
        if (!m_hotspots)
            return;
        const Hotspot& hotspot = m_hotspots->rows[line];
        m_wanted = {hotspot.name, hotspot.unit};
        m_details->setHotspot(m_hotspots->hasSpread ? std::shared_ptr<const Hotspot>(m_hotspots, &hotspot)
                                                    : nullptr,
                              m_hotspots->by, this->focus().range());
    });
    connect(m_table, &TableView::rowActivated, this, &OperatorsPage::openRow);
    connect(&focus, &Focus::operatorRequested, this, &OperatorsPage::findOperator);
    // An op chosen in the timeline has its row chosen here.
    connect(&focus, &Focus::selectionChanged, this, [this] {
        const std::optional<EventRef> event = this->focus().selection();
        if (!event || !event->isOp() || !m_hotspots || !isCurrent())
            return;
        const auto holder = std::ranges::find_if(m_hotspots->rows, [&](const Hotspot& each) {
            return std::ranges::binary_search(each.ops, event->row);
        });
        if (holder != m_hotspots->rows.end())
            m_table->setCurrentRow(holder - m_hotspots->rows.begin());
    });
    new QShortcut(QKeySequence::Find, this, [this] { m_filter->setFocus(); });
}

void OperatorsPage::rebuild()
{
    m_table->setTable({});
    m_hotspots.reset();
    const DeviceView& view = *focus().view();
    // A capture of the host alone still has its calls.
    const bool hasOps = focus().subject().has(Capability::Ops);
    if (!view.capture->hasHostCalls() && !require(Capability::Ops))
        return;
    m_scope->listSteps();
    fitPanes();
    const QSignalBlocker quiet(m_topics);
    for (const OperatorsTopic each : {OperatorsTopic::Ops, OperatorsTopic::Roofline})
        m_topics->setTabEnabled(static_cast<int>(each), hasOps);
    if (!hasOps) {
        m_topics->setCurrentIndex(static_cast<int>(OperatorsTopic::HostCalls));
        return;
    }
    const std::optional<EventRef> selected = focus().selection();
    m_wanted = {};
    if (selected && selected->isOp())
        m_wanted = {std::string(view.capture->strings[view.labelOf(*selected)]),
                    view.ops().unit[selected->row]};
    m_unit->clear();
    m_unit->addItem(tr("All units"));
    for (const Unit unit : allUnits) {
        if (view.figures->units[indexOf(unit)].count > 0)
            m_unit->addItem(qt(titleOf(unit)), static_cast<int>(unit));
    }
}

/// A test of a few kernels has many more cores than hotspots. Its sizes go under a name of their own, so that
/// they are not remembered for other runs.
void OperatorsPage::fitPanes()
{
    const bool isKernelTest = focus().subject().has(Capability::CoreRuns);
    if (isKernelTest == !m_usualPanes.isEmpty())
        return;
    m_splitter->setObjectName(isKernelTest ? "coresSplitter" : "hotspotsSplitter");
    if (isKernelTest) {
        m_usualPanes = m_splitter->saveState();
        m_splitter->setSizes({220, 520});
    } else {
        m_splitter->restoreState(std::exchange(m_usualPanes, {}));
    }
}

void OperatorsPage::clearFilters()
{
    m_unit->setCurrentIndex(0);
    m_filter->clear();
    focus().setRange(std::nullopt);
    focus().setOpFilter({});
}

void OperatorsPage::followRange()
{
    m_scope->followRange();
    query();
}

HotspotQuery OperatorsPage::currentQuery() const
{
    const QVariant unit = m_unit->currentData();
    return {allGroupings[m_grouping->currentIndex()],
            unit.isValid() ? std::optional(allUnits[unit.toInt()]) : std::nullopt, focus().range(),
            m_filter->text().trimmed().toStdString(), focus().opFilter().ops};
}

OperatorsTopic OperatorsPage::topic() const
{
    return static_cast<OperatorsTopic>(m_topics->currentIndex());
}

void OperatorsPage::showTopic(OperatorsTopic topic)
{
    const bool isChains = topic == OperatorsTopic::Chains;
    m_grouping->setCurrentIndex(static_cast<int>(isChains ? Grouping::Chain : Grouping::Type));
    m_unit->setCurrentIndex(0);
    m_filter->clear();
    m_topics->setCurrentIndex(static_cast<int>(isChains ? OperatorsTopic::Ops : topic));
    if (topic != OperatorsTopic::Ops && focus().opFilter().ops)
        focus().setOpFilter({});
    query();
}

void OperatorsPage::query()
{
    const bool ofDevice = topic() <= OperatorsTopic::Roofline;
    m_grouping->setEnabled(topic() == OperatorsTopic::Ops);
    m_unit->setEnabled(ofDevice);
    m_limit->setText(
        tr("Only these ops: %1 · show all").arg(asButtonText(qt(elided(focus().opFilter().name, 80)))));
    m_limit->setVisible(ofDevice && focus().opFilter().ops);
    const HotspotQuery filters = currentQuery();
    m_clear->setVisible(focus().range() || !filters.text.empty() ||
                        (ofDevice && (m_unit->currentIndex() > 0 || focus().opFilter().ops)));
    m_stack->setCurrentIndex(m_topics->currentIndex());
    if (topic() == OperatorsTopic::Ops)
        m_job.start([subject = focus().subject(), filters](Progress&) {
            HotspotAnswer answer = askHotspots(subject, filters);
            if (!answer.hotspots || !answer.hotspots->hasSpread)
                answer.table = withoutBlankColumns(answer.table);
            return answer;
        });
    else if (topic() == OperatorsTopic::HostCalls)
        m_host->listCalls(filters.text);
    else if (focus().view()->figures)
        m_roofline->plot(filters);
}

void OperatorsPage::showAnswer(HotspotAnswer answer)
{
    m_hotspots = answer.hotspots;
    m_caveat->setText(qt(answer.caveat));
    m_caveat->setVisible(!answer.caveat.empty());
    m_table->setSpareColumns({m_hotspots && m_hotspots->hasCollectives ? "" : "compute_share", "flops_remark",
                              "useful_flops", "min_ns", "p99_ns", "bytes", "flops", "mean_ns", "p90_ns",
                              "max_ns", "median_ns", "compute_share", "flops_per_second", "bytes_per_second",
                              "count", "headroom_ns", "bound", "peak_share"});
    const bool hasRows = !answer.table.rows.empty();
    m_table->setTable(std::move(answer.table));
    if (answer.lack)
        m_card->setMessage(qt(answer.lack->what), qt(answer.lack->remedy));
    else
        m_card->setMessage(hasRows ? QString() : tr("No op matches"),
                           tr("Clear the filter, or choose all units and the whole capture."));
    if (m_hotspots) {
        m_units->setPortions(portionsOf(m_hotspots->units));
        m_card->setTitle(focus().range() ? tr("Hotspots in: %1").arg(m_scope->currentText()) : tr("Hotspots"));
        m_card->setHint(
            tr("%1 · %2 summed").arg(opsText(m_hotspots->total.count), durationText(m_hotspots->total.time)));
    } else {
        m_units->setPortions({});
        m_card->setTitle(tr("Averages for one step"));
        m_card->setHint({});
    }
    if (!m_hotspots || m_hotspots->rows.empty() || answer.lack) {
        m_details->setHotspot(nullptr, {}, {});
        return;
    }
    const std::vector<Hotspot>& rows = m_hotspots->rows;
    const auto wanted = std::ranges::find_if(rows, [&](const Hotspot& each) {
        return each.name == m_wanted.first && each.unit == m_wanted.second.value_or(each.unit);
    });
    m_table->setCurrentRow(wanted == rows.end() ? 0 : wanted - rows.begin());
}

void OperatorsPage::openRow(std::size_t line)
{
    // The hotspots are held here, since showing the op may start a new query.
    if (const auto hotspots = m_hotspots; hotspots && line < hotspots->rows.size())
        focus().showEvent(EventRef::op(hotspots->rows[line].longest), hotspots->rows[line].ops);
}

void OperatorsPage::findOperator(const std::string& type, std::optional<Unit> unit)
{
    if (focus().opFilter().ops)
        focus().setOpFilter({});
    m_wanted = {type, unit};
    focus().setRange(std::nullopt);
    showTopic(OperatorsTopic::Ops);
}

std::optional<Page::Export> OperatorsPage::exported() const
{
    if (topic() == OperatorsTopic::Roofline)
        return Export{QStringLiteral("roofline"), m_roofline->shownTable(), {}, currentQuery()};
    if (topic() != OperatorsTopic::Ops)
        return Export{QStringLiteral("host"),
                      m_host->shownTable(),
                      {},
                      HotspotQuery{.range = focus().range(), .text = currentQuery().text}};
    Table table = m_table->shownTable();
    if (table.columns.empty())
        return std::nullopt;
    return Export{QStringLiteral("hotspots"), std::move(table), currentQuery()};
}

extern const PageEntry operatorsPageEntry{
    "operators", makePage<OperatorsPage>,
    [](const Run& run, const DeviceView& view) { return !run.ranks.empty() || !view.capture->tracks.empty(); }};

} // namespace npuscope
