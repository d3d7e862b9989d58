#include "export/summary_text.h"

#include "base/statistics.h"
#include "base/unicode.h"
#include "export/attachment_text.h"
#include "export/diagnosis_writers.h"
#include "export/table_writers.h"
#include "findings/diagnose.h"
#include "present/catalogue.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

std::string partsAsText(const Parts& parts, Vendor vendor)
{
    std::string text;
    for (const Part part : allParts) {
        if (parts[part] > 0)
            text +=
                fmt::format("{}{} {} ({})", text.empty() ? "" : ", ", titleOf(part, vendor),
                            formatDuration(parts[part]), formatShare(shareOf(parts[part], parts.total()), 0));
    }
    return text;
}

std::string talliesAsText(const std::string& firstKey,
                          const std::vector<std::pair<std::string, Tally>>& tallies, Nanos whole)
{
    using Entry = std::pair<std::string, Tally>;
    return '\n' + tableAsText(
                      tabulate<Entry>(
                          tallies,
                          {
                              {firstKey, Quantity::Text, [](const Entry& entry) { return entry.first; }},
                              {"count", Quantity::Count, [](const Entry& entry) { return entry.second.count; }},
                              {"time_ns", Quantity::Time, [](const Entry& entry) { return entry.second.time; }},
                              {"share", Quantity::Share,
                               [&](const Entry& entry) { return shareOf(entry.second.time, whole); }},
                          }),
                      "  ");
}

std::string deviceAsText(const DeviceFigures& figures)
{
    const Device& device = *figures.device.device;
    std::string text = fmt::format("\n{}, {}\n", printable(productName(device)), placeName(device));
    if (figures.steps.typical)
        text += summaryLine("cli.typical", fmt::format("{} ({})", formatDuration(*figures.steps.typical),
                                                       describeSteps(figures.steps, device.steps.size())));
    else
        text += summaryLine("cli.steps", translate("cli.no-steps"));
    if (figures.typicalParts && figures.typicalParts->total() > 0)
        text += summaryLine(figures.perStep ? "cli.step-goes" : "cli.time-goes",
                            partsAsText(*figures.typicalParts, device.vendor));
    text += summaryLine("cli.ops", translate("cli.ops-value", formatCount(figures.total.count),
                                             formatDuration(figures.total.time)));
    if (figures.span)
        text += summaryLine("cli.busy", translate("cli.busy-value", formatDuration(figures.busy),
                                                  formatDuration(figures.span->length())));
    if (figures.peaks)
        text += summaryLine("cli.peaks", describePeaks(*figures.peaks));
    if (const auto peak = device.memory.peakBytes)
        text += summaryLine("cli.memory", device.memory.peakIsImpossible()
                                              ? translate("memory.impossible", formatBytes(*peak),
                                                          formatBytes(*device.memory.capacityBytes))
                                          : device.memory.peakIsOfProcess()
                                              ? translate("cli.memory-of-process", formatBytes(*peak))
                                              : formatBytes(*peak));
    if (figures.total.count == 0)
        return text;

    std::vector<std::pair<std::string, Tally>> units;
    for (const Unit unit : allUnits) {
        if (figures.units[indexOf(unit)].count > 0)
            units.emplace_back(titleOf(unit), figures.units[indexOf(unit)]);
    }
    std::ranges::stable_sort(units, std::greater(), [](const auto& entry) { return entry.second.time; });
    std::vector<std::pair<std::string, Tally>> types;
    for (const auto& [type, tally] :
         std::span(figures.types).first(std::min<std::size_t>(5, figures.types.size())))
        types.emplace_back(type, tally);
    return text + talliesAsText("unit", units, figures.total.time) +
           talliesAsText("top-types", types, figures.total.time);
}

} // namespace

std::string summaryAsText(const Run& run, std::span<const FiguresPtr> devices)
{
    std::string text = printable(run.name + ": " + describeSource(run));
    if (run.synthetic())
        text += " · " + translate("cli.synthetic");
    if (!run.complete())
        text += " · " + translate("cli.incomplete");
    text += '\n';
    for (const FiguresPtr& figures : devices)
        text += deviceAsText(*figures);
    text += attachmentsAsText(run);
    text += findingTitlesAsText(diagnose(run, devices, analyseMainLog(run)));
    const std::vector<Message> notes = run.notes();
    text += notes.empty() ? "" : "\n";
    for (const Message& note : notes)
        text += printable(translate("cli.note", translate(note))) + '\n';
    return text;
}

} // namespace npuscope
