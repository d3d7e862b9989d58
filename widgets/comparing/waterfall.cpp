#include "comparing/waterfall.h"

#include "present/waterfall_bars.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {

Waterfall::Waterfall() : BarList(tr("What makes the difference"), 30)
{
    setClickable();
    connect(this, &BarList::activated, this,
            [this](int bar) { emit causesChosen(bars()[bar].title, m_causes[bar]); });
}

void Waterfall::setComparison(const Comparison& comparison, const QString& baseName, const QString& otherName)
{
    std::vector<Bar> all;
    m_causes.clear();
    for (const WaterfallBar& each :
         waterfallBars(comparison, baseName.toStdString(), otherName.toStdString())) {
        QStringList details;
        for (const std::string& line : each.details)
            details += qt(line);
        Bar& bar = all.emplace_back(Bar{qt(each.title), qt(each.value), {}, each.causes.empty()});
        for (const WaterfallBar::Piece& piece : each.pieces)
            bar.pieces.push_back({static_cast<double>(piece.from), static_cast<double>(piece.to),
                                  theme().of(piece.colour), toolTipText(bar.title, details)});
        m_causes.push_back(each.causes);
    }
    setBars(std::move(all));
}

} // namespace npuscope
