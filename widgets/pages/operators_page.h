#pragma once

#include "charts/parts_bar.h"
#include "pages/host_card.h"
#include "pages/operator_details.h"
#include "pages/page.h"
#include "pages/range_combo.h"
#include "pages/roofline_card.h"
#include "questions/hotspot_questions.h"
#include "state/focus.h"
#include "tables/table_view.h"

namespace npuscope {

/// The hotspot table, the roofline and the tables of the host, with their filters.
class OperatorsPage : public Page {
    Q_OBJECT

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
    void query();
    void showAnswer(HotspotAnswer answer);
    void openRow(std::size_t line);
    void findOperator(const std::string& type, std::optional<Unit> unit);

    QTabBar* m_topics = makeSmallTabs({tr("Ops"), tr("Roofline"), tr("Host calls"), tr("Idle time")});
    QComboBox* m_grouping;
    QLineEdit* m_filter = makeField(tr("Filter by name"), 160);
    QComboBox* m_unit = makeCombo(tr("Unit"));
    RangeCombo* m_scope = new RangeCombo(focus());
    /// Shows while the ops are limited to those of a node or a line of the budget, and lifts that.
    QPushButton* m_limit = makeLink({}, [this] { focus().setOpFilter({}); });
    QLabel* m_caveat = makeParagraph();
    PartsBar* m_units = new PartsBar(tr("Time by unit"), 14);
    TableView* m_table = new TableView(tr("Hotspots"));
    Card* m_card = new Card({}, widgetOf(column({m_caveat, m_units, {m_table, 1}}, 6)));
    OperatorDetails* m_details = new OperatorDetails(focus());
    RooflineCard* m_roofline = new RooflineCard(focus());
    HostCard* m_host = new HostCard(focus());
    QStackedWidget* m_stack = nullptr;
    QSplitter* m_splitter = nullptr;
    /// Null while the table is empty or lists averages.
    std::shared_ptr<const Hotspots> m_hotspots;
    /// The row to choose when the next result comes.
    std::pair<std::string, std::optional<Unit>> m_wanted;
    ViewJob<HotspotAnswer> m_job{focus(), [this](HotspotAnswer answer) { showAnswer(std::move(answer)); }};
};

} // namespace npuscope
