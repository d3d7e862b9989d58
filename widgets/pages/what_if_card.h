#pragma once

#include "questions/what_if_question.h"
#include "state/focus.h"
#include "style/controls.h"
#include "tables/table_view.h"

#include <QCheckBox>
#include <QSlider>

namespace npuscope {

/// Lets the user make a part of the step faster or slower, and shows the step after that and the critical path.
class WhatIfCard : public Card {
    Q_OBJECT
public:
    explicit WhatIfCard(Focus& focus);

    /// Shows what can be changed on the device in focus, which has compute ops.
    void open();
    /// The estimate or, where there is none, the critical path.
    Table shownTable() const;

signals:
    void closed();

private:
    /// A target that applies to the device, with the names that it can take.
    struct Offer {
        Target target = Target::Ops;
        std::vector<std::string> names;
    };

    static std::vector<Offer> findOffers(const WhatIf& whatIf, const DeviceFigures& figures);
    void showOffers(std::vector<Offer> offers);
    void listNames();
    /// It is empty if nothing can be changed.
    std::vector<Alteration> alterations() const;
    void ask();
    void showAnswer(WhatIfAnswer answer);

    Focus& m_focus;
    QComboBox* m_target = makeCombo(tr("What changes"));
    QComboBox* m_name = makeCombo(tr("Name"), {}, 12);
    QSlider* m_percent = new QSlider(Qt::Horizontal);
    QLabel* m_percentText = makeLabel();
    QCheckBox* m_remove = new QCheckBox(tr("Remove it"));
    QWidget* m_controls = nullptr;
    /// The bars, the sentences and the command are made anew for each answer.
    QWidget* m_result = widgetOf(column({}, 6));
    TableView* m_path = new TableView(tr("Critical path"));
    QWidget* m_pathPart = nullptr;
    QAction* m_exportEstimate = nullptr;
    /// The offers are those of this view.
    std::weak_ptr<const DeviceView> m_offeredFor;
    std::vector<Offer> m_offers;
    WhatIfAnswer m_answer;
    ViewJob<std::vector<Offer>> m_offersJob{
        m_focus, [this](std::vector<Offer> offers) { showOffers(std::move(offers)); }};
    ViewJob<WhatIfAnswer> m_answerJob{m_focus, [this](WhatIfAnswer answer) { showAnswer(std::move(answer)); }};
};

} // namespace npuscope
