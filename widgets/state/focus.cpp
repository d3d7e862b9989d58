#include "state/focus.h"

#include "present/wording.h"
#include "style/text.h"

namespace npuscope {

std::vector<FiguresPtr> OpenRun::figures() const
{
    std::vector<FiguresPtr> all;
    for (const ViewPtr& view : views) {
        if (view->figures)
            all.push_back(view->figures);
    }
    return all;
}

void RankReader::request(const RunPtr& run, std::size_t index, std::function<void(const ViewPtr&)> done)
{
    const ViewPtr view = run ? run->views[index] : nullptr;
    if (m_job.pending())
        emit reading({});
    m_job.cancel();
    if (!view || !view->figures || !view->figures->device->outline) {
        done(view);
        return;
    }
    m_done = std::move(done);
    emit reading(qt(placeName(*view->figures->device.device)));
    m_job.start([run, view](Progress& progress) -> Outcome {
        try {
            return {run->readWhole(*view, progress)};
        } catch (const std::exception& error) {
            return {nullptr, describeError(error)};
        }
    });
}

void RankReader::finish(const Outcome& outcome)
{
    const auto done = std::exchange(m_done, {});
    emit reading({});
    if (outcome.view)
        done(outcome.view);
    else
        emit failed(qt(outcome.error));
}

std::vector<FiguresPtr> Focus::figures() const
{
    std::vector<FiguresPtr> all = m_run->figures();
    if (!all.empty())
        all[m_viewIndex] = m_view->figures;
    return all;
}

void Focus::setRun(const RunPtr& run, std::size_t viewIndex, const std::function<void()>& then)
{
    const bool stays = run == m_run && viewIndex == m_viewIndex;
    m_reader.request(stays ? nullptr : run, viewIndex, [=, this](const ViewPtr& view) {
        if (!stays) {
            emit leavingView();
            m_run = run;
            m_viewIndex = viewIndex;
            m_view = view;
            m_selection.reset();
            m_range.reset();
            m_highlight.reset();
            emit viewChanged();
        }
        if (then)
            then();
    });
}

void Focus::replaceRun(const RunPtr& run)
{
    if (m_viewIndex >= run->views.size() || run->views[m_viewIndex] != m_run->views[m_viewIndex]) {
        setRun(run, std::min(m_viewIndex, run->views.size() - 1));
        return;
    }
    m_run = run;
    emit runChanged();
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

void Focus::showEvent(EventRef event, std::span<const Row> siblings)
{
    emit pageRequested(PageId::Timeline);
    if (event.isOp() && !view()->ops().isTimed(event.row))
        return;
    setHighlight(siblings.empty() ? nullptr : highlightOps(*view(), siblings));
    select(event);
    emit revealRequested();
}

void Focus::showRange(TimeRange range)
{
    emit pageRequested(PageId::Timeline);
    select(std::nullopt);
    setRange(range);
    emit revealRequested();
}

void Focus::showOperator(const std::string& type, std::optional<Unit> unit)
{
    emit pageRequested(PageId::Operators);
    emit operatorRequested(type, unit);
}

} // namespace npuscope
