#include "timeline/overlay_painter.h"

#include "style/text.h"
#include "style/theme.h"
#include "timeline/path_light.h"

#include <QPainter>
#include <QPainterPath>

namespace npuscope {
namespace {

QColor withAlpha(QColor colour, int alpha)
{
    colour.setAlpha(alpha);
    return colour;
}

void paintBand(QPainter& painter, const TimelineScene& scene, TimeRange range, const QColor& colour, int alpha,
               const QString& note = {})
{
    constexpr int widestNote = 260;
    const QRectF band(QPointF(scene.xOf(range.start), 0), QPointF(scene.xOf(range.end), scene.size.height()));
    if (band.right() < scene.titleWidth() || band.left() > scene.size.width())
        return;
    painter.fillRect(band, withAlpha(colour, alpha));
    for (const double x : {band.left(), band.right()})
        painter.fillRect(QRectF(std::floor(x), 0, 1, band.height()), colour);
    painter.setFont(uiFont(11, QFont::Medium));
    const QString text = note.isEmpty() ? durationText(range.length())
                                        : painter.fontMetrics().elidedText(note, Qt::ElideRight, widestNote);
    const double width = painter.fontMetrics().horizontalAdvance(text) + 12;
    const double middle = (std::max<double>(band.left(), scene.titleWidth()) +
                           std::min<double>(band.right(), scene.size.width())) /
                          2;
    const QRectF pill(
        std::max<double>(scene.titleWidth(), std::min(middle - width / 2, scene.size.width() - width)), 1,
        width, 17);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(pill, 4, 4);
    painter.setPen(inkOn(colour));
    painter.drawText(pill, Qt::AlignCenter, text);
}

/// Veils the steps around the one being compared.
void paintWindows(QPainter& painter, const TimelineScene& scene)
{
    for (const TimelineRow& row : scene.rows.all()) {
        const TimelineSide& side = scene.sides[row.side];
        const QRectF clip = scene.clipOf(row);
        if (!side.window || clip.isEmpty() || row.kind == TimelineRow::Kind::Group)
            continue;
        const double left = scene.xOf(side.window->start - side.origin);
        const double right = scene.xOf(side.window->end - side.origin);
        painter.fillRect(QRectF(QPointF(std::min(left, 0.0), clip.top()), QPointF(left, clip.bottom())),
                         withAlpha(theme().card, 215));
        painter.fillRect(
            QRectF(QPointF(right, clip.top()), QPointF(std::max(right, clip.right()), clip.bottom())),
            withAlpha(theme().card, 215));
        painter.setPen(QPen(theme().text, 1, Qt::DashLine));
        painter.drawLine(QPointF(std::floor(right) + 0.5, clip.top()),
                         QPointF(std::floor(right) + 0.5, clip.bottom()));
    }
}

/// A path can have far more pieces than there are pixels, so each column shows the piece at its middle.
void paintPieces(QPainter& painter, const TimelineScene& scene, std::span<const PathPiece> pieces,
                 const QRect& box, int alpha)
{
    const auto partAt = [&](int x) -> std::optional<PathPart> {
        const Nanos time = scene.timeAt(x + 0.5) + scene.sides.front().origin;
        const auto piece =
            std::ranges::upper_bound(pieces, time, {}, [](const PathPiece& each) { return each.range.end; });
        return piece != pieces.end() && piece->range.start <= time ? std::optional(piece->part) : std::nullopt;
    };
    for (int x = scene.titleWidth(); x <= box.right();) {
        const int left = x++;
        const std::optional<PathPart> part = partAt(left);
        while (x <= box.right() && partAt(x) == part)
            ++x;
        if (part)
            painter.fillRect(left, box.top(), x - left, box.height(),
                             withAlpha(PathLight::colourOf(*part), alpha));
    }
}

/// The whole path runs along the ruler, and the host's stretches are tinted in their lanes.
void paintPath(QPainter& painter, const TimelineScene& scene)
{
    constexpr int stripHeight = 6;
    paintPieces(painter, scene, scene.path->path.pieces,
                {0, TimelineScene::rulerHeight - stripHeight, scene.size.width(), stripHeight}, 255);
    for (const TimelineRow& row : scene.rows.all()) {
        const QRect clip = scene.clipOf(row);
        if (row.side != 0 || row.kind != TimelineRow::Kind::Events || !row.entry->track || clip.isEmpty())
            continue;
        if (const auto found = scene.path->stretches.find(*row.entry->track);
            found != scene.path->stretches.end())
            paintPieces(painter, scene, found->second, clip, 56);
    }
}

void paintOutline(QPainter& painter, const TimelineScene& scene, SideEvent event, double width)
{
    const auto place = scene.rows.place(event.side, event.event);
    if (!place)
        return;
    painter.save();
    painter.setClipRect(scene.clipOf(*place->first), Qt::IntersectClip);
    painter.setPen(QPen(theme().text, width));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(scene.boxOf(event)->adjusted(-0.5, -0.5, 0.5, 0.5), 2, 2);
    painter.restore();
}

void paintArrow(QPainter& painter, const TimelineScene& scene, const QRectF& from, const QRectF& to)
{
    const bool upwards = to.top() < from.top();
    const QPointF start(from.left() + std::min(from.width() / 2, 6.0), upwards ? from.top() : from.bottom());
    const QPointF end(to.left() + std::min(to.width() / 2, 6.0), upwards ? to.bottom() : to.top());
    const double bend = (upwards ? -1 : 1) *
                        std::clamp(std::abs(end.y() - start.y()) / 2, 12.0, scene.size.height() / 2.0 + 12);
    QPainterPath curve(start);
    curve.cubicTo(start + QPointF(0, bend), end - QPointF(0, bend), end);
    painter.strokePath(curve, QPen(theme().text, 1.2));
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().text);
    const double back = upwards ? 7 : -7;
    painter.drawPolygon(QPolygonF({end, end + QPointF(-3.5, back), end + QPointF(3.5, back)}));
}

} // namespace

void paintOverlay(QPainter& painter, const TimelineScene& scene, const PointerState& pointer)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(scene.titleWidth(), 0, scene.plotWidth(), scene.size.height());
    paintWindows(painter, scene);
    if (scene.path)
        paintPath(painter, scene);
    if (scene.range)
        paintBand(painter, scene, *scene.range, theme().accent, 20);
    for (const TimeMark& mark : scene.marks)
        paintBand(painter, scene, mark.range, theme().better, 14, qt(mark.note));
    if (pointer.zoomBand)
        paintBand(painter, scene, *pointer.zoomBand, theme().muted, 50);

    painter.setClipRect(scene.titleWidth(), TimelineScene::rulerHeight, scene.plotWidth(), scene.size.height());
    if (pointer.hovered)
        paintOutline(painter, scene, *pointer.hovered, 1);
    for (std::size_t side = 0; side < scene.sides.size(); ++side) {
        if (const std::optional<EventRef> selected = scene.sides[side].selection)
            paintOutline(painter, scene, {side, *selected}, 2);
    }
    for (const auto& [from, to] : scene.flows) {
        const std::optional<QRectF> first = scene.boxOf(from);
        if (const std::optional<QRectF> second = scene.boxOf(to); first && second)
            paintArrow(painter, scene, *first, *second);
    }
}

} // namespace npuscope
