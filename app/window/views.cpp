#include "window/views.h"

#include "style/kept_choices.h"
#include "window/page_stack.h"

#include <QPointer>

namespace npuscope {
namespace {

/// Adds the run to `runs` if it is not among them.
SavedRank placeAmong(std::vector<RunId>& runs, const Run& run, std::size_t viewIndex)
{
    SavedRank place{.run = static_cast<std::size_t>(std::ranges::find(runs, run.id) - runs.begin())};
    if (place.run == runs.size())
        runs.push_back(run.id);
    if (!run.ranks.empty()) {
        place.rank = run.ranks.at(viewIndex)->device.rank;
        place.device = run.ranks.at(viewIndex)->device.id;
    }
    return place;
}

} // namespace

Views::Views(const Session& session, Focus& focus, PageStack& pages)
    : QObject(&pages), m_session(session), m_focus(focus), m_pages(pages)
{
    m_settling.setSingleShot(true);
    m_settling.setInterval(0);
    connect(&m_settling, &QTimer::timeout, this, &Views::changed);
    const auto settle = [this] { m_settling.start(); };
    for (const auto signal : {&Focus::viewChanged, &Focus::runChanged, &Focus::rangeChanged,
                              &Focus::selectionChanged, &Focus::opFilterChanged})
        connect(&focus, signal, this, settle);
    connect(&session, &Session::runsChanged, this, settle);
    connect(&pages, &PageStack::pageChanged, this, settle);
    connect(&pages, &PageStack::pageMade, this, [this](Page& page) { watch(page); });
    watch(pages.current());
}

void Views::watch(QWidget& page)
{
    const auto settle = [timer = QPointer(&m_settling)] {
        if (timer)
            timer->start();
    };
    watchChoices(page, settle);
    if (const auto* comparison = qobject_cast<ComparePage*>(&page)) {
        connect(comparison, &ComparePage::sidesChanged, this, settle);
        connect(comparison, &ComparePage::detailsChanged, this, settle);
    }
}

std::optional<OpenView> Views::current(Scope scope) const
{
    const RunPtr& run = m_focus.run();
    if (!run || m_focus.wantedRun() != run || m_focus.wantedIndex() != m_focus.viewIndex())
        return std::nullopt;
    OpenView view{.saved = {.page = m_pages.currentKey(), .choices = choicesIn(m_pages.current())}};
    const bool isComparing = m_pages.isComparing();
    if (scope == Scope::Window || (isComparing && m_pages.comparePage().showsSeries()))
        std::ranges::transform(m_session.runs(), std::back_inserter(view.runs), &Run::id);
    const auto isSide = [&](std::size_t side) { return m_pages.comparePage().runOf(side) == run; };
    if (isComparing || (m_pages.hasComparePage() &&
                        (scope == Scope::Window || (scope == Scope::File && (isSide(0) || isSide(1)))))) {
        if (const auto [base, other] = m_pages.comparePage().sides(); base.run && other.run) {
            SavedComparison& comparison = view.saved.comparison.emplace(m_pages.comparePage().saved());
            comparison.base.place = placeAmong(view.runs, *base.run, base.viewIndex);
            comparison.other.place = placeAmong(view.runs, *other.run, other.viewIndex);
        }
    }
    // The run in focus need not be one of those that are compared.
    if (view.saved.comparison && std::ranges::count(view.runs, run->id) == 0) {
        view.saved.shown = view.saved.comparison->other.place;
        return view;
    }
    view.saved.shown = placeAmong(view.runs, *run, m_focus.viewIndex());
    view.saved.range = m_focus.range();
    view.saved.rangeIsGap = m_focus.showsGap();
    view.saved.events = m_focus.savedEvents();
    return view;
}

void Views::showComparison(const OpenView& view)
{
    const SavedComparison& saved = *view.saved.comparison;
    std::array<SideChoice, 2> sides;
    for (std::size_t side = 0; const SavedRank& place : {saved.base.place, saved.other.place}) {
        const RunPtr run = m_session.findRun(view.runs.at(place.run));
        if (!run)
            return;
        sides.at(side++) = {run, run->indexOfRank(place.rank, place.device)};
    }
    m_pages.comparePage().restore(saved, sides);
}

void Views::show(const OpenView& view)
{
    if (view.saved.comparison)
        showComparison(view);
    const RunPtr run = m_session.findRun(view.shownRun());
    if (!run)
        return;
    const SavedRank& place = view.saved.shown;
    m_focus.setRun(run, place.device ? std::optional(run->indexOfRank(place.rank, place.device)) : std::nullopt,
                   [this, saved = view.saved] {
                       // A later release may have saved a page that this one lacks.
                       const bool hasPage = std::ranges::count(allPages(), saved.page, &PageEntry::key) > 0;
                       m_pages.showPage(hasPage ? saved.page : allPages().front()->key);
                       const bool isRecorded = saved.range && saved.range->overlaps(m_focus.view()->extent());
                       m_focus.restoreRange(isRecorded ? saved.range : std::nullopt, saved.rangeIsGap);
                       m_focus.restoreEvents(saved.events);
                       restoreChoices(m_pages.current(), saved.choices);
                   });
}

} // namespace npuscope
