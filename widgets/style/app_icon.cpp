#include "style/app_icon.h"

#include <QPainter>

namespace npuscope {

QIcon appIcon()
{
    QPixmap picture(128, 128);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (const auto& [box, colour] : {std::pair(QRect(4, 4, 120, 120), 0x1B2230),
                                      {{22, 26, 30, 20}, 0x3D7BEA},
                                      {{40, 54, 66, 20}, 0xF0861F},
                                      {{62, 82, 34, 20}, 0x74C6F2}}) {
        painter.setBrush(QColor(colour));
        painter.drawRoundedRect(box, box.height() / 5.0, box.height() / 5.0);
    }
    painter.end();
    return {picture};
}

} // namespace npuscope
