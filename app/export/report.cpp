#include "export/report.h"

#include "base/statistics.h"
#include "base/strings.h"
#include "export/html.h"
#include "export/series_writers.h"
#include "findings/diagnose.h"
#include "hotspots/hotspots.h"
#include "logs/log_device.h"
#include "present/budget_text.h"
#include "present/finding_text.h"
#include "present/overview_tiles.h"
#include "present/plan_text.h"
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

std::string paragraphs(const std::vector<Message>& messages, Translator translate, bool muted = true)
{
    std::string html;
    for (const Message& message : messages)
        html += paragraph(translate(message), muted);
    return html;
}

/// `chart` stands above the first table.
std::string outlineAsHtml(const ReportOutline& outline, std::string chart, Translator translate)
{
    std::string html =
        "<h1>" + htmlText(translate(outline.verdict)) + "</h1>" + paragraphs(outline.remarks, translate);
    for (const auto& [title, table] : outline.sections)
        html += htmlCard(translate(title), std::exchange(chart, {}) + tableAsHtml(table, translate));
    return html;
}

std::string codeAsHtml(const Remedy& remedy)
{
    if (remedy.code.empty())
        return {};
    std::string html;
    for (const std::string_view line : split(remedy.code, '\n'))
        html += htmlText(line) + '\n';
    return "<pre>" + html + "</pre>";
}

std::string foldedHtml(std::string_view title, std::string_view html)
{
    return fmt::format("<details><summary>{}</summary>{}</details>", htmlText(title), html);
}

std::string findingsAsHtml(std::span<const Finding* const> findings, const SummaryAnswer& summary,
                           Translator translate)
{
    std::string html;
    for (const Finding* finding : findings) {
        html += fmt::format(R"(<article class="{}"><b class="cost">{}</b><b>{}</b>)", keyOf(finding->severity),
                            finding->cost ? htmlText(translate(describeCost(*finding))) : "",
                            htmlText(translate(summary.titleOf(*finding))));
        const FindingText details = explainFinding(*finding, *summary.diagnosis);
        html += paragraphs(details.evidence, translate);
        for (const auto& [remedy, order] : details.remedies)
            html += paragraph(translate(order), false) + codeAsHtml(*remedy);
        html += "</article>\n";
    }
    return html;
}

/// A failure or a missed target comes before the plan.
std::string planAsHtml(const SummaryAnswer& summary, Translator translate)
{
    const Diagnosis& diagnosis = *summary.diagnosis;
    std::string urgent = findingsAsHtml(groupFindings(diagnosis).urgent, summary, translate);
    if (!urgent.empty())
        urgent = "<section>" + urgent + "</section>\n";
    if (diagnosis.plan.entries.empty())
        return urgent;
    const Message larger = largerThanPlan(diagnosis);
    std::string html = larger.empty() ? "" : paragraph(translate(larger), false);
    for (const PlanRow& row : planRows(diagnosis)) {
        html += fmt::format(R"(<article class="entry"><b class="cost">{}</b><b>{}. {}</b>)",
                            htmlText(translate(describeGain(row.gain))), row.number,
                            htmlText(translate(row.remedy->text)));
        html +=
            paragraph(translate("plan.because", summary.withRankOf(*row.finding, row.remedy->because)), false) +
            codeAsHtml(*row.remedy) + paragraph(translate(remarksOnEntry(row, diagnosis.plan))) +
            foldedHtml(translate("overview.evidence"), findingsAsHtml({&row.finding, 1}, summary, translate)) +
            "</article>\n";
    }
    return urgent + htmlCard(translate(summary.planTitle()),
                             html + paragraphs(describeMethods(summary.diagnosis->plan), translate));
}

std::string otherFindingsAsHtml(const SummaryAnswer& summary, Translator translate)
{
    const Diagnosis& diagnosis = *summary.diagnosis;
    const FindingGroups groups = groupFindings(diagnosis);
    const bool hasPlan = !diagnosis.plan.entries.empty();
    std::string html;
    if (diagnosis.findings.empty())
        html = paragraph(translate(describeNoFinding(diagnosis)));
    else if (const Message whyNone = planHeadline(diagnosis); !hasPlan && !whyNone.empty())
        html = paragraph(translate(whyNone));
    html += findingsAsHtml(groups.others, summary, translate);
    if (!groups.withoutClearGain.empty())
        html += foldedHtml(translate("plan.no-clear-gain"),
                           findingsAsHtml(groups.withoutClearGain, summary, translate));
    html += paragraphs(diagnosis.caveats, translate, false) + paragraphs(diagnosis.explanations, translate) +
            paragraphs(whatToRecord(diagnosis), translate);
    const bool followsOthers = hasPlan || !groups.urgent.empty();
    return html.empty() ? html : htmlCard(translate(followsOthers ? "plan.others" : "report.findings"), html);
}

