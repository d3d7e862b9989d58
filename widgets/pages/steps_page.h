#pragma once

#include "attached/log_panel.h"
#include "charts/chart.h"
#include "pages/page.h"
#include "questions/step_question.h"
#include "tables/table_view.h"

namespace npuscope {

/// Every step's time, stacked by cause or by phase.
class StepsPage : public Page {
    Q_OBJECT

public:
    explicit StepsPage(Focus& focus);

protected:
    void rebuild() override;
    void followRange() override;

private:
    void drawChart();
    void listRanges();
    void listKinds();

    StepAnswer m_answer;
    TileRow* m_tiles = new TileRow;
    QTabBar* m_stacking = makeSmallTabs({tr("By cause"), tr("By phase")});
    Chart* m_chart = new Chart(tr("Step time"));
    TableView* m_table = new TableView(tr("Steps"));
    Card* m_tableCard = new Card(tr("All steps"), m_table);
    TableView* m_kinds = new TableView(tr("Kinds of step"));
    Card* m_kindsCard = new Card(tr("Kinds of step"), m_kinds, tr("click one to make all pages about it"));
    QComboBox* m_range = makeCombo(tr("What makes a step"), {}, 24);
    LogPanel* m_log = new LogPanel(focus());
};

} // namespace npuscope
