#include "timeline/path_light.h"

#include "base/statistics.h"
#include "present/quantities.h"
#include "questions/what_if_question.h"
#include "style/text.h"
#include "style/theme.h"

#include <cassert>

namespace npuscope {

PathLight::PathLight(Focus& focus, TimelineView& timeline) : m_focus(focus), m_timeline(timeline)
{
    m_toggle->setCheckable(true);
    m_toggle->setFocusPolicy(Qt::TabFocus);
    m_toggle->setToolTip(tr("Highlight the work and the waits that decided when the step ended"));
    setLayout(column({m_legend, m_remark}, 0));
    hide();
    connect(m_toggle, &QPushButton::clicked, this, [this](bool isOn) {
        if (isOn) {
            light();
            return;
        }
        if (m_ops)
            m_focus.setHighlight(nullptr);
        putOut();
    });
    connect(&focus, &Focus::criticalPathRequested, this, &PathLight::light);
    connect(&focus, &Focus::leavingView, this, &PathLight::putOut);
    connect(&focus, &Focus::highlightChanged, this, [this] {
        if (m_ops && m_focus.highlight() != m_ops)
            putOut();
    });
}

QColor PathLight::colourOf(PathPart part)
{
    switch (part) {
    case PathPart::Host: return theme().better;
    case PathPart::Loader: return theme().input;
    case PathPart::Queue: return theme().other;
    case PathPart::Ops: return theme().of(Colour::AiCore);
    case PathPart::Copies: return theme().of(Colour::Memory);
    case PathPart::Collectives: return theme().of(Colour::Communication);
    case PathPart::Delays: return theme().idle;
    case PathPart::Unexplained: return theme().worse;
    case PathPart::SilentHost: break;
    }
    return theme().muted;
}

void PathLight::refresh()
{
    const FiguresPtr figures = m_focus.subject().figures;
    m_toggle->setVisible(figures && Replay::isPossible(*figures));
    const std::shared_ptr<const LitPath>& lit = m_timeline.scene().path;
    if (!lit)
        return;
    std::vector<PathPart> parts(allPathParts.begin(), allPathParts.end());
    std::ranges::stable_sort(parts, std::greater(), [&](PathPart part) { return lit->path[part]; });
    std::vector<LegendEntry> entries;
    for (const PathPart part : parts) {
        if (lit->path[part] > 0)
            entries.push_back({qt(Message("path." + std::string(keyOf(part)))) + u' ' +
                                   qt(formatShare(shareOf(lit->path[part], lit->window.length()), 0)),
                               colourOf(part)});
    }
    m_legend->setEntries(std::move(entries));
    m_remark->setText(qt(lit->remark));
    show();
}

void PathLight::light()
{
    m_toggle->setChecked(true);
    m_job.start([whatIf = m_focus.whatIf()](Progress&) {
        const Replay* replay = whatIf.get()->replay();
        assert(replay);
        return std::make_shared<const LitPath>(askLitPath(*replay));
    });
}

void PathLight::showPath(const std::shared_ptr<const LitPath>& path)
{
    m_ops = highlightOps(*m_focus.view(), path->ops);
    m_timeline.setPath(path);
    m_focus.setHighlight(m_ops);
    const TimeRange window = path->window.shifted(-m_timeline.scene().sides.front().origin);
    m_timeline.move([&](Viewport& view) { view.frame(window); }, true);
    refresh();
}

void PathLight::putOut()
{
    m_job.cancel();
    m_ops.reset();
    m_toggle->setChecked(false);
    m_timeline.setPath(nullptr);
    hide();
}

} // namespace npuscope