std::string budgetAsHtml(const BudgetSummary& budget, Translator translate)
{
    std::vector<SvgSeries> bar;
    bar.reserve(budget.rows.size());
    for (const BudgetRow& row : budget.rows)
        bar.push_back({translate(row.title), row.colour, {static_cast<double>(row.time)}});
    std::string html = splitAsSvg(bar) + tableAsHtml(withoutBlankColumns(budgetTable(budget.rows)), translate);
    if (!budget.efficiency.empty())
        html += paragraph(translate(budget.efficiency));
    return htmlCard(translate(budget.headline), html);
}

std::string tilesAsHtml(const SummaryAnswer& summary, Translator translate)
{
    std::string html;
    for (const TileText& tile : summary.tiles)
        html += htmlCard(translate(tile.title),
                         "<b>" + htmlText(tile.value) + "</b>" + paragraph(translate(tile.remark)));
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
    const Nanos tick = roundStep(scale / 5 + 1);
    const Nanos top = (scale / tick + 1) * tick;
    const std::int64_t labelStep = roundStep((std::ssize(steps) + 11) / 12);
    const SvgAxes axes{.top = static_cast<double>(top),
                       .valueTicks = static_cast<int>(top / tick),
                       .valueText = [&](double time) { return formatTick(std::llround(time), tick, top); },
                       .firstIndex =
                           static_cast<std::size_t>((labelStep - steps.front().number % labelStep) % labelStep),
                       .indexStep = static_cast<std::size_t>(labelStep),
                       .indexText = [&](std::size_t step) { return std::to_string(steps[step].number); }};
    return barsAsSvg(series, axes) + (std::ranges::max(heights) > static_cast<double>(top)
                                          ? paragraph(translate("report.warmup-cut"))
                                          : "");
}

