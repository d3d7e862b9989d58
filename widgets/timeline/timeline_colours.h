#pragma once

#include "charts/legend.h"
#include "state/job.h"
#include "style/controls.h"
#include "style/kept_choices.h"
#include "timeline/op_shades.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// Chooses what the colours of a timeline's ops stand for, and names them in a legend.
class TimelineColours : public QWidget {
    Q_OBJECT
public:
    explicit TimelineColours(TimelineView& timeline);
    /// Call it after the timeline's sides changed.
    void refresh();

private:
    void showShades(const std::vector<ShadesPtr>& shades);

    TimelineView& m_timeline;
    QComboBox* m_choice =
        keptAs("colours", makeCombo(tr("Colour of ops"), {tr("Colour by unit"), tr("Colour by op type"),
                                                          tr("Colour by module"), tr("Colour by family")}));
    Legend* m_legend = new Legend;
    Job<std::vector<ShadesPtr>> m_job;
};

} // namespace npuscope
