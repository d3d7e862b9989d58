#include "state/focus.h"

#include "device/op_group.h"
#include "questions/what_if_question.h"

#include <cassert>

namespace npuscope {

Focus::Focus(RunAccess access, KeptTimelines& timelines)
    : m_access(access), m_timelines(timelines), m_reader(std::move(access))
{
    connect(&m_reader, &RankReader::reading, this, &Focus::readingRank);
    connect(&m_reader, &RankReader::failed, this, [this] {
        m_coming.reset();
        emit rankRefused();
    });
}

Subject Focus::subject() const
{
    assert(m_run && m_view);
    // The view of a log has figures, from which its steps are charted.
    return {m_run, m_view->capture, m_run->ranks.empty() ? nullptr : m_view->figures};
}

std::shared_future<std::shared_ptr<const WhatIf>> Focus::whatIf()
{
    if (!m_whatIf.valid())
        m_whatIf = std::async(std::launch::deferred,
                              [asked = subject()] { return std::make_shared<const WhatIf>(asked); });
    return m_whatIf;
}

void Focus::setRun(const RunPtr& run, std::optional<std::size_t> viewIndex, const std::function<void()>& then)
{
    request({run, viewIndex.value_or(0), viewIndex.has_value(), then});
}

void Focus::suggestRank(std::size_t viewIndex)
{
    if (viewIndex != m_viewIndex && !m_isRankChosen && !m_coming && !m_selection && !m_range)
        request({m_run, viewIndex});
}

void Focus::request(const Coming& coming)
{
    m_coming = coming;
    // What is to be done then may need a page other than the Overview.
    m_reader.request(
        coming.run, coming.viewIndex, [this](const ViewPtr& view) { takeView(view); },
        coming.then ? RankReader::Lanes::Needed : RankReader::Lanes::MayFollow);
}

void Focus::takeView(const ViewPtr& view)
{
    const Coming coming = *std::exchange(m_coming, std::nullopt);
    const bool isOtherView = view != m_view;
    const bool isOtherRun = coming.run != m_run;
    if (isOtherView)
        emit leavingView();
    m_run = coming.run;
    m_viewIndex = coming.viewIndex;
    m_isRankChosen = coming.isChosen;
    m_view = view;
    if (isOtherView) {
        m_whatIf = {};
        m_lanesJob.cancel();
        m_waitingMove = {};
        m_selection.reset();
        m_range.reset();
        m_highlight.reset();
        m_opFilter = {};
        emit viewChanged();
    } else if (isOtherRun) {
        emit runChanged();
    }
    if (coming.then)
        coming.then();
}

void Focus::buildLanes()
{
    if (!m_view || m_lanesJob.pending())
        return;
    // Another job may have built them since the view came into focus.
    if (m_view->hasLanes()) {
        takeLanes();
        return;
    }
    m_lanesJob.start(
        [read = m_access.view, run = m_run, index = m_viewIndex, view = m_view](Progress& progress) {
            // The view of a log may have been replaced by now.
            if (read(*run, index, progress) != view)
                view->lanes(progress);
            return true;
        });
}

void Focus::takeLanes()
{
    emit lanesBuilt();
    if (m_waitingMove)
        std::exchange(m_waitingMove, {})();
}

void Focus::goTo(const std::string& page, const std::function<void()>& then)
{
    m_waitingMove = [this, page, then] {
        emit pageRequested(page);
        then();
    };
    if (m_view->hasLanes())
        std::exchange(m_waitingMove, {})();
    else
        buildLanes();
}

void Focus::followRun(const RunPtr& run)
{
    const Coming wanted = m_coming.value_or(Coming{m_run, m_viewIndex, m_isRankChosen});
    if (wanted.run && wanted.run->id == run->id && wanted.run != run)
        request({run, run->indexOfSameRank(*wanted.run, wanted.viewIndex), wanted.isChosen, wanted.then});
}

void Focus::select(std::optional<EventRef> event)
{
    if (std::exchange(m_selection, event) != event)
        emit selectionChanged();
}

void Focus::setRange(std::optional<TimeRange> range)
{
    if (std::exchange(m_range, range) != range)
        emit rangeChanged();
}

void Focus::setHighlight(HighlightPtr highlight)
{
    m_highlight = std::move(highlight);
    emit highlightChanged();
}

void Focus::setOpFilter(OpFilter filter)
{
    m_opFilter = std::move(filter);
    setHighlight(m_opFilter.ops ? highlightOps(*view(), *m_opFilter.ops) : nullptr);
    emit opFilterChanged();
}

SavedEvents Focus::savedEvents() const
{
    SavedEvents saved{.opCount = m_view->figures ? m_view->ops().size() : 0,
                      .filter = m_opFilter.ops,
                      .filterName = m_opFilter.name};
    if (m_selection) {
        saved.row = m_selection->row;
        saved.track = m_selection->track;
    }
    return saved;
}

void Focus::restoreEvents(const SavedEvents& saved)
{
    if (saved.opCount != savedEvents().opCount)
        return;
    const std::vector<Track>& tracks = m_view->capture->tracks;
    std::size_t rowCount = saved.opCount > 0 ? m_view->ops().timedCount() : 0;
    if (saved.track)
        rowCount = *saved.track < tracks.size() ? tracks[*saved.track].slices.size() : 0;
    if (saved.row && *saved.row < rowCount)
        select(EventRef{saved.track, *saved.row});
    else
        select(std::nullopt);
    if (saved.filter != m_opFilter.ops)
        setOpFilter({saved.filterName, saved.filter});
}

void Focus::showEvent(EventRef event, std::span<const Row> siblings)
{
    goTo("timeline", [this, event, others = std::vector(siblings.begin(), siblings.end())] {
        // A query may give any number as an op.
        if (event.isOp() && event.row >= view()->ops().timedCount())
            return;
        setHighlight(others.empty() ? nullptr : highlightOps(*view(), others));
        select(event);
        emit revealRequested();
    });
}

void Focus::showOps(std::span<const Row> ops)
{
    assert(!ops.empty());
    showEvent(EventRef::op(longestOps(view()->ops(), ops, 1).front()), ops);
}

void Focus::showRange(TimeRange range)
{
    goTo("timeline", [=, this] {
        select(std::nullopt);
        setRange(range);
        emit revealRequested();
    });
}

void Focus::showGap(TimeRange gap)
{
    goTo("timeline", [=, this] {
        select(std::nullopt);
        restoreRange(gap, true);
        emit revealRequested();
    });
}

void Focus::leaveGap()
{
    if (showsGap())
        restoreRange(std::nullopt, false);
}

void Focus::restoreRange(std::optional<TimeRange> range, bool isGap)
{
    const bool wasGap = showsGap();
    m_gap = isGap ? range : std::nullopt;
    if (std::exchange(m_range, range) != range || wasGap != showsGap())
        emit rangeChanged();
}

void Focus::showOperator(const std::string& type, std::optional<Unit> unit)
{
    goTo("operators", [=, this] { emit operatorRequested(type, unit); });
}

void Focus::showOperators(OperatorsTopic topic)
{
    goTo("operators", [=, this] { emit operatorsTopicRequested(topic); });
}

void Focus::showIdleCauses()
{
    goTo("utilization", [=, this] { emit idleCausesRequested(); });
}

void Focus::showCriticalPath()
{
    goTo("timeline", [=, this] { emit criticalPathRequested(); });
}

} // namespace npuscope
