#pragma once

#include "compare/compare_window.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// One side of a comparison: a run, one of its devices, and a part of that.
struct SideChoice {
    RunPtr run;
    std::size_t viewIndex = 0;
    /// There is no window if the device has no steps and no timed ops.
    std::optional<CompareWindow> window;
    /// The view is null until the rank is read.
    ViewPtr view;
    /// The window to take once the rank is read, in place of the default one.
    std::optional<SavedWindow> wanted{};
};

class SidePicker : public QWidget {
    Q_OBJECT

public:
    SidePicker(const QString& role, Focus& focus);

    void setColour(const QColor& colour);
    /// The choice follows its run, and is cleared if that is gone.
    void setRuns(std::vector<RunPtr> runs);
    /// A choice with no window gets the default one.
    void setChoice(const SideChoice& choice);
    const SideChoice& choice() const { return m_choice; }
    bool isReading() const { return m_reader.isReading(); }
    /// Adds a range that the user dragged, in the capture's time, to the windows on offer.
    void offerRange(std::optional<TimeRange> range);

signals:
    /// The user changed the choice. After another run, both devices should be chosen anew.
    void changed(bool isOtherRun);
    /// The chosen rank was read, or cannot be.
    void readingEnded();

private:
    void takeView(const ViewPtr& view);
    void listWindows();

    QWidget* m_swatch = new QFrame;
    QComboBox* m_run;
    QComboBox* m_device;
    QComboBox* m_window;
    std::vector<RunPtr> m_runs;
    SideChoice m_choice;
    RankReader m_reader;
    bool m_awaitsView = false;
    std::optional<TimeRange> m_dragged;
    /// Each of these makes the window for one entry of the combo box.
    std::vector<std::function<std::optional<CompareWindow>()>> m_windows;
};

} // namespace npuscope
