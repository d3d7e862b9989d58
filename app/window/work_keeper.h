#pragma once

#include "window/preferences.h"
#include "window/views.h"

namespace npuscope {

/// Keeps the user's work in the settings: the open runs with their view, and the marks and notes of every run.
class WorkKeeper : public QObject {
    Q_OBJECT

public:
    WorkKeeper(Session& session, Preferences& preferences, Views& views);

    /// Stores the runs and the view now. It otherwise does so a moment after each change. With no run open, the
    /// last ones stay stored.
    void keepSession();

private:
    void restoreMarks(const Run& run);
    void keepMarks(RunId id);

    Session& m_session;
    Preferences& m_preferences;
    Views& m_views;
    QTimer m_pause;
    /// The marks of each run when they were last stored or restored. Another window may have stored more since.
    std::map<RunId, KeptTimeline> m_known;
    /// The runs that are open after some could not be. The stored session stays until these change.
    std::optional<std::vector<RunId>> m_partlyRestored;
};

} // namespace npuscope
