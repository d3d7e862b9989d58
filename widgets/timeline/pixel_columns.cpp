#include "timeline/pixel_columns.h"

namespace npuscope {

PixelColumns::PixelColumns(const PixelArea& area, int left)
    : m_area(area), m_left(area.device(left)), m_colours(std::max(area.size.width() - m_left, 0)),
      m_tops(m_colours.size(), std::numeric_limits<int>::max())
{
}

void PixelColumns::paint(const QRect& clip, int top, int height) const
{
    const std::size_t count = m_tops.size();
    const int* tops = m_tops.data();
    const QRgb* colours = m_colours.data();
    const int first = m_area.device(top);
    const int end = std::min({first + height, m_area.device(clip.bottom() + 1), m_area.size.height()});
    for (int y = std::max(first, m_area.device(clip.top())); y < end; ++y) {
        QRgb* line = reinterpret_cast<QRgb*>(m_area.bits + y * m_area.bytesPerLine) + m_left;
        for (std::size_t x = 0; x < count; ++x) {
            // A mask, not a branch, so that the compiler takes several pixels at a time.
            const QRgb inside = y - first >= tops[x] ? ~QRgb{0} : 0;
            line[x] = (colours[x] & inside) | (line[x] & ~inside);
        }
    }
}

} // namespace npuscope
