#pragma once

#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// Chooses the shared time range: the whole capture, a step, or what was dragged in the timeline.
class RangeCombo : public QWidget {
    Q_OBJECT
public:
    explicit RangeCombo(Focus& focus);

    /// Call it when another device comes into focus.
    void listSteps();
    void followRange();
    QString currentText() const { return m_combo->currentText(); }

private:
    Focus& m_focus;
    QComboBox* m_combo = makeCombo(tr("Step or range"), {}, 11);
};

} // namespace npuscope
