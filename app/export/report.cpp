#include "export/report.h"

#include "base/statistics.h"
#include "export/cluster_writers.h"
#include "export/html.h"
#include "export/series_writers.h"
#include "findings/diagnose.h"
#include "hotspots/hotspots.h"
#include "logs/log_device.h"
#include "present/budget_text.h"
#include "present/efficiency_text.h"
#include "present/finding_text.h"
#include "present/overview_tiles.h"
#include "present/quantities.h"
#include "present/step_stacks.h"
#include "present/wording.h"
#include "questions/hotspot_questions.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

constexpr std::size_t reportedRows = 30;

std::string paragraph(std::string_view text, bool muted = true)
{
    return fmt::format("<p{}>{}</p>", muted ? R"( class="muted")" : "", htmlText(text));
}

/// `chart` stands above the first table.
std::string outlineAsHtml(const ReportOutline& outline, std::string chart, Translator translate)
{
    std::string html = "<h1>" + htmlText(translate(outline.verdict)) + "</h1>";
    for (const Message& remark : outline.remarks)
        html += paragraph(translate(remark));
    for (const auto& [title, table] : outline.sections)
        html += htmlCard(translate(title), std::exchange(chart, {}) + tableAsHtml(table, translate));
    return html;
}

std::string findingAsHtml(const Finding& finding, const Diagnosis& diagnosis, Translator translate)
{
    std::string html = fmt::format(
        R"(<article class="{}"><b class="cost">{}</b><b>{}</b>)", keyOf(finding.severity),
        finding.cost ? htmlText(translate(describeCost(finding))) : "", htmlText(translate(finding.title)));
    for (const Message& line : finding.evidence)
        html += paragraph(translate(line));
    for (const Finding* symptom : symptomsOf(diagnosis, finding))
        html += paragraph(translate(describeSymptom(*symptom)));
    for (const Message& line : finding.advice)
        html += paragraph(translate("finding.try", line), false);
    return html + "</article>\n";
}

std::string findingsAsHtml(const Diagnosis& diagnosis, Translator translate)
{
    std::string html = diagnosis.findings.empty() ? paragraph(translate("finding.none")) : "";
    for (const Finding* finding : findingsOutside({}, diagnosis))
        html += findingAsHtml(*finding, diagnosis, translate);
    for (const Message& caveat : diagnosis.caveats)
        html += paragraph(translate(caveat), false);
    for (const Message& explanation : diagnosis.explanations)
        html += paragraph(translate(explanation));
    return htmlCard(translate("report.findings"), html);
}

std::string budgetAsHtml(const DeviceFigures& figures, const Diagnosis& diagnosis, Translator translate)
{
    const std::vector<BudgetRow> rows = budgetRows(*figures.budget, figures.device->vendor, diagnosis);
    std::vector<SvgSeries> bar;
    bar.reserve(rows.size());
    for (const BudgetRow& row : rows)
        bar.push_back({translate(row.title), row.colour, {static_cast<double>(row.time)}});
    std::string html = splitAsSvg(bar) + tableAsHtml(withoutBlankColumns(budgetTable(rows)), translate);
    if (figures.efficiency) {
        const Message sentence("finding.sentence", describeStepEfficiency(figures));
        html += paragraph(
            translate(joined(" ", {sentence, joined(" ", describePeak(figures, *figures.device.device))})));
    }
    return htmlCard(translate(budgetHeadline(figures, figures.device->vendor)), html);
}

std::string tilesAsHtml(const DeviceFigures& figures, Translator translate)
{
    std::string html;
    for (const TileText& tile : overviewTiles(*figures.device.capture, &figures)) {
        html += htmlCard(translate(tile.title),
                         "<b>" + htmlText(tile.value) + "</b>" + paragraph(translate(tile.remark)));
        // A log has a step time and no other figure.
        if (isLog(figures))
            break;
    }
    return R"(<div class="tiles">)" + html + "</div>\n";
}

