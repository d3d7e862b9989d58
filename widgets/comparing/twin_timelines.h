#pragma once

#include "compare/op_differences.h"
#include "comparing/side_picker.h"
#include "style/controls.h"
#include "timeline/timeline_colours.h"
#include "timeline/timeline_rows.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// Both runs on one axis, aligned on their windows.
class TwinTimelines : public QWidget {
    Q_OBJECT

public:
    TwinTimelines();

    void setSides(const std::array<SideChoice, 2>& sides, const std::array<QString, 2>& names);
    KeptTimeline kept() const;
    /// The zoom and the marks are taken on with the next sides.
    void restore(const KeptTimeline& kept) { m_wanted = kept; }
    /// A hint and links, for the header of whatever holds it.
    QWidget* controls() const { return m_controls; }
    /// The ops with a key from `first` to before `end`.
    void lightUp(const OpKeys& keys, std::uint32_t first, std::uint32_t end);
    void dimNone();
    /// Scrolls to the lane of the row's largest op, on the side where that is longer.
    void scrollTo(const OpDifference& row);
    /// Selects the row's largest op on each side, and shows them starting together.
    void reveal(const OpDifference& row);
    /// Selects an op on each side that has one, and shows them starting together.
    void revealOps(const std::array<std::optional<Row>, 2>& ops);
    /// What was dragged, in a side's own time.
    std::optional<TimeRange> draggedRange(std::size_t side) const;

signals:
    void opChosen(std::size_t side, npuscope::Row op);
    void rangeDragged();
    void keptChanged();

private:
    void followSelection();
    void showWhole();

    TimelineView* m_timeline = new TimelineView;
    TimelineColours* m_colours = new TimelineColours(*m_timeline);
    QLabel* m_hint = new ElidedLabel(12, QFont::Normal, "muted");
    QPushButton* m_reset = makeSmallButton(tr("Zoom out"), [this] { showWhole(); });
    QWidget* m_controls;
    /// The sides as they were before the user aligned them.
    std::vector<TimelineSide> m_sides;
    Nanos m_longest = 0;
    std::optional<KeptTimeline> m_wanted;
};

} // namespace npuscope
