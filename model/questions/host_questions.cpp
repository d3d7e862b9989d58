#include "questions/host_questions.h"

#include "base/strings.h"
#include "hotspots/host_hotspots.h"
#include "present/model_tables.h"
#include "questions/lacks.h"

namespace npuscope {

namespace {

HostAnswer withMatchingRows(HostAnswer answer, const HostRequest& request)
{
    answer.hasAnyRow = !answer.table.rows.empty();
    std::vector<Row> kept = allRows(answer.table.rows.size());
    std::erase_if(kept, [&](Row row) {
        return !containsNoCase(exportText(answer.table.rows[row].front(), request.translate), request.text);
    });
    keepRows(answer.table.rows, kept);
    if (answer.gaps.empty())
        keepRows(answer.calls, kept);
    else
        keepRows(answer.gaps, kept);
    return answer;
}

/// The host's calls of a step lie between its marks, wherever the device did their work.
std::optional<TimeRange> rangeOnHost(const Subject& subject, std::optional<TimeRange> range)
{
    for (const Step& step : subject.steps()) {
        if (step.hostMark && step.range() == range)
            return step.hostMark;
    }
    return range;
}

} // namespace

HostAnswer askHostCalls(const Subject& subject, const HostRequest& request)
{
    const std::vector<HostHotspot> rows =
        findHostHotspots(*subject.capture, rangeOnHost(subject, request.range));
    HostAnswer answer{hostHotspotTable(rows)};
    for (const HostHotspot& row : rows)
        answer.calls.push_back(row.longest);
    return withMatchingRows(std::move(answer), request);
}

HostAnswer askIdleTime(const Subject& subject, const HostRequest& request)
{
    require(subject, Capability::IdleCauses);
    const DeviceFigures& figures = *subject.figures;
    const std::vector<IdleCause> causes =
        findIdleCauses(figures, request.range ? std::vector{*request.range} : figures.typicalRanges);
    const bool isPerStep = figures.perStep && !request.range;
    HostAnswer answer{idleCauseTable(causes, isPerStep ? figures.typicalStepCount() : 0)};
    for (const IdleCause& cause : causes)
        answer.gaps.push_back(cause.longestGap);
    return withMatchingRows(std::move(answer), request);
}

} // namespace npuscope
