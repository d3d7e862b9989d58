#include "charts/data_path_diagram.h"

#include "present/kernel_tables.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

namespace npuscope {

namespace {

constexpr double pathBoxWidth = 54;
constexpr double pathLabelHeight = 16;
/// Half the distance between two arrows that go opposite ways.
constexpr double pathPairOffset = 6;

} // namespace

DataPathDiagram::DataPathDiagram(const QString& name)
{
    setAccessibleName(name);
    setMouseTracking(true);
}

QSize DataPathDiagram::minimumSizeHint() const
{
    return {540, 220};
}

void DataPathDiagram::setTraffic(const Traffic& traffic)
{
    m_traffic = traffic;
    layOut();
    QStringList lines;
    for (const Arrow& arrow : m_arrows)
        lines += qt(titleOf(arrow.path)) + QStringLiteral(": ") + labelOf(arrow.path);
    setAccessibleDescription(lines.join(u'\n'));
    update();
}

bool DataPathDiagram::isAnyKnown(std::initializer_list<DataPath> paths) const
{
    return std::ranges::any_of(paths, [this](DataPath path) { return trafficOn(path).isKnown(); });
}

double DataPathDiagram::columnX(int column) const
{
    return 1 + pathBoxWidth / 2 + column * (width() - pathBoxWidth - 2) / 4;
}

QRectF DataPathDiagram::addBox(const char* title, int column, double top, double bottom, const QColor& colour)
{
    const QRectF rect(columnX(column) - pathBoxWidth / 2, top, pathBoxWidth, bottom - top);
    m_boxes.push_back({QString::fromLatin1(title), rect, colour});
    return rect;
}

void DataPathDiagram::addArrow(DataPath path, const QPolygonF& line, bool hasLabelBelow)
{
    if (!trafficOn(path).isKnown())
        return;
    QLineF longest(line[0], line[1]);
    for (qsizetype point = 2; point < line.size(); ++point) {
        if (const QLineF stretch(line[point - 1], line[point]); stretch.length() > longest.length())
            longest = stretch;
    }
    const double distance = pathLabelHeight / 2 + 3;
    m_arrows.push_back({path, line, longest.center() + QPointF(0, hasLabelBelow ? distance : -distance)});
}

void DataPathDiagram::addBothWays(DataPath there, DataPath back, const QRectF& left, const QRectF& right,
                                  double y)
{
    addArrow(there, {QPointF(left.right(), y - pathPairOffset), QPointF(right.left(), y - pathPairOffset)});
    addArrow(back, {QPointF(right.left(), y + pathPairOffset), QPointF(left.right(), y + pathPairOffset)},
             true);
}

QRectF DataPathDiagram::layOutCube(const QRectF& gm, double top, double bottom)
{
    // The two paths that lead back from L0C run above and below the boxes.
    const double above = top + pathLabelHeight + 3;
    const double below = bottom - pathLabelHeight - 3;
    const double boxTop = above + 10;
    const double boxBottom = below - 10;
    const double middle = (boxTop + boxBottom) / 2;
    const QColor memory = theme().muted;
    const QRectF l1 = addBox("L1", 1, boxTop, boxBottom, memory);
    const QRectF l0a = addBox("L0A", 2, boxTop, middle - 3, memory);
    const QRectF l0b = addBox("L0B", 2, middle + 3, boxBottom, memory);
    const QRectF cube = addBox("Cube", 3, boxTop, boxBottom, theme().of(Unit::AiCore));
    const QRectF l0c = addBox("L0C", 4, boxTop, boxBottom, memory);
    const auto across = [&](DataPath path, const QRectF& from, const QRectF& to, double y) {
        addArrow(path, {QPointF(from.right(), y), QPointF(to.left(), y)});
    };
    // A 310P counts only all that is written into L1.
    across(trafficOn(DataPath::GmToL1).isKnown() ? DataPath::GmToL1 : DataPath::IntoL1, gm, l1, middle);
    across(DataPath::L1ToL0a, l1, l0a, l0a.center().y() + 6);
    across(DataPath::L1ToL0b, l1, l0b, l0b.center().y() + 6);
    across(DataPath::L0aToCube, l0a, cube, l0a.center().y() + 6);
    across(DataPath::L0bToCube, l0b, cube, l0b.center().y() + 6);
    addBothWays(DataPath::CubeToL0c, DataPath::L0cToCube, cube, l0c, middle);
    addArrow(DataPath::L0cToGm,
             {QPointF(columnX(4), boxTop), QPointF(columnX(4), above), QPointF(gm.right(), above)});
    addArrow(DataPath::L0cToL1,
             {QPointF(columnX(4), boxBottom), QPointF(columnX(4), below), QPointF(columnX(1), below),
              QPointF(columnX(1), boxBottom)},
             true);
    return l0c;
}

void DataPathDiagram::layOutVector(const QRectF& gm, const std::optional<QRectF>& l0c, double top,
                                   double bottom)
{
    const double middle = (top + bottom) / 2;
    const double reach = std::min((bottom - top) / 2 - 1, 34.0);
    const QRectF ub = addBox("UB", 2, middle - reach, middle + reach, theme().muted);
    const QRectF vector = addBox("Vector", 4, middle - reach, middle + reach, theme().of(Unit::AiVector));
    addBothWays(DataPath::GmToUb, DataPath::UbToGm, gm, ub, middle);
    addBothWays(DataPath::UbToVector, DataPath::VectorToUb, ub, vector, middle);
    if (!l0c || !trafficOn(DataPath::L0cToVector).isKnown())
        return;
    // Only a chip whose cube and vector unit share a core has this path.
    const QLineF down(columnX(4), l0c->bottom(), columnX(4), vector.top());
    m_arrows.push_back({DataPath::L0cToVector, {down.p1(), down.p2()}, down.center() - QPointF(44, 0)});
}

void DataPathDiagram::layOut()
{
    m_boxes.clear();
    m_arrows.clear();
    const bool hasCube =
        isAnyKnown({DataPath::GmToL1, DataPath::IntoL1, DataPath::L1ToL0a, DataPath::CubeToL0c});
    const bool hasVector = isAnyKnown({DataPath::GmToUb, DataPath::UbToGm, DataPath::UbToVector});
    const double cubeHeight = hasCube ? 200 : 0;
    const double vectorHeight = hasVector ? 90 : 0;
    if (!hasCube && !hasVector)
        return;
    const double scale = std::min(1.0, (height() - 2) / (cubeHeight + vectorHeight));
    const double top = (height() - (cubeHeight + vectorHeight) * scale) / 2;
    const double between = top + cubeHeight * scale;
    const double bottom = between + vectorHeight * scale;
    const QRectF gm = addBox("GM", 0, top, bottom, theme().muted);
    std::optional<QRectF> l0c;
    if (hasCube)
        l0c = layOutCube(gm, top, between);
    if (hasVector)
        layOutVector(gm, l0c, between, bottom);
}

void DataPathDiagram::resizeEvent(QResizeEvent*)
{
    layOut();
}

QString DataPathDiagram::labelOf(DataPath path) const
{
    const PathTraffic& traffic = trafficOn(path);
    return qt(traffic.rate ? formatPathRate(*traffic.rate)
                           : formatBytes(std::llround(traffic.bytes.value_or(0))));
}

QString DataPathDiagram::toolTipOf(DataPath path) const
{
    const PathTraffic& traffic = trafficOn(path);
    QStringList lines;
    if (traffic.rate)
        lines += labelOf(path);
    if (traffic.bytes)
        lines += qt(asBytes(std::llround(*traffic.bytes)));
    if (traffic.usage)
        lines += qt(Message("kernel-test.usage-value", asShare(*traffic.usage)));
    return toolTipText(qt(titleOf(path)), lines);
}

QRectF DataPathDiagram::labelRect(DataPath path) const
{
    const auto arrow = std::ranges::find(m_arrows, path, &Arrow::path);
    if (arrow == m_arrows.end())
        return {};
    QRectF rect(0, 0, columnX(1) - columnX(0), pathLabelHeight);
    rect.moveCenter(arrow->label);
    return rect;
}

void DataPathDiagram::mouseMoveEvent(QMouseEvent* event)
{
    const auto arrow = std::ranges::find_if(m_arrows, [&](const Arrow& each) {
        return labelRect(each.path).adjusted(0, -6, 0, 6).contains(event->position());
    });
    QToolTip::showText(event->globalPosition().toPoint(),
                       arrow == m_arrows.end() ? QString() : toolTipOf(arrow->path), this);
}

void DataPathDiagram::drawArrow(QPainter& painter, const Arrow& arrow, double fastest) const
{
    const PathTraffic& traffic = trafficOn(arrow.path);
    const bool isUsed = traffic.rate > 0 || traffic.bytes > 0;
    const QColor colour = isUsed ? theme().accent : mixed(theme().card, theme().muted, 0.45);
    const double thickness = 1.2 + (fastest > 0 ? 3.3 * std::sqrt(traffic.rate.value_or(0) / fastest) : 0);

    QPolygonF line = arrow.line;
    const QPointF tip = line.back();
    const QLineF unit = QLineF(line[line.size() - 2], tip).unitVector();
    const QPointF along(unit.dx(), unit.dy());
    const QPointF sideways = QPointF(-along.y(), along.x()) * (3 + thickness / 2);
    line.back() = tip - along * 7;
    painter.setPen(QPen(colour, thickness, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    painter.drawPolyline(line);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF{tip, tip - along * 8 + sideways, tip - along * 8 - sideways});

    painter.setPen(isUsed ? theme().text : theme().muted);
    painter.drawText(labelRect(arrow.path), Qt::AlignCenter | Qt::TextDontClip, labelOf(arrow.path));
}

void DataPathDiagram::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(uiFont(12, QFont::DemiBold));
    for (const Box& box : m_boxes) {
        painter.setPen(mixed(theme().card, box.colour, 0.6));
        painter.setBrush(mixed(theme().card, box.colour, 0.15));
        painter.drawRoundedRect(box.rect, 5, 5);
        painter.setPen(theme().text);
        painter.drawText(box.rect, Qt::AlignCenter, box.title);
    }
    double fastest = 0;
    for (const Arrow& arrow : m_arrows)
        fastest = std::max(fastest, trafficOn(arrow.path).rate.value_or(0));
    painter.setFont(uiFont(12));
    for (const Arrow& arrow : m_arrows)
        drawArrow(painter, arrow, fastest);
}

} // namespace npuscope
