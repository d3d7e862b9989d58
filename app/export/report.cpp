#include "export/report.h"

#include "base/statistics.h"
#include "compare/log_side.h"
#include "device/hotspots.h"
#include "export/html.h"
#include "findings/diagnose.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

constexpr std::size_t reportedRows = 30;

std::string paragraph(std::string_view text, bool muted = true)
{
    return fmt::format("<p{}>{}</p>", muted ? R"( class="muted")" : "", htmlText(text));
}

std::string findingsAsHtml(const Diagnosis& diagnosis)
{
    std::string html = diagnosis.findings.empty() ? paragraph(word("finding.none")) : "";
    for (const Finding& finding : diagnosis.findings) {
        html += fmt::format(R"(<article class="{}"><b class="cost">{}</b><b>{}</b>)", keyOf(finding.severity),
                            finding.cost ? htmlText(describeCost(finding)) : "", htmlText(finding.title));
        for (const std::string& line : finding.evidence)
            html += paragraph(line);
        for (const std::string& line : finding.advice)
            html += paragraph(word("finding.try", line), false);
        html += "</article>\n";
    }
    for (const std::string& explanation : diagnosis.explanations)
        html += paragraph(explanation);
    return htmlCard(word("report.findings"), html);
}

std::string tilesAsHtml(const DeviceFigures& figures)
{
    const auto tile = [](const std::string& title, const std::string& value, const std::string& remark) {
        return htmlCard(title, "<b>" + htmlText(value) + "</b>" + paragraph(remark));
    };
    std::string html;
    if (figures.steps.typical)
        html += tile(word("cli.typical"), formatDuration(*figures.steps.typical),
                     describeSteps(figures.steps, figures.device->steps.size()));
    if (figures.total.count > 0)
        html += tile(word("cli.ops"), formatCount(figures.total.count), formatDuration(figures.total.time));
    for (const Part part : {Part::Core, Part::AiCpu, Part::Communication, Part::Idle}) {
        if (const Parts parts = figures.typicalParts.value_or(Parts()); parts[part] > 0)
            html += tile(titleOf(part, figures.device->vendor),
                         formatShare(shareOf(parts[part], parts.total()), 0), formatDuration(parts[part]));
    }
    return R"(<div class="tiles">)" + html + "</div>\n";
}

std::string stepsAsSvg(const DeviceFigures& figures)
{
    const std::vector<Step>& steps = figures.device->steps;
    std::vector<SvgSeries> series;
    series.reserve(allParts.size() + 1);
    for (const Part part : allParts)
        series.push_back({titleOf(part, figures.device->vendor), keyOf(part)});
    series.push_back({isLog(figures) ? "" : word("report.not-covered"), isLog(figures) ? "core" : "base"});
    Nanos highest = 1;
    for (std::size_t step = 0; step < steps.size(); ++step) {
        for (const Part part : allParts)
            series[static_cast<std::size_t>(part)].values.push_back(
                static_cast<double>(figures.stepParts[step].value_or(Parts())[part]));
        series.back().values.push_back(figures.stepParts[step] ? 0 : static_cast<double>(steps[step].duration));
        highest = figures.steps.isWarmup(step) ? highest : std::max(highest, steps[step].duration);
    }
    const Nanos half = roundStep(highest / 8 + 1);
    const Nanos top = (highest / half + 1) * half;
    return barsAsSvg(series,
                     {static_cast<double>(top), [](double time) { return formatDuration(std::llround(time)); },
                      [&](std::size_t step) { return std::to_string(steps[step].number); }}) +
           (figures.steps.warmup.empty() ? "" : paragraph(word("report.warmup-cut")));
}

/// Of the first few steady steps, in which single peaks still show.
std::string utilizationAsSvg(const DeviceFigures& figures)
{
    constexpr Nanos bins = 600;
    const TimeRange shown = figures.windowRanges.front().hull(
        figures.windowRanges[std::min<std::size_t>(figures.windowRanges.size(), 5) - 1]);
    const Nanos bin = shown.length() / bins + 1;
    SvgSeries busy{{}, "core"};
    for (Nanos from = shown.start; from < shown.end; from += bin)
        busy.values.push_back(shareOf(figures.activity.core().within({from, from + bin}), bin));
    return barsAsSvg({busy},
                     {1, [](double share) { return formatShare(share, 0); },
                      [&](std::size_t index) { return formatDuration(static_cast<Nanos>(index) * bin); }}) +
           paragraph(describePeaks(*figures.peaks));
}

