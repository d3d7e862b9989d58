#include "trees/flame_graph.h"

#include "base/statistics.h"
#include "ops/names.h"
#include "present/quantities.h"
#include "style/controls.h"
#include "style/text.h"
#include "style/theme.h"

#include <QPainter>
#include <QStringLiteral>
#include <QToolTip>

namespace npuscope {

namespace {

constexpr int flameRowHeight = 22;

/// Modules of one class share a colour.
QColor colourOfPlace(const PlaceName& name)
{
    if (name.unplaced != Unplaced::No)
        return theme().grid;
    const std::string key = foldedName(name.text);
    const unsigned sum = std::accumulate(key.begin(), key.end(), 0U, [](unsigned before, char c) {
        return before * 31 + static_cast<unsigned char>(c);
    });
    return theme().slices[sum % theme().slices.size()];
}

} // namespace

FlameGraph::FlameGraph()
{
    setAccessibleName(tr("Flame graph"));
    setMouseTracking(true);
}

QWidget* FlameGraph::makeScroller()
{
    auto* area = new CardScroller({});
    area->setContent(this);
    return area;
}

void FlameGraph::setTree(std::shared_ptr<const CallTree> tree, Looks looks)
{
    m_looks = std::move(looks);
    m_tree = std::move(tree);
    m_zoomed = m_current = 0;
    m_starts.assign(m_tree ? m_tree->nodes.size() : 0, 0);
    m_whole = m_tree ? m_tree->nodes.front().time - m_tree->timeOf(Unplaced::Collective) : 0;
    std::vector<Nanos> filled = m_starts;
    int deepest = 0;
    for (std::size_t node = 1; node < m_starts.size(); ++node) {
        const TreeNode& each = m_tree->nodes[node];
        m_starts[node] = m_starts[each.parent] + filled[each.parent];
        filled[each.parent] += lengthOf(node);
        deepest = std::max(deepest, each.depth);
    }
    setMinimumHeight(deepest * flameRowHeight);
    update();
}

void FlameGraph::setCurrentNode(std::size_t node)
{
    m_current = node;
    update();
}

Nanos FlameGraph::lengthOf(std::size_t node) const
{
    if (node == 0)
        return m_whole;
    return m_tree->nodes[node].name.unplaced == Unplaced::Collective ? 0 : m_tree->nodes[node].time;
}

QRectF FlameGraph::boxOf(std::size_t node) const
{
    const auto xOf = [&](Nanos time) {
        return std::clamp(shareOf(time - m_starts[m_zoomed], lengthOf(m_zoomed)), 0.0, 1.0) * width();
    };
    const double left = xOf(m_starts[node]);
    return {left, (m_tree->nodes[node].depth - 1.0) * flameRowHeight,
            xOf(m_starts[node] + lengthOf(node)) - left, flameRowHeight};
}

std::size_t FlameGraph::nodeAt(const QPointF& point) const
{
    for (std::size_t node = 1; node < m_starts.size(); ++node) {
        if (boxOf(node).contains(point))
            return node;
    }
    return 0;
}

void FlameGraph::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setFont(uiFont(12));
    for (std::size_t node = 1; node < m_starts.size();) {
        const TreeNode& each = m_tree->nodes[node];
        const QRectF whole = boxOf(node);
        if (whole.width() < 0.5) {
            node = each.end;
            continue;
        }
        const QRectF box = whole.adjusted(0, 0, whole.width() > 2 ? -1 : 0, -1);
        const QColor colour = m_looks.colour ? m_looks.colour(node) : colourOfPlace(each.name);
        painter.fillRect(box, colour);
        if (each.name.unplaced == Unplaced::No)
            painter.fillRect(
                box.adjusted(box.width() * (1 - shareOf(each.backwardTime, each.time)), box.height() - 3, 0, 0),
                mixed(colour, theme().text, 0.4));
        painter.setPen(QPen(theme().accent, 2));
        if (node == m_current)
            painter.drawRect(box.adjusted(1, 1, -1, -1));
        if (const int room = static_cast<int>(box.width()) - 10; room > 24) {
            const QString name = qt(titleOf(each.name));
            const QString withTime =
                name + QStringLiteral("  ") + (m_looks.figure ? m_looks.figure(node) : durationText(each.time));
            painter.setPen(inkOn(colour));
            painter.drawText(box.adjusted(5, 0, -2, 0), Qt::AlignVCenter,
                             painter.fontMetrics().horizontalAdvance(withTime) <= room
                                 ? withTime
                                 : painter.fontMetrics().elidedText(name, Qt::ElideMiddle, room));
        }
        ++node;
    }
}

void FlameGraph::mouseMoveEvent(QMouseEvent* event)
{
    const std::size_t node = nodeAt(event->position());
    QString tip;
    if (node != 0) {
        const TreeNode& each = m_tree->nodes[node];
        QStringList lines{durationText(each.time) + QStringLiteral(" · ") +
                              qt(formatShare(shareOf(each.time, m_whole))) + QStringLiteral(" · ") +
                              opsText(each.count),
                          tr("Self time: %1").arg(durationText(each.selfTime))};
        if (each.backwardTime > 0)
            lines += tr("Backward: %1").arg(durationText(each.backwardTime));
        tip = toolTipText(qt(titleOf(each.name)), m_looks.tip ? m_looks.tip(node) : lines);
    }
    setCursor(node != 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(), tip, this);
}

void FlameGraph::mousePressEvent(QMouseEvent* event)
{
    if (const std::size_t node = nodeAt(event->position()); node != 0 && event->button() == Qt::LeftButton)
        emit nodeChosen(node);
}

void FlameGraph::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::size_t node = nodeAt(event->position());
    m_zoomed = node == m_zoomed ? 0 : node;
    update();
}

} // namespace npuscope
