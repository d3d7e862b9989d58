#include "cli/compare_command.h"

#include "base/unicode.h"
#include "cli/commands.h"
#include "compare/log_side.h"
#include "export/report.h"
#include "io/numbers.h"
#include "present/catalogue.h"
#include "present/comparison_text.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

std::vector<DeviceRef> comparableDevices(const Run& run, const InputOptions& input)
{
    if (std::vector<DeviceRef> devices = chooseDevices(run, input); !devices.empty())
        return devices;
    if (const FiguresPtr log = figuresOfLog(run))
        return {log->device};
    throw InputError("error.nothing-to-compare", input.path);
}

CompareWindow chooseWindow(const Run& run, const DeviceRef& device, const CompareSideOptions& side)
{
    const FiguresPtr figures =
        run.devices().empty() ? figuresOfLog(run) : std::make_shared<const DeviceFigures>(device);
    const std::string_view spec = side.window;
    const std::string_view value = spec.substr(spec.find(':') + 1);
    if (const auto number = spec.starts_with("step:") ? parseInteger(value) : std::nullopt)
        return stepWindow(figures, coveredStep(*device.device, *number, side.input.path));
    if (spec.starts_with("range:") && !value.empty()) {
        if (auto window = namedWindow(figures, value))
            return *window;
        throw UsageError(printable(translate("usage.no-range", side.input.path, value)));
    }
    if (!spec.empty() && spec != "typical" && spec != "all")
        throw UsageError(printable(translate("usage.window", spec)));
    if (spec == "typical" && !figures->steps.typical)
        throw UsageError(printable(translate("usage.no-steps", side.input.path)));
    if (auto window = spec == "all" ? wholeWindow(figures) : defaultWindow(figures))
        return *window;
    throw InputError("error.nothing-to-compare", side.input.path);
}

ManualPairs parsePairs(const std::vector<std::string>& specs)
{
    ManualPairs pairs;
    for (const std::string& spec : specs) {
        const std::size_t equals = spec.find('=');
        if (equals == std::string::npos)
            throw UsageError(printable(translate("usage.pair", spec)));
        pairs[spec.substr(equals + 1)] = spec.substr(0, equals);
    }
    return pairs;
}

ComparisonReport compareRuns(const Run& base, const Run& other, const CompareOptions& options)
{
    const std::vector<DeviceRef> baseDevices = comparableDevices(base, options.base.input);
    const std::vector<DeviceRef> otherDevices = comparableDevices(other, options.other.input);
    const auto [baseIndex, otherIndex] = defaultDevices(baseDevices, otherDevices);
    const DeviceRef& baseDevice = baseDevices[baseIndex];
    const DeviceRef& otherDevice = otherDevices[otherIndex];

    const auto [baseName, otherName] = sideNames(base, *baseDevice.device, other, *otherDevice.device);
    const CompareWindow baseWindow = chooseWindow(base, baseDevice, options.base);
    ComparisonReport report{baseName, otherName,
                            compareWindows(baseWindow, chooseWindow(other, otherDevice, options.other))};
    const auto named =
        std::ranges::find(allMatchings, options.by, [](Matching matching) { return keyOf(matching); });
    report.ops = compareOps(baseWindow, report.comparison.other,
                            named != allMatchings.end() ? *named : defaultMatching(baseDevice, otherDevice),
                            parsePairs(options.pairs));
    return report;
}

} // namespace

void runReport(const CompareOptions& options, const OutputOptions& output, const Console& console)
{
    if (options.other.input.path.empty()) {
        const Run run = readInput(options.base.input, output.file, console, OtherRanks::Outlined).run;
        deliver(runReport(run, analyseDevices(chooseDevices(run, options.base.input))), output, console);
        return;
    }
    const Run base = readInput(options.base.input, output.file, console, OtherRanks::Unread).run;
    const Run other = readInput(options.other.input, output.file, console, OtherRanks::Unread).run;
    deliver(comparisonReport(compareRuns(base, other, options), base, other), output, console);
}

Exit runCompare(const CompareOptions& options, const OutputOptions& output, const Console& console)
{
    const Format format = chooseFormat(output);
    parsePairs(options.pairs);
    const Run base = readInput(options.base.input, output.file, console, OtherRanks::Unread).run;
    const Run other = readInput(options.other.input, output.file, console, OtherRanks::Unread).run;
    const ComparisonReport report = compareRuns(base, other, options);
    switch (format) {
    case Format::Text: deliver(comparisonAsText(report, options.top), output, console); break;
    case Format::Markdown: deliver(comparisonAsMarkdown(report, options.top), output, console); break;
    case Format::Json: deliver(comparisonAsJson(report), output, console); break;
    case Format::Csv:
    case Format::Xlsx:
        deliver(tableFor(comparisonAsTable(report), format, "differences", output), output, console);
        break;
    }
    if (!options.failAbove || !report.comparison.isSlowerBy(*options.failAbove))
        return Exit::Done;
    console.err << "npuscope: "
                << printable(translate("cli.gate-failed", report.otherName, report.baseName,
                                       fmt::format("{}", *options.failAbove)))
                << '\n';
    return Exit::GateFailed;
}

} // namespace npuscope
