#pragma once

#include "attached/log_panel.h"
#include "pages/page.h"
#include "questions/step_question.h"

class QTabBar;

namespace npuscope {

class Chart;
class TableView;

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
    TileRow* m_tiles;
    QTabBar* m_stacking;
    Chart* m_chart;
    TableView* m_table;
    Card* m_tableCard;
    TableView* m_kinds;
    Card* m_kindsCard;
    QComboBox* m_range = makeCombo(tr("What makes a step"), {}, 24);
    LogPanel* m_log = new LogPanel(focus());
};

} // namespace npuscope
