#pragma once

#include "state/focus.h"
#include "window/session.h"

#include <QTimer>

namespace npuscope {

class PageStack;

/// A view of the runs that are open. The runs in `saved` are indexes into `runs`.
struct OpenView {
    std::vector<RunId> runs;
    SavedView saved{};

    RunId shownRun() const { return runs.at(saved.shown.run); }
};

/// Takes down what the window shows, and shows it again.
class Views : public QObject {
    Q_OBJECT

public:
    Views(const Session& session, Focus& focus, PageStack& pages);

    enum class Scope : std::uint8_t {
        /// The run on show or, on the Compare page, the runs that are compared.
        Page,
        /// The same, but with the comparison that the run on show is a side of, whatever the page.
        File,
        /// All open runs, with the comparison even while another page is on show.
        Window
    };

    /// Returns nothing while no run is open, or one is still being read to come into view.
    std::optional<OpenView> current(Scope scope) const;
    /// What is of a run that is not open is passed over.
    void show(const OpenView& view);

signals:
    /// One click may change the run, the page and the range. This comes once it is over.
    void changed();

private:
    void watch(QWidget& page);
    void showComparison(const OpenView& view);

    const Session& m_session;
    Focus& m_focus;
    PageStack& m_pages;
    QTimer m_settling;
};

} // namespace npuscope
