#include "pages/range_combo.h"

#include "style/text.h"

namespace npuscope {

namespace {

// The list holds these, then the covered steps by index.
constexpr int wholeCaptureScope = -1;
constexpr int draggedRangeScope = -2;

} // namespace

RangeCombo::RangeCombo(Focus& focus) : m_focus(focus)
{
    setLayout(row({m_combo}));
    connect(m_combo, &QComboBox::activated, this, [this] {
        const int scope = m_combo->currentData().toInt();
        if (scope != draggedRangeScope)
            m_focus.setRange(scope == wholeCaptureScope
                                 ? std::nullopt
                                 : std::optional(m_focus.view()->steps()[scope].range()));
    });
}

void RangeCombo::listSteps()
{
    const std::vector<Step>& steps = m_focus.view()->steps();
    m_combo->clear();
    m_combo->addItem(tr("Whole capture"), wholeCaptureScope);
    for (const std::size_t step : stepsToOffer(steps))
        m_combo->addItem(tr("Step %1").arg(steps[step].number), static_cast<int>(step));
}

void RangeCombo::followRange()
{
    const std::vector<Step>& steps = m_focus.view()->steps();
    const std::optional<TimeRange> range = m_focus.range();
    m_combo->removeItem(m_combo->findData(draggedRangeScope));
    const auto step =
        std::ranges::find_if(steps, [&](const Step& each) { return each.covered && each.range() == range; });
    int scope = range ? static_cast<int>(step - steps.begin()) : wholeCaptureScope;
    if (range && m_combo->findData(scope) < 0) {
        m_combo->insertItem(1,
                            step == steps.end() ? tr("Range of %1").arg(durationText(range->length()))
                                                : tr("Step %1").arg(step->number),
                            draggedRangeScope);
        scope = draggedRangeScope;
    }
    m_combo->setCurrentIndex(m_combo->findData(scope));
}

} // namespace npuscope
