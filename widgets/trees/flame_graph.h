#pragma once

#include "device/call_tree.h"

#include <QMouseEvent>
#include <QWidget>

namespace npuscope {

/// A box for each node of a tree, as wide as its device time, with its children under it. Collectives are left
/// out, since their waiting would crowd out the model.
class FlameGraph : public QWidget {
    Q_OBJECT
public:
    FlameGraph();

    void setTree(std::shared_ptr<const CallTree> tree);
    void setCurrentNode(std::size_t node);
    /// Empty if it is not drawn.
    QRectF boxOf(std::size_t node) const;

signals:
    void nodeChosen(std::size_t node);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    /// Widens that node to the whole graph or, if it is so already, goes back to the root.
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    Nanos lengthOf(std::size_t node) const;
    /// The root's if there is none.
    std::size_t nodeAt(const QPointF& point) const;

    std::shared_ptr<const CallTree> m_tree;
    /// For each node, the time of all that is left of it.
    std::vector<Nanos> m_starts;
    Nanos m_whole = 0;
    std::size_t m_zoomed = 0;
    std::size_t m_current = 0;
};

} // namespace npuscope
