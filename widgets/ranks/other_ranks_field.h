#pragma once

#include "ranks/rank_sides.h"
#include "state/focus.h"

#include <QLineEdit>

namespace npuscope {

/// Takes the numbers of ranks to show beside the one in focus, and reads them.
class OtherRanksField : public QLineEdit {
    Q_OBJECT
public:
    explicit OtherRanksField(Focus& focus);

    /// Call it when another rank comes into focus, or more ranks are read. The field hides while the run has
    /// only one.
    void refresh();
    /// The rank in focus is the first. Nothing while no other is chosen.
    const std::optional<RankSides>& chosen() const { return m_chosen; }

signals:
    void chosenChanged();

private:
    void take(std::optional<RankSides> sides);

    Focus& m_focus;
    RunId m_run = RunId::None;
    std::optional<RankSides> m_chosen;
    ViewJob<RankSides> m_job{m_focus, [this](RankSides sides) { take(std::move(sides)); }};
};

} // namespace npuscope
