#include "cli/input.h"

#include "base/unicode.h"
#include "export/output_file.h"
#include "logs/log_figures.h"
#include "present/catalogue.h"
#include "present/quantities.h"
#include "present/wording.h"

#include <fmt/format.h>

#include <future>
#include <set>

namespace npuscope {
namespace {

Run readShowingProgress(const RunSource& source, const RunOptions& options, Progress& progress,
                        const Console& console, OtherRanks others)
{
    if (!console.showProgress)
        return readRun(source, progress, options, others);
    std::future<Run> run =
        std::async(std::launch::async, [&] { return readRun(source, progress, options, others); });
    std::size_t shown = 0;
    while (run.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
        const std::string line =
            translate("cli.reading", elided(printable(source.name), 40), formatShare(progress.fraction(), 0));
        shown = std::max(shown, displayWidth(line));
        console.err << '\r' << line << std::string(shown - displayWidth(line), ' ') << std::flush;
    }
    if (shown > 0)
        console.err << '\r' << std::string(shown, ' ') << '\r';
    return run.get();
}

void checkDialect(const Run& run)
{
    const auto log = mainLog(run);
    if (!log || run.options.dialect.empty())
        return;
    const std::vector<std::string> dialects = dialectsOf(*log, run.options);
    if (std::ranges::find(dialects, run.options.dialect) == dialects.end())
        throw UsageError(printable(translate("usage.no-dialect", log->path, run.options.dialect,
                                             dialects.empty() ? translate("usage.none")
                                                              : fmt::format("{}", fmt::join(dialects, ", ")))));
}

} // namespace

Input readInput(const InputOptions& input, const std::string& output, const Console& console, OtherRanks others)
{
    Progress progress;
    std::vector<RunSource> runs = findRuns(input.path, progress, input.options);
    if (runs.size() > 1) {
        std::string text = printable(translate("usage.several-runs", input.path, runs.size()));
        for (const RunSource& run : runs)
            text += "\n  " + printable(run.path.string());
        throw UsageError(text);
    }
    RunSource& source = runs.front();
    if (!output.empty())
        refuseIfInput(output, source);
    if (input.rank &&
        std::ranges::find(source.captures, input.rank, &CaptureSource::rank) != source.captures.end())
        std::erase_if(source.captures,
                      [&](const CaptureSource& capture) { return capture.rank != input.rank; });

    source.chosen.assign(input.with.begin(), input.with.end());
    // A device, or a rank that shows only on reading, can be in any capture.
    Run run = readShowingProgress(source, input.options, progress, console,
                                  input.device || input.rank ? OtherRanks::Whole : others);
    if (!output.empty())
        refuseIfInput(output, run.attachments);
    checkDialect(run);
    for (const Problem& problem : run.problems())
        console.err << "npuscope: " << printable(describe(problem)) << '\n';
    return {std::move(run), std::move(source)};
}

std::vector<DeviceRef> chooseDevices(const Run& run, const InputOptions& input)
{
    std::vector<DeviceRef> devices = run.devices();
    const auto narrow = [&](std::optional<int> wanted, std::string_view errorId, auto numberOf) {
        if (!wanted)
            return;
        std::set<int> present;
        for (const DeviceRef& device : devices)
            present.insert(numberOf(device));
        if (!present.contains(*wanted))
            throw UsageError(printable(translate(
                errorId, input.path, *wanted,
                present.empty() ? translate("usage.none") : fmt::format("{}", fmt::join(present, ", ")))));
        std::erase_if(devices, [&](const DeviceRef& device) { return numberOf(device) != *wanted; });
    };
    // A capture that records no rank is a job of one.
    narrow(input.rank, "usage.no-rank", [](const DeviceRef& device) { return device->rank.value_or(0); });
    narrow(input.device, "usage.no-device", [](const DeviceRef& device) { return device->id; });
    return devices;
}

} // namespace npuscope