std::string deviceAsHtml(const DeviceFigures& figures, const std::string& findings)
{
    std::string html = tilesAsHtml(figures);
    if (figures.typicalParts && figures.typicalParts->total() > 0) {
        std::vector<SvgSeries> parts;
        for (const Part part : allParts) {
            const Nanos time = (*figures.typicalParts)[part];
            parts.push_back({titleOf(part, figures.device->vendor) + " " + formatDuration(time),
                             keyOf(part),
                             {static_cast<double>(time)}});
        }
        html += htmlCard(word(figures.perStep ? "cli.step-goes" : "cli.time-goes"), splitAsSvg(parts));
    }
    html += findings;
    if (!figures.device->steps.empty())
        html += htmlCard(word("report.steps"), stepsAsSvg(figures));
    if (figures.peaks && figures.window()->length() > 0)
        html += htmlCard(word("report.utilization"), utilizationAsSvg(figures));
    Hotspots hotspots = findHotspots(figures, {});
    const std::size_t types = hotspots.rows.size();
    hotspots.rows.resize(std::min(types, reportedRows));
    if (types > 0)
        html += htmlCard(
            word("report.hotspots", hotspots.rows.size(), types),
            tableAsHtml(withoutBlankColumns(hotspotTable(hotspots).select(
                {"name", "unit", "count", "time_ns", "share", "per_step_ns", "median_ns", "max_ns"}))));
    return html;
}

Table devicesTable(std::span<const FiguresPtr> devices)
{
    std::vector<ColumnOf<FiguresPtr>> columns{
        {"name", Quantity::Text, [](const FiguresPtr& row) { return placeName(*row->device.device); }},
        {"time_ns", Quantity::Time, [](const FiguresPtr& row) { return cellOf(row->steps.typical); },
         word("cli.typical")}};
    for (const Part part : allParts)
        columns.emplace_back(
            std::string(keyOf(part)), Quantity::Time,
            [part](const FiguresPtr& row) {
                return row->typicalParts ? Cell((*row->typicalParts)[part]) : Cell();
            },
            titleOf(part, devices.front()->device->vendor));
    return withoutBlankColumns(tabulate<FiguresPtr>(devices, columns));
}

std::string runAsHtml(const Run& run, std::span<const FiguresPtr> devices, FiguresPtr shown)
{
    std::string about = describeSource(run);
    if (devices.size() > 1)
        about += " · " + placeName(*shown->device.device);
    if (run.synthetic())
        about += " · " + word("cli.synthetic");
    if (!run.complete())
        about += " · " + word("cli.incomplete");
    const LogFigures log = analyseMainLog(run);
    const std::string findings = findingsAsHtml(diagnose(run, devices, log));
    shown = shown ? shown : figuresOfLog(run);
    std::string html = "<h1>" + htmlText(run.name) + "</h1>" + paragraph(about) +
                       (shown ? deviceAsHtml(*shown, findings) : findings);
    if (devices.size() > 1)
        html += htmlCard(word("report.ranks"), tableAsHtml(devicesTable(devices)));
    std::string remarks;
    for (const std::vector<Message>& messages : {run.notes(), log.assumptions}) {
        for (const Message& message : messages)
            remarks += paragraph(word(message));
    }
    for (const Problem& problem : run.problems())
        remarks += paragraph(describe(problem));
    return html + (remarks.empty() ? "" : htmlCard(word("report.about"), remarks));
}

std::vector<SvgSpan> waterfallOf(const ComparisonReport& report)
{
    const Comparison& comparison = report.comparison;
    auto reached = static_cast<double>(comparison.base.length);
    std::vector<SvgSpan> spans{{report.baseName, "base", 0, reached, formatDuration(comparison.base.length)}};
    for (const Cause& cause : comparison.causes) {
        if (cause.delta() != 0)
            spans.push_back({cause.title(), cause.delta() > 0 ? "worse" : "better", reached,
                             reached + static_cast<double>(cause.delta()), formatChange(cause.delta())});
        reached += static_cast<double>(cause.delta());
    }
    spans.push_back({report.otherName, "core", 0, reached, formatDuration(comparison.other.length)});
    return spans;
}

} // namespace

std::string runReport(const Run& run, std::span<const FiguresPtr> devices, std::size_t shown)
{
    return htmlPage(run.name + " – npuscope",
                    runAsHtml(run, devices, devices.empty() ? nullptr : devices[shown]));
}

std::string comparisonReport(const ComparisonReport& report, const Run& base, const Run& other)
{
    const ReportOutline outline = outlineOf(report, reportedRows);
    std::string html = "<h1>" + htmlText(outline.verdict) + "</h1>";
    for (const std::string& remark : outline.remarks)
        html += paragraph(remark);
    for (const auto& [title, table] : outline.sections)
        html += htmlCard(
            title, (&table == &outline.sections.front().second ? waterfallAsSvg(waterfallOf(report)) : "") +
                       tableAsHtml(table));
    html += runAsHtml(other, analyseDevices(other.devices()), report.comparison.other.figures);
    html += runAsHtml(base, analyseDevices(base.devices()), report.comparison.base.figures);
    return htmlPage(outline.verdict, html);
}

} // namespace npuscope
