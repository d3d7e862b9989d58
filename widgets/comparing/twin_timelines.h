#pragma once

#include "compare/op_differences.h"
#include "comparing/side_picker.h"
#include "style/controls.h"

namespace npuscope {

class TimelineView;

/// Both runs on one axis, aligned on their windows. Selecting an op lights up its counterparts.
class TwinTimelines : public QWidget {
    Q_OBJECT

public:
    TwinTimelines();

    void setSides(const std::array<SideChoice, 2>& sides, const std::array<QString, 2>& names);
    void setDifferences(std::shared_ptr<const OpDifferences> differences);
    void lightUp(std::optional<std::uint32_t> key);
    /// Selects and shows the row's largest op.
    void reveal(const OpDifference& row);
    /// What was dragged, in a side's own time.
    std::optional<TimeRange> draggedRange(std::size_t side) const;

signals:
    void keyChosen(std::uint32_t key);
    void rangeDragged();

private:
    void followSelection();

    TimelineView* m_timeline;
    Card* m_card;
    std::shared_ptr<const OpDifferences> m_differences;
};

} // namespace npuscope
