#include "comparing/waterfall.h"

#include "style/text.h"
#include "style/theme.h"

namespace npuscope {
namespace {

QColor colourOfCause(const std::string& key, Vendor vendor)
{
    if (key == "idle" || key == "unsplit")
        return theme().muted;
    return theme().of(key == "communication_exposed" ? Part::Communication
                      : key == "copies"              ? Part::Copies
                                                     : Part::Core,
                      vendor);
}

} // namespace

Waterfall::Waterfall() : BarList(tr("What makes the difference"), 30)
{
    setClickable();
    connect(this, &BarList::activated, this,
            [this](int bar) { emit causesChosen(bars()[bar].title, m_causes[bar]); });
}

BarList::Bar Waterfall::barOf(const QString& title, std::span<const Cause> causes, Nanos from,
                              Vendor vendor) const
{
    Nanos delta = 0;
    Nanos onAiCpu = 0;
    QStringList lines;
    for (const Cause& cause : causes) {
        delta += cause.delta();
        onAiCpu += cause.deltaOnAiCpu();
        lines += tr("%1: %2 → %3")
                     .arg(qt(word("cause." + cause.key)), qt(formatExactDuration(cause.base)),
                          qt(formatExactDuration(cause.other)));
        if (cause.baseOnAiCpu != 0 || cause.otherOnAiCpu != 0)
            lines += tr("Of that on the AI CPU: %1 → %2")
                         .arg(durationText(cause.baseOnAiCpu), durationText(cause.otherOnAiCpu));
    }
    // The AI CPU's share of the change is drawn warm, as far as it goes the same way.
    const auto start = static_cast<double>(from);
    const auto warm =
        static_cast<double>(std::clamp(onAiCpu, std::min<Nanos>(delta, 0), std::max<Nanos>(delta, 0)));
    const QString tip = toolTipText(title, lines);
    Bar bar{title, qt(formatChange(delta))};
    if (warm != 0)
        bar.pieces.push_back({start, start + warm, theme().of(Unit::AiCpu), tip});
    if (warm != static_cast<double>(delta) || delta == 0)
        bar.pieces.push_back({start + warm, start + static_cast<double>(delta),
                              causes.size() == 1 ? colourOfCause(causes.front().key, vendor) : theme().muted,
                              tip});
    return bar;
}

void Waterfall::setComparison(const Comparison& comparison, const QString& baseName, const QString& otherName)
{
    constexpr std::size_t mostBars = 6;
    const auto total = [](const QString& name, Nanos length, const QColor& colour) {
        return Bar{
            name,
            durationText(length),
            {{0, static_cast<double>(length), colour, toolTipText(name, {qt(formatExactDuration(length))})}},
            true};
    };
    std::vector<Bar> all{total(baseName, comparison.base.length, theme().base)};
    m_causes = {{}};
    Nanos reached = comparison.base.length;
    for (std::span rest(comparison.causes); !rest.empty();) {
        const std::span causes = rest.first(all.size() < mostBars ? 1 : rest.size());
        all.push_back(barOf(causes.size() == 1 ? qt(causes.front().title()) : tr("Everything else"), causes,
                            reached, comparison.other.figures->device->vendor));
        m_causes.emplace_back(causes.begin(), causes.end());
        for (const Cause& cause : causes)
            reached += cause.delta();
        rest = rest.subspan(causes.size());
    }
    all.push_back(total(otherName, comparison.other.length, theme().other));
    m_causes.emplace_back();
    setBars(std::move(all));
}

} // namespace npuscope
