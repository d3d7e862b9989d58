#pragma once

#include "present/table.h"
#include "state/job.h"
#include "timeline/highlight.h"

#include <QObject>

namespace npuscope {

/// A run that is ready to be shown.
struct OpenRun {
    Run run;
    /// Never empty. In a large job all but the first rank's are of outlines.
    std::vector<ViewPtr> views;
    double secondsToOpen = 0;
    /// The whole view that an outline stands for. It reads files and throws; not for the UI thread.
    std::function<ViewPtr(const DeviceView& outline, Progress&)> readWhole;

    /// Empty for a run with no device.
    std::vector<FiguresPtr> figures() const;
};

using RunPtr = std::shared_ptr<const OpenRun>;

/// Hands over the whole view of a rank: at once or, for an outline, once it is read. The latest request wins.
class RankReader : public QObject {
    Q_OBJECT

public:
    void request(const RunPtr& run, std::size_t index, std::function<void(const ViewPtr&)> done);

signals:
    /// With an empty name once it is done.
    void reading(const QString& name);
    void failed(const QString& message);

private:
    struct Outcome {
        ViewPtr view;
        std::string error;
    };

    void finish(const Outcome& outcome);

    std::function<void(const ViewPtr&)> m_done;
    Job<Outcome> m_job{[this](const Outcome& outcome) { finish(outcome); }};
};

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
    RankReader& rankReader() { return m_reader; }
    const RunPtr& run() const { return m_run; }
    std::size_t viewIndex() const { return m_viewIndex; }
    /// Null without a run.
    ViewPtr view() const { return m_view; }
    /// Of all devices, with the one in focus whole.
    std::vector<FiguresPtr> figures() const;
    std::optional<EventRef> selection() const { return m_selection; }
    std::optional<TimeRange> range() const { return m_range; }
    const HighlightPtr& highlight() const { return m_highlight; }

    /// Clears the selection, range and highlight, unless the view stays. A rank that has to be read first
    /// comes into focus later; `then` is called once it has.
    void setRun(const RunPtr& run, std::size_t viewIndex = 0, const std::function<void()>& then = {});
    /// For `run` with other attachments, options or ranks.
    void replaceRun(const RunPtr& run);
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
    /// The run changed around a view that stays.
    void runChanged();
    void exportRequested(const QString& name, const npuscope::Table& table);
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
    ViewPtr m_view;
    RankReader m_reader;
    std::optional<EventRef> m_selection;
    std::optional<TimeRange> m_range;
    HighlightPtr m_highlight;
};

} // namespace npuscope
