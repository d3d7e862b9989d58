#include "timeline/label_cache.h"

#include "style/text.h"
#include "style/theme.h"

#include <QPainter>

namespace npuscope {
namespace {

constexpr int widestLabel = 520;
constexpr int mostLabels = 4000;
constexpr quint64 ellipsisKey = ~quint64{0};

} // namespace

void LabelCache::reset(double pixelRatio)
{
    m_labels.clear();
    m_pixelRatio = pixelRatio;
    m_sinceFrame.invalidate();
}

void LabelCache::beginFrame()
{
    m_allowance =
        !neverMoving && m_sinceFrame.isValid() && m_sinceFrame.elapsed() < movingMillis ? 24 : mostLabels;
    m_sinceFrame.start();
}

const LabelCache::Label& LabelCache::labelFor(quint64 key, std::string_view text, const QColor& ink)
{
    if (const auto found = m_labels.constFind({key, ink.rgb()}); found != m_labels.constEnd())
        return *found;
    if (m_labels.size() >= mostLabels)
        m_labels.clear();
    QFont font = uiFont(11);
    font.setKerning(false);
    const QFontMetricsF metrics(font);
    const QString shown =
        QFontMetrics(font).elidedText(shortName(text).left(600), Qt::ElideMiddle, widestLabel);
    Label label;
    double end = 0;
    for (const QChar character : shown)
        label.ends.push_back(static_cast<float>(end += metrics.horizontalAdvance(character)));
    label.image = QImage(qCeil((end + 2) * m_pixelRatio), qCeil(height * m_pixelRatio),
                         QImage::Format_ARGB32_Premultiplied);
    label.image.setDevicePixelRatio(m_pixelRatio);
    label.image.fill(Qt::transparent);
    QPainter painter(&label.image);
    painter.setFont(font);
    painter.setPen(ink);
    painter.drawText(QPointF(0, 11), shown);
    painter.end();
    return *m_labels.insert({key, ink.rgb()}, label);
}

void LabelCache::draw(QPainter& painter, QPoint at, int width, quint64 key, std::string_view text,
                      const QColor& ink)
{
    constexpr int ellipsisWidth = 9;
    if (!m_labels.contains({key, ink.rgb()}) && --m_allowance < 0)
        return;
    const Label& label = labelFor(key, text, ink);
    if (label.ends.empty() || label.ends.back() <= static_cast<float>(width)) {
        painter.drawImage(at, label.image);
        return;
    }
    const auto fitting =
        std::ranges::upper_bound(label.ends, static_cast<float>(width - ellipsisWidth)) - label.ends.begin();
    if (fitting < 3)
        return;
    const int cut = qRound(label.ends[fitting - 1]);
    painter.drawImage(at, label.image, QRect(0, 0, qRound(cut * m_pixelRatio), label.image.height()));
    painter.drawImage(at + QPoint(cut, 0), labelFor(ellipsisKey, "…", ink).image);
}

} // namespace npuscope
