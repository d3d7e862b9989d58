#pragma once

#include "viewing/highlight.h"

#include <QObject>

namespace npuscope {

/// A run that is ready to be shown.
struct OpenRun {
    Run run;
    /// Never empty.
    std::vector<ViewPtr> views;
    double secondsToOpen = 0;

    /// Empty for a run with no device.
    std::vector<FiguresPtr> figures() const;
};

using RunPtr = std::shared_ptr<const OpenRun>;

enum class PageId : std::uint8_t {
    Overview,
    Timeline,
    Operators,
    Placement,
    Utilization,
    Steps,
    Memory,
    Ranks,
    Compare
};

/// What the user is looking at. All pages share it, so a selection or range made on one holds on all.
class Focus : public QObject {
    Q_OBJECT

public:
    const RunPtr& run() const { return m_run; }
    std::size_t viewIndex() const { return m_viewIndex; }
    /// Null without a run.
    ViewPtr view() const { return m_run ? m_run->views[m_viewIndex] : nullptr; }
    std::optional<EventRef> selection() const { return m_selection; }
    std::optional<TimeRange> range() const { return m_range; }
    const HighlightPtr& highlight() const { return m_highlight; }

    /// Clears the selection, range and highlight.
    void setRun(RunPtr run, std::size_t viewIndex = 0);
    void select(std::optional<EventRef> event);
    void setRange(std::optional<TimeRange> range);
    void setHighlight(HighlightPtr highlight);

    // These lead to another page.
    /// `siblings` stand out around it.
    void showEvent(EventRef event, std::span<const Row> siblings = {});
    void showRange(TimeRange range);
    void showOperator(const std::string& type, std::optional<Unit> unit);

signals:
    void leavingView();
    void viewChanged();
    void selectionChanged();
    void rangeChanged();
    void highlightChanged();
    void pageRequested(npuscope::PageId page);
    /// The timeline is to bring the selection, or else the range, into view.
    void revealRequested();
    void operatorRequested(const std::string& type, std::optional<npuscope::Unit> unit);

private:
    RunPtr m_run;
    std::size_t m_viewIndex = 0;
    std::optional<EventRef> m_selection;
    std::optional<TimeRange> m_range;
    HighlightPtr m_highlight;
};

} // namespace npuscope
