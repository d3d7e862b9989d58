#pragma once

#include "layers/call_tree.h"

#include <QMouseEvent>
#include <QWidget>

namespace npuscope {

/// A box for each node of a tree, as wide as its device time, with its children under it. Collectives are left
/// out, since their waiting would crowd out the model.
class FlameGraph : public QWidget {
    Q_OBJECT
public:
    /// Takes the place of the usual colour for each class, and of the time on each box.
    struct Looks {
        std::function<QColor(std::size_t node)> colour;
        std::function<QString(std::size_t node)> figure;
        std::function<QStringList(std::size_t node)> tip;
    };

    FlameGraph();
    /// An area that holds it, and scrolls where it is too deep.
    QWidget* makeScroller();

    void setTree(std::shared_ptr<const CallTree> tree, Looks looks = {});
    void setCurrentNode(std::size_t node);
    /// The box is empty if the node is not drawn.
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
    /// Returns the root if no box is there.
    std::size_t nodeAt(const QPointF& point) const;

    std::shared_ptr<const CallTree> m_tree;
    Looks m_looks;
    /// For each node, the time of all that is left of it.
    std::vector<Nanos> m_starts;
    Nanos m_whole = 0;
    std::size_t m_zoomed = 0;
    std::size_t m_current = 0;
};

} // namespace npuscope
