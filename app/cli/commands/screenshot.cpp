#include "base/strings.h"
#include "cli/command.h"
#include "io/numbers.h"

namespace npuscope {

namespace {

struct ScreenshotFlags {
    ScreenshotRequest request;
    std::string size = "1440x900";
};

Exit executeScreenshot(const ScreenshotFlags& flags, const WindowCommands& window, const Console& console)
{
    ScreenshotRequest request = flags.request;
    const std::vector<std::string_view> sides = split(flags.size, 'x');
    request.width = parseIndex(sides.front()).value_or(0);
    request.height = parseIndex(sides.back()).value_or(0);
    if (sides.size() != 2 || request.width < 640 || request.height < 480 ||
        std::max(request.width, request.height) > 8192)
        throw UsageError(Message("usage.size", flags.size));
    if (request.view.empty())
        request.view = request.paths.size() >= 2 ? "compare" : "overview";
    if (request.view == "compare" && request.paths.size() < 2)
        throw UsageError(Message("usage.compare-needs-two"));
    if (!window.screenshot)
        throw UsageError(Message("error.no-window"));
    window.screenshot(request, console);
    return Exit::Done;
}

CommandAction declareScreenshot(CLI::App& parser, const WindowCommands& window)
{
    const auto flags = std::make_shared<ScreenshotFlags>();
    if (window.tryToHandOver)
        parser.preparse_callback([window](std::size_t) { window.tryToHandOver(); });
    parser.add_option("paths", flags->request.paths, "help.screenshot-paths")->required()->expected(1, 16);
    CLI::Option* view = parser.add_option("--view", flags->request.view, "help.view");
    if (!window.pages.empty())
        view->check(CLI::IsMember(window.pages));
    parser.add_option("-o,--output", flags->request.output, "help.output-file")->required();
    parser.add_option("--size", flags->size, "help.size")->capture_default_str();
    parser.add_flag("--dark", flags->request.dark, "help.dark");
    return [flags, window](const Console& console) { return executeScreenshot(*flags, window, console); };
}

} // namespace

extern const Command screenshotCommand{"screenshot", "GPU_TRACE JOB_DIR --view compare -o compare.png",
                                       declareScreenshot};

} // namespace npuscope
