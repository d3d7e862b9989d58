#include "questions/summary_question.h"

#include "logs/monitor_figures.h"
#include "memory/peak_advice.h"
#include "present/efficiency_text.h"
#include "present/plan_text.h"
#include "present/quantities.h"
#include "present/step_remarks.h"
#include "present/wording.h"
#include "questions/step_question.h"

#include <algorithm>
#include <cassert>

namespace npuscope {
namespace {

std::optional<BudgetSummary> summariseSplit(const RankSummary& summary, const Diagnosis& diagnosis,
                                            std::optional<std::size_t> rank)
{
    std::vector<BudgetRow> rows = budgetRows(summary.split.value_or(StepSplit()), summary.device.vendor);
    if (rows.empty())
        return std::nullopt;
    if (rank)
        addFindings(rows, diagnosis, *rank);
    const Nanos total = summary.split->total();
    return BudgetSummary{splitHeadline(rows, total, summary.steps), Message("budget.title", asDuration(total)),
                         rows};
}

std::optional<BudgetSummary> summariseBudget(const DeviceTotals& totals, const DeviceFacts& device,
                                             const Diagnosis& diagnosis, std::optional<std::size_t> rank)
{
    if (!totals.budget)
        return std::nullopt;
    BudgetSummary summary{budgetHeadline(totals, device.vendor),
                          Message("budget.title", asDuration(totals.budget->total())),
                          budgetRows(*totals.budget, device.vendor)};
    if (rank)
        addFindings(summary.rows, diagnosis, *rank);
    if (totals.efficiency)
        summary.efficiency = joined(" ", {Message("finding.sentence", describeStepEfficiency(totals)),
                                          joined(" ", describePeak(totals, device))});
    return summary;
}

Message describePeakMemory(const RankSummary& rank)
{
    const Message peak = asBytes(*rank.peakBytes);
    if (rank.peakIsImpossible)
        return Message("memory.impossible", peak, asBytes(*rank.capacityBytes));
    return rank.peakIsOfProcess ? Message("cli.memory-of-process", peak) : peak;
}

std::vector<Fact> factsOfDevice(const RankSummary& rank)
{
    const DeviceFacts& device = rank.device;
    std::vector<Fact> facts;
    if (rank.steps.typical)
        facts.emplace_back("cli.typical", Message("text.with-aside", asDuration(*rank.steps.typical),
                                                  describeSteps(rank.steps)));
    else
        facts.emplace_back("cli.steps", Message("cli.no-steps"));
    for (const KindFigures& kind : figuresByKind(device.steps))
        facts.emplace_back("cli.steps-" + std::string(keyOf(kind.times.kind)), describeKind(kind));
    if (!rank.has(Capability::ComputeOps))
        return facts;

    if (rank.efficiency) {
        facts.emplace_back("cli.arithmetic", describeStepEfficiency(rank));
        for (const Message& sentence : describePeak(rank, device))
            facts.emplace_back("cli.continued", sentence);
    }
    facts.emplace_back(
        "cli.ops", Message("cli.ops-value", formatCount(rank.total.count), formatDuration(rank.total.time)));
    if (rank.span)
        facts.emplace_back("cli.busy",
                           Message("cli.busy-value", asDuration(rank.busy), asDuration(rank.span->length())));
    if (rank.peaks)
        facts.emplace_back("cli.peaks", summaryOf(*rank.peaks));
    if (rank.peakBytes)
        facts.emplace_back("cli.memory", describePeakMemory(rank));
    return facts;
}

Table unitTable(const RankSummary& rank)
{
    const auto timeOf = [&](Unit unit) { return rank.units[indexOf(unit)].time; };
    const auto countOf = [&](Unit unit) { return rank.units[indexOf(unit)].count; };
    std::vector<Unit> units;
    std::ranges::copy_if(allUnits, std::back_inserter(units), [&](Unit unit) { return countOf(unit) > 0; });
    std::ranges::stable_sort(units, std::greater(), timeOf);
    return tabulate<Unit>(
        units, {{"unit", Quantity::Unit, std::identity()},
                {"count", Quantity::Count, countOf},
                {"time_ns", Quantity::Time, timeOf},
                {"share", Quantity::Share, [&](Unit unit) { return shareOf(timeOf(unit), rank.total.time); }}});
}

Table topTypeTable(const RankSummary& rank)
{
    std::vector<ColumnOf<TypeTally>> columns{
        {"top-types", Quantity::Text, &TypeTally::type},
        {"count", Quantity::Count, [](const TypeTally& row) { return row.tally.count; }},
        {"time_ns", Quantity::Time, [](const TypeTally& row) { return row.tally.time; }},
        {"share", Quantity::Share,
         [&](const TypeTally& row) { return shareOf(row.tally.time, rank.total.time); }}};
    const Nanos computeTime = rank.total.time - rank.collectiveOps.time;
    if (rank.collectiveOps.count > 0)
        columns.emplace_back("compute_share", Quantity::Share, [&](const TypeTally& row) {
            return row.isCollective ? Cell() : Cell(shareOf(row.tally.time, computeTime));
        });
    return tabulate<TypeTally>(rank.types, columns).firstRows(5);
}

void addKernels(DeviceSummary& summary, const RankSummary& rank)
{
    constexpr std::size_t mostKernels = 3;
    const std::vector<KernelFigures>& kernels = *rank.kernels;
    for (const KernelFigures& kernel : std::span(kernels).first(std::min(mostKernels, kernels.size())))
        summary.kernels.push_back(askKernel(kernel));
    if (kernels.size() > mostKernels)
        summary.remark = countedMessage("kernel-test.more-kernels", std::ssize(kernels) - mostKernels);
    if (kernels.size() > 1)
        summary.tables = {topTypeTable(rank)};
}

DeviceSummary summariseDevice(const Diagnosis& diagnosis, std::size_t index)
{
    const RankSummary& rank = *diagnosis.cluster->ranks[index];
    DeviceSummary summary{joined(", ", {productName(rank.device), placeOf(rank.device)})};
    if (rank.kernels) {
        addKernels(summary, rank);
        return summary;
    }
    summary.budget = rank.budget ? summariseBudget(rank, rank.device, diagnosis, index)
                                 : summariseSplit(rank, diagnosis, index);
    summary.facts = factsOfDevice(rank);
    // The sentence is long, and reads alike on every rank.
    if (index == 0)
        summary.remark = explainStepTable(rank);
    if (rank.has(Capability::ComputeOps) && rank.total.count > 0)
        summary.tables = {unitTable(rank), topTypeTable(rank)};
    return summary;
}

Message describeDevice(const Run& run, const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    std::vector<Message> facts{productName(device)};
    if (device.rank && run.worldSize() > 1)
        facts.emplace_back("summary.rank-of", *device.rank, *run.worldSize());
    else if (run.ranks.size() > 1)
        facts.push_back(placeOf(device));
    if (figures.kernels) {
        facts.emplace_back("format." + run.format());
        return joined(" · ", facts);
    }
    if (const std::optional<TokenRate> rate = tokenRateOf(device.steps, figures.steps))
        facts.push_back(describeTokenRate(*rate));
    if (const Message mfu = describeMfu(figures); !mfu.empty())
        facts.push_back(mfu);
    else if (figures.efficiency)
        facts.push_back(describeStepEfficiency(figures));
    facts.push_back(figures.steps.typical ? describeSteps(figures.steps) : Message("tile.no-steps"));
    return joined(" · ", facts);
}

std::vector<Message> notesOnSubject(const Subject& subject)
{
    const Run& run = *subject.run;
    const FiguresPtr& figures = subject.figures;
    std::vector<Message> notes;
    const auto addAll = [&](const std::vector<Message>& more) {
        notes.insert(notes.end(), more.begin(), more.end());
    };
    if (run.synthetic())
        notes.emplace_back("demo.label");
    if (!run.complete())
        notes.emplace_back("summary.incomplete");
    if (!run.unreadRanks.empty())
        notes.emplace_back("summary.unread-ranks", run.unreadRanks.size());
    if (figures && figures->perStep && figures->steps.coveredCount < figures->steps.count)
        notes.emplace_back("summary.some-steps", figures->steps.coveredCount, figures->steps.count);
    if (run.ranks.empty()) {
        addAll(run.notes());
    } else {
        addAll(subject.capture->notes);
        addAll(run.attachments.notes);
    }
    if (run.log) {
        notes.emplace_back("summary.log-file", run.log->path);
        addAll(run.logFigures->assumptions);
    }
    if (figures && figures->activeSpan)
        notes.push_back(explainStepTable(*figures));
    if (figures && figures->budget && !figures->kernels) {
        if (!describeMfu(*figures).empty())
            notes.emplace_back("finding.sentence", describeStepEfficiency(*figures));
        addAll(describePeak(*figures, *figures->device.device));
        if (const Message why = whyNoEfficiency(*figures); !why.empty())
            notes.push_back(why);
    }
    return notes;
}

std::optional<BudgetSummary> budgetOfSubject(const SummaryAnswer& summary)
{
    const DeviceFigures& figures = *summary.subject.figures;
    const DeviceFacts& device = *figures.device.device;
    if (figures.budget)
        return summariseBudget(figures, device, *summary.diagnosis, summary.rank);
    const std::vector<RankPtr>& ranks = summary.subject.run->ranks;
    const std::optional<std::size_t> index = indexOfDevice(ranks, device);
    return index ? summariseSplit(*ranks[*index], *summary.diagnosis, summary.rank) : std::nullopt;
}

Message headlineOfAttachments(const Run& run)
{
    if (const std::vector<MemorySource> snapshots = sourcesOfSnapshots(run.attachments); !snapshots.empty())
        return describePeakOfSnapshot(snapshots.front());
    if (run.log) {
        const std::optional<ServingSeries> serving = findServingSeries(run.log->samples->printed);
        if (serving && serving->busyMedian)
            return Message("token-rate.of-log", asDecimal(*serving->busyMedian, 1));
    }
    if (const std::optional<double> percent = summariseMonitors(run.attachments).peakUtilizationPercent)
        return Message("monitor.headline", asShare(*percent / 100, 0));
    return {};
}

Message headlineOfSummary(const SummaryAnswer& summary)
{
    const Subject& subject = summary.subject;
    if (summary.kernel)
        return summary.kernel->headline;
    if (summary.budget)
        return summary.budget->headline;
    if (summary.typicalStep)
        return Message("headline.step", asDuration(*summary.typicalStep));
    if (subject.has(Capability::ComputeOps) && subject.figures->total.time > 0) {
        const std::optional<TimeRange>& span = subject.figures->span;
        return describeLength(span ? span->length() : subject.figures->total.time, false, span.has_value());
    }
    if (subject.capture && subject.capture->extent)
        return Message("headline.extent", asDuration(subject.capture->extent->length()));
    const std::vector<Finding>& findings = summary.diagnosis->findings;
    if (const auto urgent = std::ranges::find_if(findings, &Finding::isUrgent); urgent != findings.end())
        return urgent->title;
    return headlineOfAttachments(*subject.run);
}

} // namespace

Message SummaryAnswer::withRankOf(const Finding& finding, const Message& text) const
{
    const bool namesRanks =
        finding.id == "slow-link" || finding.id == "slow-rank" || text.id.starts_with("behind.");
    if (!rank || !finding.isOfRank() || finding.device == *rank || namesRanks)
        return text;
    return Message("overview.on-rank", placeOf(diagnosis->cluster->ranks[finding.device]->device), text);
}

std::vector<const Finding*> SummaryAnswer::findingsOfKernelTest() const
{
    std::vector<const Finding*> findings = rootFindings(*diagnosis);
    std::erase_if(findings, [](const Finding* finding) { return finding->id == "largest-ops"; });
    return findings;
}

Message SummaryAnswer::placeOfPlan() const
{
    if (!diagnosis->cluster || diagnosis->cluster->ranks.size() < 2)
        return {};
    return placeOf(diagnosis->cluster->ranks[diagnosis->plan.rank]->device);
}

Message SummaryAnswer::planTitle() const
{
    const Message title = planHeadline(*diagnosis);
    const Message place = placeOfPlan();
    return place.empty() || diagnosis->plan.entries.empty() ? title : Message("text.with-aside", title, place);
}

std::optional<std::size_t> indexOfDevice(std::span<const RankPtr> ranks, const DeviceFacts& device)
{
    const auto found = std::ranges::find_if(ranks, [&](const RankPtr& each) {
        return each->device.rank == device.rank && each->device.id == device.id;
    });
    return found == ranks.end() ? std::nullopt : std::optional<std::size_t>(found - ranks.begin());
}

SummaryAnswer askSummary(const Subject& subject, Diagnosis diagnosis, SummaryDetail detail)
{
    const Run& run = *subject.run;
    const auto kept = std::make_shared<const Diagnosis>(std::move(diagnosis));
    SummaryAnswer answer{subject, kept, describeSource(run), labelsOfRun(run)};
    if (subject.capture) {
        const StepTimes times = askStepTimes(subject);
        answer.typicalStep = times.typical;
        answer.deviceLine =
            times.typical ? joined(" · ", {answer.source, describeSteps(times)}) : answer.source;
        answer.notes = notesOnSubject(subject);
    }
    if (const FiguresPtr& figures = subject.figures) {
        if (kept->cluster)
            answer.rank = indexOfDevice(kept->cluster->ranks, *figures->device.device);
        if (figures->kernels)
            answer.kernel = askKernel(figures->kernels->front());
        else
            answer.budget = budgetOfSubject(answer);
        answer.tiles = overviewTiles(*figures);
        answer.deviceLine = describeDevice(run, *figures);
        if (!figures->device->memory.peakIsImpossible())
            answer.peakMemory = figures->device->memory.peakBytes;
    }
    answer.headline = headlineOfSummary(answer);
    if (detail == SummaryDetail::AllRanks) {
        assert(kept->cluster);
        for (std::size_t index = 0; index < kept->cluster->ranks.size(); ++index)
            answer.devices.push_back(summariseDevice(*kept, index));
        answer.attachments = describeAttachments(run);
    } else if (run.ranks.empty()) {
        answer.attachments = describeAttachments(run);
        // The advice on a missing step time points at controls that only the Steps page has.
        for (AttachmentFacts& attachment : answer.attachments)
            std::erase_if(attachment.facts, [](const Fact& fact) { return fact.label.id == "cli.steps"; });
    }
    return answer;
}

} // namespace npuscope
