#include "window/work_keeper.h"

namespace npuscope {
namespace {

/// Pasted text and the demo have no place to be opened from again.
bool canBeOpenedAgain(const KeptRun& run)
{
    return !run.path.empty();
}

std::vector<TimeMark> marksOfFile(const Run& run)
{
    return run.timeline ? run.timeline->marks : std::vector<TimeMark>();
}

} // namespace

WorkKeeper::WorkKeeper(Session& session, Preferences& preferences, Views& views)
    : QObject(&views), m_session(session), m_preferences(preferences), m_views(views)
{
    for (const RunPtr& run : session.runs())
        m_known[run->id] = session.timelines().of(run->id).value_or(KeptTimeline());
    connect(&session, &Session::viewOpened, this, [this](std::vector<RunId> runs) {
        m_partlyRestored = std::erase(runs, RunId::None) > 0 ? std::optional(runs) : std::nullopt;
    });
    m_pause.setSingleShot(true);
    m_pause.setInterval(1000);
    const auto keepSoon = [this] { m_pause.start(); };
    connect(&m_pause, &QTimer::timeout, this, &WorkKeeper::keepSession);
    connect(&views, &Views::changed, this, keepSoon);
    connect(&session.timelines(), &KeptTimelines::changed, this, keepSoon);
    connect(&session.timelines(), &KeptTimelines::marksChanged, this, &WorkKeeper::keepMarks);
    connect(&session, &Session::opened, this,
            [this](const std::vector<RunPtr>& batch) { restoreMarks(*batch.back()); });
}

void WorkKeeper::keepSession()
{
    const std::optional<OpenView> view = m_views.current(Views::Scope::Window);
    if (!view || m_session.isOpening() || view->runs == m_partlyRestored)
        return;
    KeptSession session{.view = view->saved};
    // The settings are no place for millions of rows.
    if (constexpr std::size_t mostRows = 20'000;
        session.view.events.filter && session.view.events.filter->size() > mostRows)
        session.view.events.filter.reset();
    for (const RunId id : view->runs)
        session.runs.emplace_back(m_session.keptFormOf(id)).timeline.marks.clear();
    if (std::ranges::any_of(session.runs, canBeOpenedAgain))
        m_preferences.setLastSession(session);
}

void WorkKeeper::restoreMarks(const Run& run)
{
    m_known[run.id] = run.timeline.value_or(KeptTimeline());
    const std::vector<KeptRun> marked = m_preferences.markedRuns();
    const auto kept =
        std::ranges::find_if(marked, [&](const KeptRun& each) { return isSameRecording(each, run); });
    if (kept == marked.end())
        return;
    KeptTimeline timeline = m_session.timelines().of(run.id).value_or(KeptTimeline{kept->timeline.extent});
    const std::vector<TimeMark> own = onClockOf(kept->timeline, timeline.extent).marks;
    // A file that was saved anew may bring notes that the user has not seen. Those stay, beside the user's.
    if (kept->marksOfFile == marksOfFile(run))
        timeline.marks.clear();
    for (const TimeMark& mark : own) {
        if (std::ranges::count(timeline.marks, mark) == 0)
            timeline.marks.push_back(mark);
    }
    m_session.timelines().set(run.id, timeline);
}

void WorkKeeper::keepMarks(RunId id)
{
    const RunPtr run = m_session.findRun(id);
    if (!run)
        return;
    KeptRun kept = m_session.keptFormOf(id);
    kept.marksOfFile = marksOfFile(*run);
    if (!canBeOpenedAgain(kept))
        return;
    std::vector<KeptRun> marked = m_preferences.markedRuns();
    const std::vector<TimeMark> known =
        onClockOf(std::exchange(m_known[id], kept.timeline), kept.timeline.extent).marks;
    const auto stored =
        std::ranges::find_if(marked, [&](const KeptRun& each) { return isSameRecording(each, *run); });
    if (stored != marked.end()) {
        for (const TimeMark& mark : onClockOf(stored->timeline, kept.timeline.extent).marks) {
            if (std::ranges::count(known, mark) == 0 && std::ranges::count(kept.timeline.marks, mark) == 0)
                kept.timeline.marks.push_back(mark);
        }
        marked.erase(stored);
    }
    if (kept.timeline.marks != kept.marksOfFile)
        marked.push_back(kept);
    m_preferences.setMarkedRuns(marked);
}

} // namespace npuscope
