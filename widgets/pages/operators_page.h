#pragma once

#include "device/hotspots.h"
#include "pages/page.h"
#include "state/view_job.h"

class QLineEdit;

namespace npuscope {

class OperatorDetails;
class PartsBar;
class TableView;

/// The hotspot table, with its filters.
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
    struct Result {
        std::shared_ptr<const Hotspots> hotspots;
        Table table;
    };

    HotspotQuery currentQuery() const;
    void query();
    void showResult(Result result);
    void openRow(std::size_t line);
    void findOperator(const std::string& type, std::optional<Unit> unit);

    QComboBox* m_grouping;
    QLineEdit* m_filter;
    QComboBox* m_unit;
    QComboBox* m_scope;
    PartsBar* m_units;
    TableView* m_table;
    Card* m_card;
    OperatorDetails* m_details;
    std::shared_ptr<const Hotspots> m_hotspots;
    /// The row to choose when the next result comes.
    std::pair<std::string, std::optional<Unit>> m_wanted;
    ViewJob<Result> m_job{focus(), [this](Result result) { showResult(std::move(result)); }};
};

} // namespace npuscope