std::string stepsAsSvg(const DeviceFigures& figures, Translator translate)
{
    const std::vector<Step>& steps = figures.device->steps;
    const StepStacks stacks = stacksByCause(steps, &figures);
    std::vector<SvgSeries> series;
    for (const ChartLayer& layer : stacks.layers) {
        std::vector<double> values;
        values.reserve(steps.size());
        for (const std::vector<double>& step : stacks.values)
            values.push_back(step[series.size()]);
        series.push_back({translate(layer.title), layer.colour, std::move(values)});
    }
    const std::vector<double> heights = stacks.heights();
    const Nanos scale = std::llround(scaleWithoutWarmup(heights, figures.steps, 0, steps.size()));
    // The axis names its top, so that is made a round number.
    const Nanos tick = roundStep(scale / 16 + 1);
    const Nanos top = (scale / tick + 1) * tick;
    return barsAsSvg(series,
                     {static_cast<double>(top), [](double time) { return formatDuration(std::llround(time)); },
                      [&](std::size_t step) { return std::to_string(steps[step].number); }}) +
           (std::ranges::max(heights) > static_cast<double>(top) ? paragraph(translate("report.warmup-cut"))
                                                                 : "");
}

/// It shows the first few steady steps, in which single peaks can still be seen.
std::string utilizationAsSvg(const DeviceFigures& figures, Translator translate)
{
    constexpr Nanos bins = 600;
    const TimeRange shown = figures.windowRanges.front().hull(
        figures.windowRanges[std::min<std::size_t>(figures.windowRanges.size(), 5) - 1]);
    const Nanos bin = shown.length() / bins + 1;
    SvgSeries busy{{}, colourOf(Part::Core, figures.device->vendor)};
    for (Nanos from = shown.start; from < shown.end; from += bin)
        busy.values.push_back(shareOf(figures.activity.core().within({from, from + bin}), bin));
    return barsAsSvg({busy},
                     {1, [](double share) { return formatShare(share, 0); },
                      [&](std::size_t index) { return formatDuration(static_cast<Nanos>(index) * bin); }}) +
           paragraph(translate(summaryOf(*figures.peaks)));
}

std::string hotspotsAsHtml(const Subject& subject, Translator translate)
{
    const HotspotAnswer answer = askHotspots(subject, {});
    const Table table =
        answer.briefTable(reportedRows, {"name", "unit", "count", "time_ns", "share", "per_step_ns",
                                         "median_ns", "max_ns", "peak_share", "bound"});
    if (table.rows.empty())
        return {};
    const std::string caveat = answer.caveat.empty() ? "" : paragraph(translate(answer.caveat));
    return htmlCard(translate("report.hotspots", table.rows.size(), answer.table.rows.size()),
                    caveat + tableAsHtml(table, translate));
}

std::string deviceAsHtml(const DeviceFigures& figures, const Diagnosis& diagnosis, Translator translate)
{
    std::string html = tilesAsHtml(figures, translate);
    if (figures.budget)
        html += budgetAsHtml(figures, diagnosis, translate);
    html += findingsAsHtml(diagnosis, translate);
    if (!figures.device->steps.empty())
        html += htmlCard(translate("report.steps"), stepsAsSvg(figures, translate));
    if (figures.peaks && figures.window()->length() > 0)
        html += htmlCard(translate("report.utilization"), utilizationAsSvg(figures, translate));
    return html;
}

Table devicesTable(std::span<const RankPtr> ranks)
{
    std::vector<ColumnOf<RankPtr>> columns{
        {"name", Quantity::Text, [](const RankPtr& row) { return placeOf(row->device); }},
        {"time_ns", Quantity::Time, [](const RankPtr& row) { return row->steps.typical; },
         Message("cli.typical")}};
    for (const Part part : allParts)
        columns.emplace_back(
            std::string(keyOf(part)), Quantity::Time,
            [part](const RankPtr& row) {
                return row->typicalParts ? Cell((*row->typicalParts)[part]) : Cell();
            },
            titleOf(part));
    columns.emplace_back(
        "peak_bytes", Quantity::Bytes,
        [](const RankPtr& row) { return row->peakIsImpossible ? Cell() : cellOf(row->peakBytes); },
        Message("column.peak-memory"));
    return withoutBlankColumns(tabulate<RankPtr>(ranks, columns));
}

