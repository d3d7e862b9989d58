#include "timeline/timeline_colours.h"

#include "base/unicode.h"
#include "present/kernel_names.h"
#include "style/text.h"
#include "timeline/event_painter.h"

namespace npuscope {

TimelineColours::TimelineColours(TimelineView& timeline)
    : m_timeline(timeline), m_job([this](const std::vector<ShadesPtr>& shades) { showShades(shades); })
{
    m_choice->setCurrentIndex(static_cast<int>(Colouring::Family));
    QBoxLayout* line = row({{m_legend, 1}, m_choice});
    line->setAlignment(m_choice, Qt::AlignRight);
    setLayout(line);
    connect(m_choice, &QComboBox::activated, this, &TimelineColours::refresh);
}

void TimelineColours::refresh()
{
    std::vector<FiguresPtr> devices;
    std::ranges::transform(m_timeline.scene().sides, std::back_inserter(devices),
                           [](const TimelineSide& side) { return side.view->figures; });
    m_choice->setEnabled(devices.front() != nullptr);
    m_job.start([devices, by = static_cast<Colouring>(m_choice->currentIndex())](Progress&) {
        std::vector<ShadesPtr> shades{devices.front() ? shadeOps(*devices.front(), by) : nullptr};
        for (const FiguresPtr& figures : std::span(devices).subspan(1))
            shades.push_back(shades.front() ? shadeOps(*figures, by, shades.front().get()) : nullptr);
        return shades;
    });
}

void TimelineColours::showShades(const std::vector<ShadesPtr>& shades)
{
    for (std::size_t side = 0; side < shades.size(); ++side)
        m_timeline.setShades(side, shades[side]);
    std::vector<LegendEntry> entries;
    const ShadesPtr& first = shades.front();
    if (first && first->isByFamily) {
        for (std::size_t shade = 0; shade <= OpShades::ofAiCpu; ++shade) {
            if (std::ranges::none_of(shades, [&](const ShadesPtr& side) { return side->isUsed[shade]; }))
                continue;
            const Message title = shade == OpShades::ofAiCpu
                                      ? nameOfUnit(Unit::AiCpu)
                                      : Message("cause." + std::string(keyOf(allFamilies[shade])));
            entries.push_back({qt(title), colourOfShade(shade, true)});
        }
    } else if (first) {
        Table names{{{}}};
        for (const std::string& name : first->names)
            names.rows.push_back({name});
        for (const std::vector<Cell>& name : withShortNames(names).rows)
            entries.push_back(
                {qt(elided(std::get<std::string>(name.front()), 24)), colourOfShade(entries.size(), false)});
        if (std::ranges::any_of(shades, [](const ShadesPtr& side) { return side && side->hasOthers; }))
            entries.push_back({tr("the rest"), colourOfShade(OpShades::mostNamed, false)});
    } else if (m_choice->currentIndex() != 0) {
        entries.push_back(
            {tr("No modules were recorded. In PyTorch, profile with with_stack=True."), Qt::transparent});
    }
    m_legend->setEntries(std::move(entries));
}

} // namespace npuscope
