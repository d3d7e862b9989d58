#pragma once

#include <QElapsedTimer>
#include <QHash>
#include <QImage>

#include <string_view>
#include <vector>

class QPainter;

namespace npuscope {

/// Names rendered once and then copied into the boxes of a frame, which is twenty times faster than
/// laying out the text of a thousand boxes anew.
class LabelCache {
public:
    static constexpr int height = 15;

    /// Call it when the texts behind the keys, or the screen's scale, change.
    void reset(double pixelRatio);
    /// While frames follow each other within this many ms, each makes only a few new labels.
    static constexpr int movingMillis = 80;
    /// Set it for a picture that must be whole at once. Each frame then makes all its labels.
    static inline bool neverMoving = false;
    void beginFrame();
    bool hasDeferredLabels() const { return m_allowance < 0; }
    /// Draws as many whole characters as fit into `width`, with an ellipsis if that is not all.
    /// `key` stands for `text`.
    void draw(QPainter& painter, QPoint at, int width, quint64 key, std::string_view text, const QColor& ink);

private:
    struct Label {
        QImage image;
        /// Where each character ends.
        std::vector<float> ends;
    };

    const Label& labelFor(quint64 key, std::string_view text, const QColor& ink);

    QHash<std::pair<quint64, QRgb>, Label> m_labels;
    double m_pixelRatio = 1;
    QElapsedTimer m_sinceFrame;
    int m_allowance = 0;
};

} // namespace npuscope