/// `shown` is null for a run with neither a device nor logged steps.
std::string runAsHtml(const RunPtr& whole, std::span<const RankPtr> ranks, const FiguresPtr& shown,
                      const Diagnosis& diagnosis, Translator translate)
{
    const Run& run = *whole;
    std::string about = translate(describeSource(run));
    if (ranks.size() > 1)
        about += " · " + translate(placeOf(*shown->device.device));
    if (shown && shown->device->memory.peakBytes && !shown->device->memory.peakIsImpossible())
        about += " · " + translate("report.peak-memory", asBytes(*shown->device->memory.peakBytes));
    if (run.synthetic())
        about += " · " + translate("cli.synthetic");
    if (!run.complete())
        about += " · " + translate("cli.incomplete");

    std::string html = "<h1>" + htmlText(run.name) + "</h1>" + paragraph(about);
    if (shown)
        html += deviceAsHtml(*shown, diagnosis, translate) +
                hotspotsAsHtml({whole, shown->device.capture, shown}, translate);
    else
        html += findingsAsHtml(diagnosis, translate);
    if (ranks.size() > 1)
        html += htmlCard(translate("report.ranks"), paragraph(translate(describeOpenRanks(run, ranks.size()))) +
                                                        tableAsHtml(devicesTable(ranks), translate));
    const Cluster& cluster = *diagnosis.cluster;
    for (const ClusterTable which : {ClusterTable::Ranks, ClusterTable::Groups, ClusterTable::Collectives,
                                     ClusterTable::Waits, ClusterTable::Links}) {
        constexpr std::size_t mostRows = 64;
        const Table table = clusterTableForReading(cluster, which)
                                .firstRows(which == ClusterTable::Ranks ? ranks.size() : mostRows);
        if (!table.rows.empty() && (!cluster.byGroup.empty() || ranks.size() > 1))
            html += htmlCard(translate("report." + std::string(keyOf(which)) + "-of-cluster", mostRows),
                             tableAsHtml(table, translate));
    }
    std::string remarks;
    for (const std::vector<Message>& messages : {run.notes(), run.logFigures->assumptions}) {
        for (const Message& message : messages)
            remarks += paragraph(translate(message));
    }
    for (const Problem& problem : run.problems())
        remarks += paragraph(translate(describe(problem)));
    return html + (remarks.empty() ? "" : htmlCard(translate("report.about"), remarks));
}

} // namespace

std::string runReport(Workspace& workspace, const RunPtr& run, std::span<const RankPtr> ranks,
                      std::size_t shown, Progress& progress, Translator translate)
{
    const Diagnosis diagnosis = workspace.diagnose(*run, ranks, progress);
    const FiguresPtr figures =
        ranks.empty() ? figuresOfLog(*run->logFigures) : workspace.figures(*run, *ranks[shown], progress);
    return htmlPage(run->name + " – npuscope", runAsHtml(run, ranks, figures, diagnosis, translate), translate);
}

std::string comparisonReport(Workspace& workspace, const ComparisonAnswer& report, const RunPtr& base,
                             const RunPtr& other, Progress& progress, Translator translate)
{
    const ReportOutline outline = outlineOf(report, reportedRows);
    const std::vector<WaterfallBar> bars =
        waterfallBars(report.comparison, report.comparison.causes, report.baseName, report.otherName);
    std::string html = outlineAsHtml(outline, waterfallAsSvg(bars, translate), translate);
    html += runAsHtml(other, other->ranks, report.comparison.other.figures,
                      workspace.diagnose(*other, other->ranks, progress), translate);
    html += runAsHtml(base, base->ranks, report.comparison.base.figures,
                      workspace.diagnose(*base, base->ranks, progress), translate);
    return htmlPage(translate(outline.verdict), html, translate);
}

std::string seriesReport(const Series& series, Translator translate)
{
    const ReportOutline outline = outlineOfSeries(series, reportedRows);
    return htmlPage(translate(outline.verdict), outlineAsHtml(outline, {}, translate), translate);
}

} // namespace npuscope
