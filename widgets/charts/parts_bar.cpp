#include "charts/parts_bar.h"

#include "base/statistics.h"
#include "present/quantities.h"
#include "present/wording.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {
namespace {

QString shareOfPortion(const Portion& portion, const std::vector<Portion>& all)
{
    const Nanos total = std::accumulate(all.begin(), all.end(), Nanos{0},
                                        [](Nanos sum, const Portion& each) { return sum + each.time; });
    return qt(formatShare(shareOf(portion.time, total), 0));
}

} // namespace

std::vector<Portion> portionsOf(const PerUnit<Tally>& units)
{
    std::vector<Portion> portions;
    for (const Unit unit : allUnits) {
        if (const Tally& tally = units[indexOf(unit)]; tally.count > 0)
            portions.push_back({qt(titleOf(unit)), theme().of(unit), tally.time, opsText(tally.count)});
    }
    return portions;
}

std::vector<BarList::Piece> piecesOf(const std::vector<Portion>& portions)
{
    std::vector<BarList::Piece> pieces;
    double from = 0;
    for (const Portion& portion : portions) {
        const double to = from + static_cast<double>(portion.time);
        pieces.push_back(
            {from, to, portion.colour,
             toolTipText(portion.title, {qt(formatExactDuration(portion.time)) + QStringLiteral(" · ") +
                                             shareOfPortion(portion, portions),
                                         portion.remark})});
        from = to;
    }
    return pieces;
}

PartsBar::PartsBar(const QString& name, int height) : m_bar(new BarList(name, height))
{
    m_bar->setFixedHeight(height);
    setLayout(column({m_bar, m_legend}, 7));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void PartsBar::setPortions(const std::vector<Portion>& portions)
{
    m_bar->setBars({{.pieces = piecesOf(portions)}});
    std::vector<LegendEntry> entries;
    entries.reserve(portions.size());
    for (const Portion& portion : portions) {
        const QString remark = portion.remark.isEmpty() ? QString() : QStringLiteral(", ") + portion.remark;
        entries.push_back(
            {QStringLiteral("%1 %2 (%3%4)")
                 .arg(portion.title, durationText(portion.time), shareOfPortion(portion, portions), remark),
             portion.colour});
    }
    m_legend->setEntries(std::move(entries));
}

} // namespace npuscope
