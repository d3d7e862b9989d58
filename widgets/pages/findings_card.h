#pragma once

#include "findings/finding.h"
#include "state/focus.h"
#include "style/controls.h"
#include "style/sheet.h"

namespace npuscope {

/// What is wrong with the run in focus, costliest first, each with a way to its evidence.
class FindingsCard : public Card {
    Q_OBJECT

public:
    explicit FindingsCard(Focus& focus, Sheet* sheet = new Sheet(tr("Findings")));

    /// The card hides while there is nothing to say.
    void setDiagnosis(const Diagnosis& diagnosis);

private:
    void lead(const Finding& finding);

    Focus& m_focus;
    Sheet* m_sheet;
};

} // namespace npuscope
