#pragma once

#include "state/focus.h"
#include "window/session.h"

#include <QTimer>

namespace npuscope {

class PageStack;

/// The pages and runs that the user has been on, for Back and Forward.
class History : public QObject {
    Q_OBJECT

public:
    History(const Session& session, Focus& focus, PageStack& pages);

    /// `direction` is −1 for back and +1 for forward.
    bool canGo(int direction) const { return !(direction < 0 ? m_behind : m_ahead).empty(); }
    void go(int direction);

signals:
    void changed();

private:
    struct Place {
        RunId run = RunId::None;
        std::size_t viewIndex = 0;
        std::string page;
        std::optional<TimeRange> range{};
        bool isGap = false;
        /// The selection and the filter are rows of this view, and mean nothing once it has been read again.
        std::weak_ptr<const DeviceView> view{};
        std::optional<EventRef> selection{};
        OpFilter filter{};
    };

    void record();
    void forgetClosedRuns();

    const Session& m_session;
    Focus& m_focus;
    PageStack& m_pages;
    std::vector<Place> m_behind;
    Place m_here;
    std::vector<Place> m_ahead;
    /// One click may change the run, the page and the range. They are recorded together once it is over.
    QTimer m_settling;
};

} // namespace npuscope
