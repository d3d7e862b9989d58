#pragma once

#include <QScrollArea>

namespace npuscope {

/// Lies over the lower edge of a scrolled card, and hides the line of text that this edge would cut through.
class CutLineCover : public QWidget {
public:
    /// The scroller owns the cover.
    explicit CutLineCover(QScrollArea& scroller);

    /// The height that is hidden at the present position.
    int hiddenHeight() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QScrollArea& m_scroller;
};

} // namespace npuscope
