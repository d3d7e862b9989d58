#include "ranks/other_ranks_field.h"

namespace npuscope {

OtherRanksField::OtherRanksField(Focus& focus) : m_focus(focus)
{
    setPlaceholderText(tr("Add ranks: 1, 5"));
    setAccessibleName(tr("Other ranks"));
    setClearButtonEnabled(true);
    setFixedWidth(130);
    connect(this, &QLineEdit::editingFinished, this, &OtherRanksField::refresh);
    connect(this, &QLineEdit::textEdited, this, [this](const QString& numbers) {
        if (numbers.isEmpty())
            refresh();
    });
    connect(&focus, &Focus::leavingView, this, [this] { m_chosen.reset(); });
}

void OtherRanksField::refresh()
{
    const RunPtr& run = m_focus.run();
    if (!run)
        return;
    if (std::exchange(m_run, run->id) != run->id)
        clear();
    setVisible(run->ranks.size() > 1);
    m_job.cancel();
    if (text().trimmed().isEmpty() || run->ranks.size() < 2) {
        if (m_chosen)
            take(std::nullopt);
        return;
    }
    m_job.start(
        [access = m_focus.access(), run, numbers = text(), first = m_focus.viewIndex()](Progress& progress) {
            RankSides sides(access.diagnose(*run, run->ranks, progress).cluster, numbers, first);
            sides.readViews(access, *run, progress);
            return sides;
        });
}

void OtherRanksField::take(std::optional<RankSides> sides)
{
    m_chosen = std::move(sides);
    emit chosenChanged();
}

} // namespace npuscope
