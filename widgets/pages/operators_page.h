#pragma once

#include "pages/page.h"
#include "questions/hotspot_questions.h"
#include "state/focus.h"

class QLineEdit;
class QSplitter;
class QStackedWidget;
class QTabBar;

namespace npuscope {

class HostCard;
class OperatorDetails;
class PartsBar;
class RangeCombo;
class RooflineCard;
class TableView;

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

    QTabBar* m_topics;
    QComboBox* m_grouping;
    QLineEdit* m_filter;
    QComboBox* m_unit;
    RangeCombo* m_scope;
    /// Shows while the ops are limited to those of a node or a line of the budget, and lifts that.
    QPushButton* m_limit;
    QLabel* m_caveat;
    PartsBar* m_units;
    TableView* m_table;
    Card* m_card;
    OperatorDetails* m_details;
    RooflineCard* m_roofline;
    HostCard* m_host;
    QStackedWidget* m_stack = nullptr;
    QSplitter* m_splitter = nullptr;
    /// Null while the table is empty or lists averages.
    std::shared_ptr<const Hotspots> m_hotspots;
    /// The row to choose when the next result comes.
    std::pair<std::string, std::optional<Unit>> m_wanted;
    ViewJob<HotspotAnswer> m_job{focus(), [this](HotspotAnswer answer) { showAnswer(std::move(answer)); }};
};

} // namespace npuscope
