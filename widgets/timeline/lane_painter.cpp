#include "timeline/lane_painter.h"

#include "base/statistics.h"
#include "memory/memory_use.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"
#include "timeline/event_painter.h"

#include <QPainter>

namespace npuscope {

QString counterText(const LaneEntry& entry, double value)
{
    if (std::abs(value) < 1000 || std::abs(value) > 1e18)
        return QString::number(value, 'g', 4);
    return entry.counter->meaning == CounterMeaning::MemoryBytes ? qt(formatBytes(std::llround(value)))
                                                                 : countText(std::llround(value));
}

const QImage& LanePainter::paint(const TimelineScene& scene, double pixelRatio)
{
    m_scene = &scene;
    if (m_image.size() != scene.size * pixelRatio || m_image.devicePixelRatio() != pixelRatio) {
        m_image = QImage(scene.size * pixelRatio, QImage::Format_RGB32);
        m_image.setDevicePixelRatio(pixelRatio);
        m_labels.reset(pixelRatio);
    }
    m_labels.beginFrame();
    m_image.fill(theme().card);
    m_pixels = PixelArea::of(m_image);
    QPainter painter(&m_image);
    paintRuler(painter);
    paintEvents(painter, scene, m_pixels, m_labels);
    for (const TimelineRow& row : scene.rows.all()) {
        const QRect clip = scene.clipOf(row);
        if (clip.isEmpty())
            continue;
        painter.setClipRect(clip);
        paintTitle(painter, row);
        const DeviceView& view = *scene.sides[row.side].view;
        switch (row.kind) {
        case TimelineRow::Kind::Steps: paintSteps(painter, row); break;
        case TimelineRow::Kind::Phases:
        case TimelineRow::Kind::Layers: scene.bandsOf(row)->paint(painter); break;
        case TimelineRow::Kind::Counter: paintCounter(painter, row); break;
        case TimelineRow::Kind::Utilization:
            paintCurve(row,
                       view.figures->activity.core().shares(scene.visibleOf(row.side), scene.plotWidth() / 2),
                       mixed(theme().card, theme().core(view.figures->device->vendor), 0.45));
            break;
        case TimelineRow::Kind::Events:
        case TimelineRow::Kind::Group: break;
        }
    }
    painter.setClipping(false);
    if (scene.fixedHeight() > 0)
        painter.fillRect(0, TimelineScene::rulerHeight + scene.fixedHeight() - 1, scene.size.width(), 1,
                         theme().muted);
    return m_image;
}

void LanePainter::paintRuler(QPainter& painter)
{
    const TimelineScene& scene = *m_scene;
    const TimeRange view = scene.viewport.range();
    const Nanos magnitude = std::max(std::abs(view.start), std::abs(view.end));
    painter.setFont(uiFont(11));
    painter.setPen(theme().muted);
    const int labelWidth = painter.fontMetrics().horizontalAdvance(
                               qt(formatTick(magnitude, roundStep(view.length() / 20), magnitude))) +
                           24;
    const Nanos step = roundStep(view.length() / std::max(1, scene.plotWidth() / std::max(labelWidth, 70)));
    for (Nanos time = view.start / step * step; time < view.end; time += step) {
        const int x = static_cast<int>(scene.xOf(time));
        const QString label = time == 0 ? QStringLiteral("0") : qt(formatTick(time, step, magnitude));
        if (x < scene.titleWidth())
            continue;
        painter.fillRect(x, 4, 1, scene.size.height(), theme().grid);
        if (x + 4 + painter.fontMetrics().horizontalAdvance(label) <= scene.size.width())
            painter.drawText(x + 4, 14, label);
    }
    painter.drawText(4, 14, tr("%1 in view").arg(durationText(view.length())));
    painter.fillRect(0, TimelineScene::rulerHeight - 1, scene.size.width(), 1, theme().border);

    // Hits too small to see in the lanes still show here.
    for (std::size_t side = 0; side < scene.sides.size(); ++side) {
        if (!scene.sides[side].highlight)
            continue;
        const std::vector<Highlight::Hit>& hits = scene.sides[side].highlight->hits;
        const Nanos origin = scene.sides[side].origin;
        for (auto hit = std::ranges::lower_bound(hits, origin + view.start, {}, &Highlight::Hit::start);
             hit != hits.end() && hit->start < origin + view.end;) {
            const int x = static_cast<int>(scene.xOf(hit->start - origin));
            painter.fillRect(x, TimelineScene::rulerHeight - 6, 2, 5, theme().accent);
            hit = std::ranges::lower_bound(hit + 1, hits.end(), origin + scene.timeAt(x + 2), {},
                                           &Highlight::Hit::start);
        }
    }
}

void LanePainter::paintTitle(QPainter& painter, const TimelineRow& row)
{
    const TimelineScene& scene = *m_scene;
    const bool isGroup = row.kind == TimelineRow::Kind::Group;
    const int top = scene.topOf(row);
    if (isGroup)
        painter.fillRect(0, top, scene.size.width(), row.height - 1, theme().page);
    painter.fillRect(0, top + row.height - 1, scene.size.width(), 1, theme().grid);
    // The title of a tall lane stays in sight while it scrolls.
    const bool isOneLine = row.kind == TimelineRow::Kind::Utilization ||
                           (row.kind == TimelineRow::Kind::Events && row.levelCount() == 1);
    const int lineHeight = isOneLine ? row.height : std::min(row.height, 25);
    const int y = std::min(scene.clipOf(row).top(), top + row.height - lineHeight);
    const int x = isGroup ? 18 : 26;
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().muted);
    painter.setRenderHint(QPainter::Antialiasing);
    const QPointF centre(x - 9, y + lineHeight / 2.0);
    if (row.foldable)
        painter.drawPolygon(
            (row.folded ? QPolygonF({{-2, -4}, {3, 0}, {-2, 4}}) : QPolygonF({{-4, -2}, {4, -2}, {0, 3}}))
                .translated(centre));
    painter.setBrush(theme().accent);
    if (row.pinned)
        painter.drawEllipse(QPointF(6, centre.y()), 2.5, 2.5);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setFont(uiFont(12, isGroup ? QFont::DemiBold : QFont::Normal));
    painter.setPen(isGroup ? theme().text : theme().muted);
    const int width = (isGroup ? scene.size.width() : scene.titleWidth()) - x - 4;
    painter.drawText(QRect(x, y, width, lineHeight), Qt::AlignVCenter,
                     elidedName(painter.fontMetrics(), row.title, width));
}