/// It shows the first few steady steps, in which single peaks can still be seen.
std::string utilizationAsSvg(const DeviceFigures& figures, Translator translate)
{
    constexpr Nanos mostBins = 900;
    const TimeRange shown = figures.windowRanges.front().hull(
        figures.windowRanges[std::min<std::size_t>(figures.windowRanges.size(), 5) - 1]);
    // Both are round, so that a whole number of bins lies between two ticks.
    const Nanos bin = roundStep(shown.length() / mostBins + 1);
    const Nanos tick = roundStep(shown.length() / 10 + 1);
    SvgSeries busy{{}, colourOf(Part::Core, figures.device->vendor)};
    for (Nanos from = shown.start; from < shown.end; from += bin)
        busy.values.push_back(shareOf(figures.activity.core().within({from, from + bin}), bin));
    const SvgAxes axes{.valueText = [](double share) { return formatShare(share, 0); },
                       .indexStep = static_cast<std::size_t>(tick / bin),
                       .indexText =
                           [&](std::size_t index) {
                               return formatTick(static_cast<Nanos>(index) * bin, tick, shown.length());
                           }};
    return barsAsSvg({busy}, axes) + paragraph(translate(summaryOf(*figures.peaks)));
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

std::string kernelAsHtml(const KernelAnswer& kernel, Translator translate)
{
    std::string html = htmlCard(translate(kernel.headline), paragraph(translate(kernel.launch)) +
                                                                paragraphs(kernel.advice, translate, false));
    for (const auto& [title, table] : kernel.sections())
        html += htmlCard(translate(title), tableAsHtml(table, translate));
    return html;
}

std::string deviceAsHtml(const SummaryAnswer& summary, Translator translate)
{
    const DeviceFigures& figures = *summary.subject.figures;
    if (summary.kernel)
        return kernelAsHtml(*summary.kernel, translate) + otherFindingsAsHtml(summary, translate) +
               hotspotsAsHtml(summary.subject, translate);
    std::string html = tilesAsHtml(summary, translate);
    if (summary.budget)
        html += budgetAsHtml(*summary.budget, translate);
    html += otherFindingsAsHtml(summary, translate);
    if (figures.device->steps.size() > 1)
        html += htmlCard(translate("report.steps"), stepsAsSvg(figures, translate));
    if (figures.peaks && figures.window()->length() > 0)
        html += htmlCard(translate("report.utilization"), utilizationAsSvg(figures, translate));
    return html + hotspotsAsHtml(summary.subject, translate);
}

/// `shown` is null for a run with neither a device nor logged steps.
std::string runAsHtml(const RunPtr& whole, const FiguresPtr& shown, Diagnosis diagnosis, Translator translate)
{
    const Run& run = *whole;
    const SummaryAnswer summary =
        askSummary({whole, shown ? shown->device.capture : nullptr, shown}, std::move(diagnosis));
    const Cluster& cluster = *summary.diagnosis->cluster;
    const std::vector<RankPtr>& ranks = cluster.ranks;
    std::vector<Message> about{summary.source};
    if (ranks.size() > 1)
        about.push_back(placeOf(*shown->device.device));
    if (summary.peakMemory)
        about.emplace_back("report.peak-memory", asBytes(*summary.peakMemory));
    about.insert(about.end(), summary.labels.begin(), summary.labels.end());

    std::string html = "<h1>" + htmlText(run.name) + "</h1>" + paragraph(translate(joined(" · ", about)));
    html += planAsHtml(summary, translate);
    html += shown ? deviceAsHtml(summary, translate) : otherFindingsAsHtml(summary, translate);
    if (ranks.size() > 1)
        html += htmlCard(translate("report.ranks"), paragraph(translate(describeOpenRanks(run, ranks.size()))) +
                                                        tableAsHtml(devicesTable(ranks), translate));
    for (const ClusterTable which : {ClusterTable::Ranks, ClusterTable::Groups, ClusterTable::Collectives,
                                     ClusterTable::Waits, ClusterTable::Links}) {
        constexpr std::size_t mostRows = 64;
        const Table table =
            shownClusterTable(cluster, which).firstRows(which == ClusterTable::Ranks ? ranks.size() : mostRows);
        if (!table.rows.empty() && (!cluster.byGroup.empty() || ranks.size() > 1))
            html += htmlCard(translate("report." + std::string(keyOf(which)) + "-of-cluster", mostRows),
                             tableAsHtml(table, translate));
    }
    std::string remarks =
        paragraphs(run.notes(), translate) + paragraphs(run.logFigures->assumptions, translate);
    for (const Problem& problem : run.problems())
        remarks += paragraph(translate(describe(problem)));
    return html + (remarks.empty() ? "" : htmlCard(translate("report.about"), remarks));
}

} // namespace

std::string runReport(Workspace& workspace, const RunPtr& run, std::span<const RankPtr> ranks,
                      std::optional<std::size_t> shown, Progress& progress, Translator translate)
{
    const Diagnosis diagnosis = workspace.diagnose(*run, ranks, progress);
    const FiguresPtr figures =
        ranks.empty() ? figuresOfLog(*run->logFigures)
                      : workspace.figures(*run, *ranks[shown.value_or(diagnosis.limitingRank)], progress);
    return htmlPage(run->name + " – npuscope", runAsHtml(run, figures, diagnosis, translate), translate);
}

std::string comparisonReport(Workspace& workspace, const ComparisonAnswer& report, const RunPtr& base,
                             const RunPtr& other, Progress& progress, Translator translate)
{
    const ReportOutline outline = outlineOf(report, reportedRows);
    const std::vector<CauseBar> bars = causeBars(report.comparison, report.comparison.causes);
    std::string html = outlineAsHtml(outline, causeBarsAsSvg(bars, translate), translate);
    html += runAsHtml(other, report.comparison.other.figures,
                      workspace.diagnose(*other, other->ranks, progress), translate);
    html += runAsHtml(base, report.comparison.base.figures, workspace.diagnose(*base, base->ranks, progress),
                      translate);
    return htmlPage(translate(outline.verdict), html, translate);
}

std::string seriesReport(const Series& series, Translator translate)
{
    const ReportOutline outline = outlineOfSeries(series, reportedRows);
    return htmlPage(translate(outline.verdict), outlineAsHtml(outline, {}, translate), translate);
}

} // namespace npuscope
