#include "pages/operators_page.h"

#include "charts/parts_bar.h"
#include "pages/operator_details.h"
#include "pages/page_table.h"
#include "present/wording.h"
#include "style/text.h"
#include "tables/table_view.h"

#include <QLineEdit>
#include <QShortcut>
#include <QSplitter>

namespace npuscope {
namespace {

// The scope list holds these, then the covered steps by index.
constexpr int wholeCaptureScope = -1;
constexpr int draggedRangeScope = -2;

} // namespace

OperatorsPage::OperatorsPage(Focus& focus)
    : Page(focus),
      m_grouping(makeCombo(tr("Group by"), {tr("By type"), tr("By name"), tr("By shape"), tr("By unit"),
                                            tr("By family"), tr("By framework op")})),
      m_filter(makeField(tr("Filter by name"), 220)), m_unit(makeCombo(tr("Unit"))),
      m_scope(makeCombo(tr("Step or range"), {}, 14)), m_units(new PartsBar(tr("Time by unit"), 14)),
      m_table(new TableView(tr("Hotspots"))),
      m_card(new Card({}, widgetOf(column({m_units, {m_table, 1}}, 6)))), m_details(new OperatorDetails(focus))
{

    m_card->addControl(
        makeLink(tr("Show in timeline"), [this] { openRow(m_table->currentRow().value_or(0)); }));
    auto* exportButton = new QPushButton(tr("Export table…"));
    setTone(exportButton, "primary");
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName("operatorsSplitter");
    splitter->addWidget(m_card);
    splitter->addWidget(m_details);
    splitter->setHandleWidth(12);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({490, 250});
    setContent(column({row({m_grouping, m_filter, m_unit, m_scope, nullptr, exportButton}), {splitter, 1}}));

    connect(exportButton, &QPushButton::clicked, &focus, &Focus::pageExportRequested);
    connect(m_grouping, &QComboBox::activated, this, &OperatorsPage::query);
    connect(m_unit, &QComboBox::activated, this, &OperatorsPage::query);
    connect(m_filter, &QLineEdit::textChanged, this, &OperatorsPage::query);
    connect(m_scope, &QComboBox::activated, this, [this] {
        const int scope = m_scope->currentData().toInt();
        if (scope != draggedRangeScope)
            this->focus().setRange(scope == wholeCaptureScope
                                       ? std::nullopt
                                       : std::optional(this->focus().view()->steps()[scope].range()));
    });
    connect(m_table, &TableView::rowChosen, this, [this](std::size_t line) {
        const Hotspot& hotspot = m_hotspots->rows[line];
        m_wanted = {hotspot.name, hotspot.unit};
        m_details->setHotspot({m_hotspots, &hotspot}, m_hotspots->by, this->focus().range());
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
    if (const Capture& capture = *focus().view()->capture; !capture.averages.empty()) {
        m_table->setTable(averagesTable(groupAverages(capture, std::nullopt, Grouping::Type)));
        m_card->setTitle(tr("Averages for one step"));
        m_card->setHint(tr("the ops themselves were not recorded"));
        m_card->setMessage({});
        m_details->setHotspot(nullptr, {}, {});
        m_units->setPortions({});
        return;
    }
    if (!requireOps(false))
        return;
    const DeviceView& view = *focus().view();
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
    m_scope->clear();
    m_scope->addItem(tr("Whole capture"), wholeCaptureScope);
    for (std::size_t step = 0; step < view.steps().size(); ++step) {
        if (view.steps()[step].covered)
            m_scope->addItem(tr("Step %1").arg(view.steps()[step].number), static_cast<int>(step));
    }
}

void OperatorsPage::followRange()
{
    const std::vector<Step>& steps = focus().view()->steps();
    const std::optional<TimeRange> range = focus().range();
    m_scope->removeItem(m_scope->findData(draggedRangeScope));
    const auto step =
        std::ranges::find_if(steps, [&](const Step& each) { return each.covered && each.range() == range; });
    if (range && step == steps.end())
        m_scope->insertItem(1, tr("Range of %1").arg(durationText(range->length())), draggedRangeScope);
    m_scope->setCurrentIndex(m_scope->findData(!range                ? wholeCaptureScope
                                               : step == steps.end() ? draggedRangeScope
                                                                     : static_cast<int>(step - steps.begin())));
    query();
}

HotspotQuery OperatorsPage::currentQuery() const
{
    const QVariant unit = m_unit->currentData();
    return {allGroupings[m_grouping->currentIndex()],
            unit.isValid() ? std::optional(allUnits[unit.toInt()]) : std::nullopt, focus().range(),
            m_filter->text().trimmed().toStdString()};
}

void OperatorsPage::query()
{
    const FiguresPtr figures = focus().view()->figures;
    if (!figures || !figures->device.capture->averages.empty()) {
        m_job.cancel();
        return;
    }
    m_job.start([figures, asked = currentQuery()](Progress&) {
        auto hotspots = std::make_shared<const Hotspots>(findHotspots(*figures, asked));
        return Result{hotspots, hotspotTable(*hotspots)};
    });
}

void OperatorsPage::showResult(Result result)
{
    m_hotspots = std::move(result.hotspots);
    const std::vector<Hotspot>& rows = m_hotspots->rows;
    m_table->setSpareColumns({m_hotspots->hasCollectives ? "" : "compute_share", "min_ns", "p99_ns", "mean_ns",
                              "p90_ns", "median_ns", "max_ns"});
    m_table->setTable(std::move(result.table));
    m_units->setPortions(portionsOf(m_hotspots->units));
    m_card->setTitle(focus().range() ? tr("Hotspots in: %1").arg(m_scope->currentText()) : tr("Hotspots"));
    m_card->setHint(
        tr("%1 · %2 summed").arg(opsText(m_hotspots->total.count), durationText(m_hotspots->total.time)));
    const bool unlinked =
        m_hotspots->by == Grouping::FrameworkOp && !focus().view()->ops().frameworkOp.recorded();
    if (unlinked)
        m_card->setMessage(tr("No framework ops were recorded"),
                           tr("In PyTorch profile CPU activity too, and open the folder with its trace. In a "
                              "graph, each op's name is its node: group by name."));
    else
        m_card->setMessage(rows.empty() ? tr("No op matches") : QString(),
                           tr("Clear the filter, or choose all units and the whole capture."));
    if (rows.empty() || unlinked) {
        m_details->setHotspot(nullptr, m_hotspots->by, {});
        return;
    }
    const auto wanted = std::ranges::find_if(rows, [&](const Hotspot& each) {
        return each.name == m_wanted.first && each.unit == m_wanted.second.value_or(each.unit);
    });
    m_table->setCurrentRow(wanted == rows.end() ? 0 : wanted - rows.begin());
}

void OperatorsPage::openRow(std::size_t line)
{
    // Held here, since showing the op may start a new query.
    if (const auto hotspots = m_hotspots; hotspots && line < hotspots->rows.size())
        focus().showEvent(EventRef::op(hotspots->rows[line].longest), hotspots->rows[line].ops);
}

void OperatorsPage::findOperator(const std::string& type, std::optional<Unit> unit)
{
    m_wanted = {type, unit};
    m_grouping->setCurrentIndex(0);
    m_unit->setCurrentIndex(0);
    m_filter->clear();
    focus().setRange(std::nullopt);
    query();
}

std::optional<Page::Export> OperatorsPage::exported() const
{
    return m_hotspots || !focus().view()->capture->averages.empty()
               ? std::optional(Export{QStringLiteral("hotspots"), m_table->shownTable()})
               : std::nullopt;
}

extern const PageEntry operatorsPageEntry{"operators", makePage<OperatorsPage>};

} // namespace npuscope