void LanePainter::paintSteps(QPainter& painter, const TimelineRow& row)
{
    const TimelineScene& scene = *m_scene;
    const TimelineSide& side = scene.sides[row.side];
    const TimeRange visible = scene.visibleOf(row.side);
    const bool anyCovered = side.view->figures && side.view->figures->perStep;
    const QColor plain = mixed(theme().selected, theme().accent, 0.12);
    painter.setFont(uiFont(11));
    painter.setPen(theme().text);
    int painted = 0;
    for (const Step& step : side.view->steps()) {
        if (!step.start || !step.range().overlaps(visible))
            continue;
        const int left =
            std::max({scene.titleWidth(), painted, static_cast<int>(scene.xOf(*step.start - side.origin))});
        const int right =
            std::min(scene.size.width(), static_cast<int>(scene.xOf(step.range().end - side.origin)));
        if (right <= left)
            continue;
        painted = right;
        const bool missing = anyCovered && !step.covered;
        const QRect box(left, scene.topOf(row) + TimelineRow::inset, std::max(1, right - left - 1),
                        row.height - 2 * TimelineRow::inset - 1);
        painter.fillRect(box, missing ? theme().grid : plain);
        if (box.width() < 22)
            continue;
        const QString full = tr("Step %1 · %2").arg(step.number).arg(durationText(step.duration));
        const QStringList labels{missing ? tr("%1 · ops not recorded").arg(full) : full,
                                 tr("Step %1").arg(step.number), QString::number(step.number)};
        painter.drawText(box.adjusted(4, 0, 0, 0), Qt::AlignVCenter,
                         firstThatFits(painter.fontMetrics(), labels, box.width() - 8));
    }
}

void LanePainter::paintCurve(const TimelineRow& row, std::span<const float> shares, const QColor& colour)
{
    if (shares.empty())
        return;
    PixelColumns columns(m_pixels, m_scene->titleWidth());
    const int height = m_pixels.device(row.height - 2 * TimelineRow::inset - 1);
    for (int x = 0; x < columns.count(); ++x) {
        if (const float share = shares[x * shares.size() / columns.count()]; share > 0)
            columns.set(x, colour.rgb(),
                        std::min(height - 1, qRound(static_cast<float>(height) * (1 - std::min(share, 1.0F)))));
    }
    columns.paint(m_scene->clipOf(row), m_scene->topOf(row) + TimelineRow::inset, height);
}

void LanePainter::paintCounter(QPainter& painter, const TimelineRow& row)
{
    const LaneEntry& entry = *row.entry;
    std::vector<float> shares;
    for (const double value : highestInBins(*entry.counter, m_scene->visibleOf(row.side), m_scene->plotWidth()))
        shares.push_back(entry.highest > 0 && value > 0 ? static_cast<float>(value / entry.highest) : 0);
    paintCurve(row, shares, theme().slices.front());
    painter.setFont(uiFont(10));
    painter.setPen(theme().muted);
    painter.drawText(26, m_scene->topOf(row) + row.height - 5,
                     tr("up to %1").arg(counterText(entry, entry.highest)));
}

} // namespace npuscope
