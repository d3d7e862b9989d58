#pragma once

#include <QImage>

#include <vector>

namespace npuscope {

/// The pixels of an image, taken before painting begins, since asking for them later would copy it.
struct PixelArea {
    uchar* bits = nullptr;
    qsizetype bytesPerLine = 0;
    QSize size;
    double ratio = 1;

    static PixelArea of(QImage& image)
    {
        return {image.bits(), image.bytesPerLine(), image.size(), image.devicePixelRatio()};
    }
    int device(double logical) const { return qRound(logical * ratio); }
};

/// A strip of columns one pixel wide, each coloured from some height down. Writing them line by line is far
/// faster than a painter's call for each of thousands of thin boxes.
class PixelColumns {
public:
    /// The columns start empty. They reach from `left`, in logical pixels, to the right edge.
    PixelColumns(const PixelArea& area, int left);

    int count() const { return static_cast<int>(m_tops.size()); }
    void set(int x, QRgb colour, int top)
    {
        m_colours[x] = colour;
        m_tops[x] = top;
    }
    /// `clip` and `top` are in logical pixels, `height` in those of the device.
    void paint(const QRect& clip, int top, int height) const;

private:
    const PixelArea& m_area;
    int m_left;
    std::vector<QRgb> m_colours;
    std::vector<int> m_tops;
};

} // namespace npuscope
