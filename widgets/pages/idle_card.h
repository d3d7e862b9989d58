#pragma once

#include "hotspots/host_hotspots.h"
#include "pages/page.h"
#include "pages/range_combo.h"
#include "questions/host_questions.h"
#include "style/kept_choices.h"

namespace npuscope {

/// The idle time of the device, summed by the call that caused it or listed gap by gap.
class IdleCard : public Card {
    Q_OBJECT

public:
    explicit IdleCard(Focus& focus);

    /// Call it for another device, which must have a timeline.
    void rebuild();
    void followRange();
    Page::Export exported() const;

private:
    bool listsCauses() const { return m_tabs->currentIndex() == 0; }
    void list();
    void showListing(HostAnswer listing);

    Focus& m_focus;
    QTabBar* m_tabs = keptAs("idle", makeSmallTabs({tr("By cause"), tr("Longest gaps")}));
    RangeCombo* m_range = new RangeCombo(m_focus);
    TableView* m_table = new TableView(tr("Idle time"));
    std::vector<TimeRange> m_gaps;
    ViewJob<HostAnswer> m_job{m_focus, [this](HostAnswer listing) { showListing(std::move(listing)); }};
};

} // namespace npuscope
