#pragma once

#include "job/run.h"
#include "questions/subject.h"
#include "state/kept_timelines.h"
#include "state/rank_reader.h"
#include "store/saved_view.h"
#include "timeline/highlight.h"

#include <QObject>
#include <future>

namespace npuscope {

class WhatIf;

/// Some ops that the tables of Operators are limited to.
struct OpFilter {
    std::string name;
    /// The ops are in order of start. Null stands for no limit.
    std::shared_ptr<const std::vector<Row>> ops;
};

/// What the Operators page can list.
enum class OperatorsTopic : std::uint8_t { Ops, Roofline, HostCalls, Chains };

/// What the user is looking at. All pages share it, so a selection or range made on one holds on all.
class Focus : public QObject {
    Q_OBJECT

public:
    Focus(RunAccess access, KeptTimelines& timelines);

    const RunAccess& access() const { return m_access; }
    KeptTimelines& timelines() const { return m_timelines; }
    const RunPtr& run() const { return m_run; }
    std::size_t viewIndex() const { return m_viewIndex; }
    /// The view is null without a run.
    ViewPtr view() const { return m_view; }

    /// What the pages ask their questions about. There is a run.
    Subject subject() const;
    std::optional<EventRef> selection() const { return m_selection; }
    std::optional<TimeRange> range() const { return m_range; }
    const HighlightPtr& highlight() const { return m_highlight; }
    const OpFilter& opFilter() const { return m_opFilter; }
    /// The first job that gets the value builds it, and the others share it. The UI thread must not get it.
    std::shared_future<std::shared_ptr<const WhatIf>> whatIf();

    /// Has the lanes of the view built in the background, and ends in `lanesBuilt`. If they are there already,
    /// that signal comes at once.
    void buildLanes();

    /// Clears the selection, range and highlight, unless the view stays. A rank that has to be read first
    /// comes into focus later; `then` is called once it has. Without `viewIndex` it shows the first rank, which
    /// `suggestRank` may replace.
    void setRun(const RunPtr& run, std::optional<std::size_t> viewIndex = {},
                const std::function<void()>& then = {});
    /// Moves to that rank of the run, unless the user has chosen a rank, or something in the one on show.
    void suggestRank(std::size_t viewIndex);
    /// Takes the new state of a run whose attachments, options or ranks changed. It does nothing unless that
    /// run is in focus, or is coming into it.
    void followRun(const RunPtr& run);
    /// The run that is being read to come into focus, else the one that is in it.
    const RunPtr& wantedRun() const { return m_coming ? m_coming->run : m_run; }
    std::size_t wantedIndex() const { return m_coming ? m_coming->viewIndex : m_viewIndex; }
    void select(std::optional<EventRef> event);
    void setRange(std::optional<TimeRange> range);
    void setHighlight(HighlightPtr highlight);
    /// The filter's ops also stand out in the timeline.
    void setOpFilter(OpFilter filter);

    /// The selection and the filter. There is a run.
    SavedEvents savedEvents() const;
    /// Does nothing if they are of a rank with other ops.
    void restoreEvents(const SavedEvents& saved);

    // These lead to another page.
    /// `siblings` stand out around it.
    void showEvent(EventRef event, std::span<const Row> siblings = {});
    /// Shows the longest of `ops`, and the others stand out around it. There is at least one.
    void showOps(std::span<const Row> ops);
    void showRange(TimeRange range);
    /// The range lasts only while the timeline is on show, since as a filter it would leave no op.
    void showGap(TimeRange gap);
    /// Ends the range if it is such a gap.
    void leaveGap();
    bool showsGap() const { return m_gap && m_gap == m_range; }
    /// Sets a range again as it once was.
    void restoreRange(std::optional<TimeRange> range, bool isGap);
    void showOperator(const std::string& type, std::optional<Unit> unit);
    void showOperators(OperatorsTopic topic);
    void showIdleCauses();
    /// The device must allow a replay.
    void showCriticalPath();

signals:
    void leavingView();
    void viewChanged();
    void lanesBuilt();
    /// The run changed around a view that stays.
    void runChanged();
    /// Passes on `RankReader::reading` from any page.
    void readingRank(const npuscope::Message& what);
    /// The rank that was asked for cannot be read, and the focus stays where it was.
    void rankRefused();
    void optionsEdited(npuscope::RunId run, const npuscope::RunOptions& options);
    void renameRequested(npuscope::RunId run);
    /// `places` is +1 or −1, in the order of the open runs.
    void moveRequested(npuscope::RunId run, int places);
    /// The page on show is to be exported.
    void pageExportRequested();
    void selectionChanged();
    void rangeChanged();
    void highlightChanged();
    void opFilterChanged();
    void operatorsTopicRequested(npuscope::OperatorsTopic topic);
    /// `key` is that of a `PageEntry`.
    void pageRequested(const std::string& key);
    /// `base` and `other` are indices of ranks of the run in focus.
    void ranksComparisonRequested(std::size_t base, std::size_t other);
    /// The user wants to choose the profile of a rank that the run in focus lacks.
    void missingRankRequested();
    /// `line` is a line of the run's main log.
    void logLineRequested(std::uint64_t line);
    /// The timeline is to bring the selection, or else the range, into view.
    void revealRequested();
    void criticalPathRequested();
    void idleCausesRequested();
    void operatorRequested(const std::string& type, std::optional<npuscope::Unit> unit);

private:
    struct Coming {
        RunPtr run;
        std::size_t viewIndex = 0;
        bool isChosen = false;
        std::function<void()> then;
    };

    void request(const Coming& coming);
    void takeView(const ViewPtr& view);
    void takeLanes();
    /// Asks for the page and then calls `then`, both as soon as the lanes are built.
    void goTo(const std::string& page, const std::function<void()>& then);

    RunAccess m_access;
    KeptTimelines& m_timelines;
    std::optional<Coming> m_coming;
    RunPtr m_run;
    std::size_t m_viewIndex = 0;
    bool m_isRankChosen = false;
    ViewPtr m_view;
    std::shared_future<std::shared_ptr<const WhatIf>> m_whatIf;
    RankReader m_reader;
    Job<bool> m_lanesJob{[this](bool) { takeLanes(); }, [this] { m_waitingMove = {}; }};
    std::function<void()> m_waitingMove;
    std::optional<EventRef> m_selection;
    std::optional<TimeRange> m_range;
    std::optional<TimeRange> m_gap;
    HighlightPtr m_highlight;
    OpFilter m_opFilter;
};

/// A job about the device in focus. Its result is dropped if the focus moves to another.
template <class Result>
class ViewJob : public Job<Result> {
public:
    ViewJob(Focus& focus, std::function<void(Result)> done) : Job<Result>(std::move(done))
    {
        QObject::connect(&focus, &Focus::leavingView, &m_context, [this] { this->cancel(); });
    }

private:
    QObject m_context;
};

} // namespace npuscope
