#include "export/summary_text.h"

#include "base/statistics.h"
#include "base/unicode.h"
#include "export/attachment_text.h"
#include "export/diagnosis_writers.h"
#include "export/table_writers.h"
#include "present/budget_text.h"
#include "present/cluster_tables.h"
#include "present/efficiency_text.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

std::string budgetAsText(const RankSummary& rank, const Diagnosis& diagnosis, Translator translate)
{
    const std::vector<BudgetRow> rows = budgetRows(*rank.budget, rank.device.vendor, diagnosis);
    Table table = budgetTable(rows);
    // Their sentences follow further down.
    for (std::size_t index = 0; index < rows.size(); ++index) {
        std::vector<Message> rules;
        for (const Finding* finding : rows[index].findings)
            rules.emplace_back("rule." + finding->id);
        table.rows[index].back() = cellOf(joined(" · ", rules));
    }
    table.columns.front().title = budgetTitle(*rank.budget);
    return tableAsText(withoutBlankColumns(table), translate, "  ");
}

std::string talliesAsText(const std::string& firstKey, std::span<const TypeTally> tallies,
                          const RankSummary& rank, bool withComputeShare, Translator translate)
{
    std::vector<ColumnOf<TypeTally>> columns{
        {firstKey, Quantity::Text, &TypeTally::type},
        {"count", Quantity::Count, [](const TypeTally& entry) { return entry.tally.count; }},
        {"time_ns", Quantity::Time, [](const TypeTally& entry) { return entry.tally.time; }},
        {"share", Quantity::Share,
         [&](const TypeTally& entry) { return shareOf(entry.tally.time, rank.total.time); }},
    };
    if (withComputeShare)
        columns.emplace_back("compute_share", Quantity::Share, [&](const TypeTally& entry) {
            return entry.isCollective
                       ? Cell()
                       : Cell(shareOf(entry.tally.time, rank.total.time - rank.collectiveOps.time));
        });
    return '\n' + tableAsText(tabulate<TypeTally>(tallies, columns), translate, "  ");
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
    if (!rank.has(Capability::ComputeOps) || rank.has(Capability::StepTable)) {
        std::vector<Message> pieces;
        for (const StepPiece& piece : piecesOfSplit(rank.split.value_or(StepSplit()), device.vendor))
            pieces.push_back(joined(" ", {piece.title, asDuration(piece.time)}));
        if (!pieces.empty())
            facts.emplace_back("cli.continued", joined(" · ", pieces));
    }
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

std::string deviceAsText(const RankSummary& rank, const Diagnosis& diagnosis, Translator translate)
{
    const DeviceFacts& device = rank.device;
    std::string text =
        fmt::format("\n{}, {}\n", printable(translate(productName(device))), translate(placeOf(device)));
    if (rank.budget) {
        text += "  " + translate(budgetHeadline(rank, device.vendor)) + "\n\n";
        text += budgetAsText(rank, diagnosis, translate) + '\n';
    }
    text += factsAsText(factsOfDevice(rank), translate);
    if (!rank.has(Capability::ComputeOps) || rank.total.count == 0)
        return text;

    std::vector<TypeTally> units;
    for (const Unit unit : allUnits) {
        if (rank.units[indexOf(unit)].count > 0)
            units.push_back({translate(titleOf(unit)), rank.units[indexOf(unit)]});
    }
    std::ranges::stable_sort(units, std::greater(), [](const TypeTally& entry) { return entry.tally.time; });
    const std::span types = std::span(rank.types).first(std::min<std::size_t>(5, rank.types.size()));
    return text + talliesAsText("unit", units, rank, false, translate) +
           talliesAsText("top-types", types, rank, rank.collectiveOps.count > 0, translate);
}

} // namespace

std::string summaryAsText(const Run& run, std::span<const RankPtr> ranks, const Diagnosis& diagnosis,
                          Translator translate)
{
    std::string text = printable(run.name + ": " + translate(describeSource(run)));
    if (run.synthetic())
        text += " · " + translate("cli.synthetic");
    if (!run.complete())
        text += " · " + translate("cli.incomplete");
    text += '\n';
    for (const RankPtr& rank : ranks)
        text += deviceAsText(*rank, diagnosis, translate);
    text += attachmentsAsText(run, translate);
    text += findingTitlesAsText(diagnosis, translate);
    const std::vector<Message> notes = run.notes();
    text += notes.empty() ? "" : "\n";
    for (const Message& note : notes)
        text += printable(translate("cli.note", note)) + '\n';
    return text;
}

} // namespace npuscope
