#pragma once

#include "charts/legend.h"
#include "questions/path_question.h"
#include "state/focus.h"
#include "style/controls.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// Lights up the critical path in a timeline. The widget is the path's legend, and is hidden while it is dark.
class PathLight : public QWidget {
    Q_OBJECT
public:
    PathLight(Focus& focus, TimelineView& timeline);

    /// The page gives this button its place.
    QPushButton* toggle() const { return m_toggle; }
    /// Call it after the timeline's sides or the theme changed.
    void refresh();

    static QColor colourOf(PathPart part);

private:
    void light();
    void showPath(const std::shared_ptr<const LitPath>& path);
    void putOut();

    Focus& m_focus;
    TimelineView& m_timeline;
    QPushButton* m_toggle = new QPushButton(tr("Critical path"));
    Legend* m_legend = new Legend;
    QLabel* m_remark = new ElidedLabel(12, QFont::Normal, "muted");
    /// The path goes out when something else stands out in place of these ops.
    HighlightPtr m_ops;
    ViewJob<std::shared_ptr<const LitPath>> m_job{
        m_focus, [this](const std::shared_ptr<const LitPath>& path) { showPath(path); }};
};

} // namespace npuscope
