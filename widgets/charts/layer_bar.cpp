#include "charts/layer_bar.h"

#include "present/layer_text.h"
#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

BarList::Bar barOfLayer(const QString& title, std::span<const LayerStretch> stretches, const PartTimes& times)
{
    BarList::Bar bar{title, durationText(times.total())};
    double from = 0;
    for (const LayerStretch& stretch : stretches) {
        const QString name = qt(titleOf(stretch.part));
        // A part with one stretch shows the time that the tables have, which may differ in its last nanosecond.
        const bool isWhole = std::ranges::count(stretches, stretch.part, &LayerStretch::part) == 1;
        const QString time = durationText(isWhole ? times[stretch.part] : stretch.time);
        const double to = from + static_cast<double>(stretch.time);
        bar.pieces.push_back({from,
                              to,
                              theme().of(colourOf(stretch.part)),
                              toolTipText(name, {time + QStringLiteral(" · ") +
                                                 qt(formatShare(shareOf(stretch.time, times.total()), 0))}),
                              {name + u' ' + time, name}});
        from = to;
    }
    return bar;
}

} // namespace npuscope
