#pragma once

#include "window/views.h"

namespace npuscope {

/// The pages and runs that the user has been on, for Back and Forward.
class History : public QObject {
    Q_OBJECT

public:
    History(const Session& session, Views& views);

    /// `direction` is −1 for back and +1 for forward.
    bool canGo(int direction) const { return !(direction < 0 ? m_behind : m_ahead).empty(); }
    void go(int direction);
    void takeOverFrom(const History& other);

signals:
    void changed();

private:
    void record();
    void forgetClosedRuns();

    const Session& m_session;
    Views& m_views;
    std::vector<OpenView> m_behind;
    std::optional<OpenView> m_here;
    std::vector<OpenView> m_ahead;
};

} // namespace npuscope
