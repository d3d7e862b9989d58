#include "cli/command_line.h"

#include "base/strings.h"
#include "base/unicode.h"
#include "cli/commands.h"
#include "cli/compare_command.h"
#include "compare/op_keys.h"
#include "demo/demo.h"
#include "io/numbers.h"
#include "logs/pattern_error.h"
#include "platform/system.h"
#include "present/catalogue.h"
#include "present/wording.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace npuscope {
namespace {

template <class Values>
CLI::Validator oneOfKeys(const Values& values)
{
    std::vector<std::string> keys;
    keys.reserve(values.size());
    for (const auto value : values)
        keys.emplace_back(keyOf(value));
    return CLI::IsMember(keys);
}

constexpr const char* tableFormats = "text, json, csv, md or xlsx";
const CLI::Validator notNegative = CLI::Range(0, std::numeric_limits<int>::max()).description("");

std::int64_t parseCountFlag(const std::string& flag, const std::string& text)
{
    const std::int64_t count = parseInteger(text).value_or(0);
    if (count < 1 || count > 1'000'000'000)
        throw CLI::ValidationError(flag, translate("usage.needs-count"));
    return count;
}

Nanos parseMillisFlag(const std::string& flag, const std::string& text)
{
    const Nanos time = parseScaled(text, 6).value_or(0);
    if (time < 1)
        throw CLI::ValidationError(flag, translate("usage.needs-millis"));
    return time;
}

Nanos parseUnitFlag(const std::string& flag, const std::string& text)
{
    if (text != "s" && text != "ms")
        throw CLI::ValidationError(flag, translate("usage.needs-unit"));
    return text == "s" ? 1'000'000'000 : 1'000'000;
}

std::string parseTextFlag(const std::string& flag, const std::string& text)
{
    if (text.empty())
        throw CLI::ValidationError(flag, translate("usage.needs-text"));
    return text;
}

class CommandLine {
public:
    CommandLine(const Console& console, const WindowCommands& window) : m_console(console), m_window(window)
    {
        m_app.set_version_flag("--version", "npuscope " NPUSCOPE_VERSION);
        m_app.add_option("paths", m_windowPaths,
                         "Profiles to open in the window; of several, the first two are compared");
        m_app.require_subcommand(0, 1);
        m_app.footer(
            "Exit status: 0 done, 1 a gate failed, 2 wrong usage, 3 input unreadable or output unwritable.");
        addReports();
        addCompare();
        addExports();
        addLanguage(&m_app);
        addScreenshot();
        CLI::App* demo = addCommand(
            "demo", "Write four synthetic runs: slow, slow-mixed, fixed and gpu", "-o /tmp/demo", [this] {
                writeDemo(m_output.file);
                m_console.out << printable(translate("cli.demo-written", m_output.file)) << '\n';
            });
        demo->add_option("-o,--output", m_output.file, "The folder to write them to")->required();
    }

    Exit run(std::vector<std::string> arguments)
    {
        try {
            std::ranges::reverse(arguments);
            m_app.parse(arguments);
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() != 0)
                throw UsageError(printable(error.what()) + '\n' + translate("usage.help"));
            m_app.exit(error, m_console.out, m_console.err);
            return Exit::Done;
        }
        if (m_app.get_subcommands().empty())
            return showWindow();
        if (!m_windowPaths.empty())
            throw UsageError(printable(translate("usage.unexpected", m_windowPaths.front())));
        m_actions.at(m_app.get_subcommands().front())();
        return m_exit;
    }

private:
    CLI::App* addCommand(const std::string& name, const std::string& description, const std::string& example,
                         std::function<void()> action)
    {
        CLI::App* command = m_app.add_subcommand(name, description);
        command->footer("Example: npuscope " + name + " " + example);
        m_actions[command] = std::move(action);
        addLanguage(command);
        return command;
    }

    void addLanguage(CLI::App* command)
    {
        const auto set = [this](const std::string& key) {
            m_languageGiven = true;
            setLanguage(key == "zh" ? Language::Chinese : Language::English);
        };
        command->add_option_function<std::string>("--lang", set, "English or Chinese; by default the locale's")
            ->check(CLI::IsMember({"en", "zh"}));
    }

    void addOutput(CLI::App* command, const std::string& formats)
    {
        command->add_option("--format", m_output.format,
                            formats + "; by default what the extension of -o says, else text");
        command->add_option("-o,--output", m_output.file, "Write to this file");
    }

    static void addWith(CLI::App* command, const std::string& name, InputOptions& input)
    {
        command->add_option(name, input.with, "Attach a log, monitor or side file; may be repeated")
            ->type_name("FILE")
            ->allow_extra_args(false);
    }

    static void addLogOptions(CLI::App* command, const std::vector<RunOptions*>& runs)
    {
        const auto add = [&](const std::string& name, const std::string& type, const std::string& description,
                             auto member, auto parse) {
            const auto set = [=](const std::string& text) {
                for (RunOptions* options : runs)
                    options->*member = parse(name, text);
            };
            return command->add_option_function<std::string>(name, set, description)->type_name(type);
        };
        add("--steps-per-line", "N", "Steps that one printed time covers", &RunOptions::stepsPerLine,
            parseCountFlag);
        add("--batch-size", "N", "Samples in one step, for throughput", &RunOptions::batchSize, parseCountFlag);
        add("--target-ms", "X", "The step time to reach; steps exits 1 if it is missed", &RunOptions::target,
            parseMillisFlag);
        add("--time-unit", "s|ms", "Of a time printed without one", &RunOptions::timeUnit, parseUnitFlag);
        add("--step-pattern", "REGEX", "Its first group is a log's step time", &RunOptions::stepPattern,
            parseTextFlag);
        add("--step-range", "NAME", "Take the host ranges of this name, such as NVTX ranges, as the steps",
            &RunOptions::stepRange, parseTextFlag);
        add("--dialect", "NAME", "Which of a log's step times counts; summary lists them", &RunOptions::dialect,
            parseTextFlag);
    }

    CLI::App* addReport(const std::string& name, const std::string& description, const std::string& example,
                        const std::string& formats, std::function<void()> action)
    {
        CLI::App* command = addCommand(name, description, example, std::move(action));
        command->add_option("path", m_input.path, "A profiling folder, trace, op table, log or monitor file")
            ->required();
        command->add_option("--rank", m_input.rank, "Only this rank")->check(notNegative);
        command->add_option("--device", m_input.device, "Only the device with this id")->check(notNegative);
        addWith(command, "--with", m_input);
        addLogOptions(command, {&m_input.options});
        if (!formats.empty())
            addOutput(command, formats);
        return command;
    }

    void addOpChoice(CLI::App* command)
    {
        command->add_option("--by", m_hotspots.by, "What names a group of ops")
            ->check(oneOfKeys(allGroupings))
            ->capture_default_str();
        command->add_option("--filter", m_hotspots.filter, "Only groups whose name holds this text");
        command->add_option("--unit", m_hotspots.unit, "Only ops that ran on this unit")
            ->check(oneOfKeys(allUnits));
        command->add_option("--step", m_hotspots.step, "Only ops that start in the step with this number");
        command->add_option("--top", m_hotspots.top, "Only this many rows")->check(notNegative);
    }

    void addExports()
    {
        addReport("convert", "Write the whole run as .npuscope, Chrome .json or .sqlite",
                  "JOB_DIR -o run.npuscope", "", [this] { runConvert(m_input, m_output, m_console); })
            ->add_option("-o,--output", m_output.file, "The file to write; its extension gives the form")
            ->required();
        CLI::App* report =
            addCommand("report", "Write one self-contained HTML page of a run, or of a comparison",
                       "GPU_TRACE JOB_DIR -o report.html", [this] {
                           // What is attached to a comparison is about the run in question: the new one.
                           if (!m_compare.other.input.path.empty())
                               std::swap(m_compare.base.input.with, m_compare.other.input.with);
                           m_compare.other.input.rank = m_compare.base.input.rank;
                           runReport(m_compare, m_output, m_console);
                       });
        report->add_option("path", m_compare.base.input.path, "The run, or the base of the comparison")
            ->required();
        report->add_option("new", m_compare.other.input.path, "The new run");
        report->add_option("--rank", m_compare.base.input.rank, "Only this rank")->check(notNegative);
        addWith(report, "--with", m_compare.base.input);
        addLogOptions(report, {&m_compare.base.input.options, &m_compare.other.input.options});
        report->add_option("-o,--output", m_output.file, "The file to write")->required();
    }

    void addReports()
    {
        addReport("summary", "Step time, where it goes, and the largest op types of each device",
                  "JOB_DIR --format json", "text or json",
                  [this] { runSummary(m_input, m_output, m_console); });
        addReport("diagnose", "What is wrong, its evidence and what to try, costliest first",
                  "JOB_DIR --with train.log", tableFormats,
                  [this] { runDiagnose(m_input, m_output, m_console); });
        addOpChoice(addReport("hotspots", "The ops of a device by summed time, largest first",
                              "JOB_DIR --unit ai_cpu -o ai_cpu.xlsx", tableFormats,
                              [this] { runHotspots(m_input, m_hotspots, m_output, m_console); }));
        addOpChoice(addReport("calls", "Each op of a device, longest first", "JOB_DIR --filter TopK --top 20",
                              tableFormats, [this] { runCalls(m_input, m_hotspots, m_output, m_console); }));
        addReport("steps", "Each step of a device and where its time goes", "JOB_DIR --rank 1", tableFormats,
                  [this] { m_exit = runSteps(m_input, m_output, m_console); });
    }

    void addCompare()
    {
        CLI::App* command =
            addCommand("compare", "How much slower or faster NEW is than BASE, and what makes the difference",
                       "GPU_TRACE JOB_DIR --fail-above 5",
                       [this] { m_exit = runCompare(m_compare, m_output, m_console); });
        for (const auto& [name, side] : {std::pair<std::string, CompareSideOptions*>("base", &m_compare.base),
                                         {"new", &m_compare.other}}) {
            command->add_option(name, side->input.path, "The " + name + " run")->required();
            command
                ->add_option("--" + name + "-rank", side->input.rank,
                             "Its rank; by default the lowest that both have")
                ->check(notNegative);
            command->add_option("--" + name + "-device", side->input.device, "Its device id")
                ->check(notNegative);
            command->add_option("--" + name + "-window", side->window,
                                "typical, step:N, range:NAME or all; by default typical, or all without steps");
            addWith(command, "--" + name + "-with", side->input);
        }
        addLogOptions(command, {&m_compare.base.input.options, &m_compare.other.input.options});
        command
            ->add_option_function<int>(
                "--rank",
                [this](int rank) {
                    for (InputOptions* input : {&m_compare.base.input, &m_compare.other.input})
                        input->rank = input->rank.value_or(rank);
                },
                "This rank of both runs")
            ->check(notNegative);
        command
            ->add_option("--by", m_compare.by, "What pairs the ops; by default the best that both runs allow")
            ->check(oneOfKeys(allMatchings));
        command->add_option("--pair", m_compare.pairs, "BASE_NAME=NEW_NAME: count these two rows as one")
            ->allow_extra_args(false);
        command->add_option("--top", m_compare.top, "Op rows in text and md")
            ->check(notNegative)
            ->capture_default_str();
        command
            ->add_option("--fail-above", m_compare.failAbove,
                         "Exit 1 if NEW is more than this many percent slower, beyond the noise")
            ->check(CLI::Validator(
                [](const std::string& text) {
                    return parseReal(text) >= 0 ? "" : "needs a number of percent, such as 5";
                },
                ""));
        addOutput(command, tableFormats);
    }

    void addScreenshot()
    {
        CLI::App* command =
            addCommand("screenshot", "Save a page of the window as PNG; needs no display",
                       "GPU_TRACE JOB_DIR --view compare -o compare.png", [this] { screenshot(); });
        command->add_option("paths", m_screenshot.paths, "A profile, or the base and the new one")
            ->required()
            ->expected(1, 2);
        command
            ->add_option("--view", m_screenshot.view, "The page; by default overview, or compare for two paths")
            ->check(CLI::IsMember({"overview", "timeline", "operators", "placement", "utilization", "steps",
                                   "memory", "ranks", "compare"}));
        command->add_option("-o,--output", m_screenshot.output, "The file to write")->required();
        command->add_option("--size", m_size, "WIDTHxHEIGHT in pixels")->capture_default_str();
        command->add_flag("--dark", m_screenshot.dark, "Use the dark theme");
    }

    void screenshot()
    {
        const std::vector<std::string_view> sides = split(m_size, 'x');
        m_screenshot.width = parseIndex(sides.front()).value_or(0);
        m_screenshot.height = parseIndex(sides.back()).value_or(0);
        if (sides.size() != 2 || m_screenshot.width < 640 || m_screenshot.height < 480 ||
            std::max(m_screenshot.width, m_screenshot.height) > 8192)
            throw UsageError(printable(translate("usage.size", m_size)));
        if (m_screenshot.view.empty())
            m_screenshot.view = m_screenshot.paths.size() == 2 ? "compare" : "overview";
        if (m_screenshot.view == "compare" && m_screenshot.paths.size() < 2)
            throw UsageError(translate("usage.compare-needs-two"));
        if (!m_window.screenshot)
            throw UsageError(translate("error.no-window"));
        m_window.screenshot(m_screenshot, m_console);
    }

    Exit showWindow()
    {
        if (m_window.show && (hasDisplay() || std::getenv("QT_QPA_PLATFORM")))
            return m_window.show(m_windowPaths, m_languageGiven);
        // A path that holds no profile is the more useful thing to say.
        for (const std::string& path : m_windowPaths) {
            Progress progress;
            findRuns(path, progress);
        }
        throw UsageError(translate(m_window.show ? "error.no-display" : "error.no-window"));
    }

    const Console& m_console;
    const WindowCommands& m_window;
    CLI::App m_app{"Why is my model slow on this Ascend NPU? A viewer for Ascend and GPU profiles.",
                   "npuscope"};
    std::map<const CLI::App*, std::function<void()>> m_actions;
    Exit m_exit = Exit::Done;
    bool m_languageGiven = false;

    std::vector<std::string> m_windowPaths;
    InputOptions m_input;
    OutputOptions m_output;
    HotspotOptions m_hotspots;
    CompareOptions m_compare;
    ScreenshotRequest m_screenshot;
    std::string m_size = "1440x900";
};

} // namespace

Exit runCommandLine(std::vector<std::string> arguments, const Console& console, const WindowCommands& window)
{
    const auto fail = [&](Exit status, const std::string& text) {
        console.err << "npuscope: " << text << '\n';
        return status;
    };
    setLanguage(localeIsChinese() ? Language::Chinese : Language::English);
    try {
        return CommandLine(console, window).run(std::move(arguments));
    } catch (const UsageError& error) {
        return fail(Exit::Usage, error.what());
    } catch (const PatternError& error) {
        return fail(Exit::Usage, describeError(error));
    } catch (const std::exception& error) {
        return fail(Exit::Unreadable, describeError(error));
    }
}

} // namespace npuscope
