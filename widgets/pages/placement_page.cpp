#include "base/statistics.h"
#include "charts/chart.h"
#include "charts/parts_bar.h"
#include "charts/step_charts.h"
#include "hotspots/placement.h"
#include "pages/page.h"
#include "present/op_tables.h"
#include "state/focus.h"
#include "style/kept_choices.h"
#include "style/theme.h"
#include "tables/table_view.h"

#include <QPainter>
#include <QStyledItemDelegate>
#include <ranges>

namespace npuscope {

namespace {

constexpr int barColumn = 3;

/// Draws each type's time as a bar that is split by unit, all on one scale.
class UnitBarPainter : public QStyledItemDelegate {
public:
    UnitBarPainter(TableView& table, const Placement& placement)
        : QStyledItemDelegate(&table), m_table(table), m_placement(placement)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        m_table.itemDelegate()->paint(painter, option, index);
        const Nanos longest = std::ranges::max(m_placement.types | std::views::transform(&TypePlacement::time));
        const TypePlacement& type = m_placement.types.at(m_table.shownOrder().at(index.row()));
        const QRectF track = option.rect.adjusted(8, 7, -16, -8);
        double left = track.left();
        for (const Unit unit : allUnits) {
            if (const Tally& own = type.units[indexOf(unit)]; own.count > 0) {
                const double width = std::max(3.0, shareOf(own.time, longest) * track.width());
                painter->fillRect(QRectF(left, track.top(), width, track.height()), theme().of(unit));
                left += width + 1;
            }
        }
    }

private:
    const TableView& m_table;
    const Placement& m_placement;
};

} // namespace

/// Which unit ran what: AI Core against AI CPU, by op type and over the steps.
class PlacementPage : public Page {
    Q_DECLARE_TR_FUNCTIONS(npuscope::PlacementPage)

public:
    explicit PlacementPage(Focus& focus);

    std::optional<Export> exported() const override;

protected:
    void rebuild() override;
    void followRun() override {}

private:
    void showPlacement(Placement placement);
    void drawSteps();

    PartsBar* m_units = new PartsBar(tr("Time by unit"), 28);
    TableView* m_table = new TableView(tr("Placement by op type"));
    Chart* m_chart = new Chart(tr("Placement over the steps"));
    QTabBar* m_measure = keptAs("measure", makeSmallTabs({tr("Time"), tr("Count")}));
    Card* m_unitsCard = new Card(tr("Where the ops ran"), m_units);
    Card* m_tableCard = new Card(tr("By op type"), m_table);
    Card* m_chartCard = new Card(tr("Over the steps"), m_chart);
    Placement m_placement;
    ViewJob<Placement> m_job{focus(), [this](Placement placement) { showPlacement(std::move(placement)); }};
};

PlacementPage::PlacementPage(Focus& focus) : Page(focus)
{
    m_chartCard->addControl(m_measure);
    m_unitsCard->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_table->setItemDelegateForColumn(barColumn, new UnitBarPainter(*m_table, m_placement));
    m_table->setWideColumn("bar");
    setContent(column({m_unitsCard, {m_tableCard, 3}, {m_chartCard, 2}}, 12));
    connect(m_measure, &QTabBar::currentChanged, this, &PlacementPage::drawSteps);
    connect(m_table, &TableView::rowActivated, this, [this](std::size_t line) {
        this->focus().showOperator(m_placement.types[line].type, std::nullopt);
    });
}

void PlacementPage::rebuild()
{
    m_table->setTable({});
    m_placement = {};
    if (require(Capability::Ops))
        m_job.start([figures = focus().view()->figures](Progress&) { return analysePlacement(*figures); });
}

void PlacementPage::showPlacement(Placement placement)
{
    m_placement = std::move(placement);
    if (m_placement.types.empty()) {
        explain(tr("Only collectives and copies were recorded"),
                tr("Placement is about the ops that compute. On Ascend, record them with task tracing on."));
        return;
    }
    const auto onAiCpu = std::ranges::count_if(m_placement.types, [](const TypePlacement& type) {
        return type.units[indexOf(Unit::AiCpu)].count > 0;
    });
    const auto onBoth = std::ranges::count_if(m_placement.types, &TypePlacement::onBoth);
    const std::vector<Portion> portions = portionsOf(m_placement.units);
    m_units->setPortions(portions);
    m_unitsCard->setVisible(portions.size() > 1);
    m_unitsCard->setHint(tr("summed durations, without collectives and copies"));
    Table table = placementOverview(m_placement);
    table.columns.insert(table.columns.begin() + barColumn, {"bar", Message("placement.bar")});
    for (std::vector<Cell>& cells : table.rows)
        cells.insert(cells.begin() + barColumn, std::string());
    m_table->setTable(std::move(table));
    if (focus().view()->figures->device->vendor == Vendor::Gpu)
        m_tableCard->setHint(tr("a GPU runs all kernels on one kind of unit"));
    else if (onAiCpu == 0)
        m_tableCard->setHint(tr("none ran on the AI CPU"));
    else
        m_tableCard->setHint(tr("on the AI CPU: %1 of %2 types, %3 of them also on a core")
                                 .arg(onAiCpu)
                                 .arg(m_placement.types.size())
                                 .arg(onBoth));
    drawSteps();
}

/// A sheet has a column for the time and the count on each unit.
std::optional<Page::Export> PlacementPage::exported() const
{
    if (m_placement.types.empty())
        return std::nullopt;
    const Table whole = placementTable(m_placement);
    Table table{whole.columns};
    for (const std::size_t line : m_table->shownOrder())
        table.rows.push_back(whole.rows.at(line));
    return Export{QStringLiteral("placement"), table};
}

void PlacementPage::drawSteps()
{
    const ViewPtr view = focus().view();
    m_chartCard->setVisible(std::ranges::count_if(view->steps(), &Step::covered) > 1);
    m_chart->setSpec(StepCharts::stacked(view, stacksByUnit(m_placement, m_measure->currentIndex() == 1),
                                         [this](std::size_t step) { openStep(step); }));
}

extern const PageEntry placementPageEntry{
    "placement", makePage<PlacementPage>,
    [](const Run&, const DeviceView& view) { return view.figures && view.figures->has(Capability::Ops); }};

} // namespace npuscope
