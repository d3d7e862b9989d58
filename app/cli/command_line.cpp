#include "cli/command_line.h"

#include "base/parallel.h"
#include "base/thread_pool.h"
#include "cli/command.h"
#include "discovery/find_runs.h"
#include "logs/pattern_error.h"
#include "platform/system.h"
#include "present/wording.h"
#include "questions/lacks.h"
#include "remote/remote_path.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// The descriptions of a command, its flags and its subcommands are ids of the catalogue until help is asked
/// for. This puts them into words.
void wordHelp(CLI::App& command, Translator translate)
{
    command.description(translate(command.get_description()));
    command.footer(command.get_parent() ? translate("help.example") + command.get_footer()
                                        : translate("help.exit-status"));
    command.group(translate("help.subcommands"));
    for (const auto& [label, id] : {std::pair("Usage", "help.usage"),
                                    {"OPTIONS", "help.options-label"},
                                    {"SUBCOMMAND", "help.subcommand-label"},
                                    {"Positionals", "help.positionals"},
                                    {"REQUIRED", "help.required"},
                                    {"Excludes", "help.excludes"}})
        command.get_formatter()->label(label, translate(id));
    for (CLI::Option* option : command.get_options())
        option->description(translate(option->get_description()))->group(translate("help.options"));
    for (CLI::App* inner : command.get_subcommands([](CLI::App*) { return true; }))
        wordHelp(*inner, translate);
}

class CommandLine {
public:
    CommandLine(Console& console, const WindowCommands& window) : m_console(console), m_window(window)
    {
        // On Windows it would take a path that starts with a slash for an option.
        m_app.allow_windows_style_options(false);
        m_app.set_help_flag("-h,--help", "help.help");
        m_app.set_version_flag("--version", "npuscope " NPUSCOPE_VERSION, "help.version");
        m_app.add_option("paths", m_windowPaths, "help.window-paths");
        m_app.require_subcommand(0, 1);
        addCommonFlags(&m_app);
        for (const Command* command : allCommands()) {
            CLI::App* parser = m_app.add_subcommand(command->name, std::string("help.") + command->name);
            parser->footer(fmt::format("npuscope {} {}", command->name, command->example));
            addCommonFlags(parser);
            m_actions[parser] = command->declare(*parser, window);
        }
    }

    Exit run(std::vector<std::string> arguments)
    {
        try {
            std::ranges::reverse(arguments);
            m_app.parse(arguments);
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() != 0)
                throw UsageError(asText(error.what()), {Message("usage.help")});
            wordHelp(m_app, m_console.translate);
            m_app.exit(error, m_console.out, m_console.err);
            return Exit::Done;
        }
        if (m_app.get_subcommands().empty())
            return showWindow();
        if (!m_windowPaths.empty())
            throw UsageError(Message("usage.unexpected", m_windowPaths.front()));
        // Another core parses the catalogue while this one looks for the input.
        SharedWork loading(1, [language = m_console.translate.language] { loadCatalogue(language); });
        const Exit status = m_actions.at(m_app.get_subcommands().front())(m_console);
        loading.finish();
        return status;
    }

private:
    void addCommonFlags(CLI::App* command)
    {
        const auto set = [this](const std::string& key) {
            m_languageGiven = true;
            m_console.translate.language = key == "zh" ? Language::Chinese : Language::English;
        };
        command->add_option_function<std::string>("--lang", set, "help.lang")
            ->check(CLI::IsMember({"en", "zh"}));
        command->add_option_function<unsigned>("--threads", setThreadCount, "help.threads")
            ->check(CLI::Range(1, 1024));
    }

    Exit showWindow()
    {
        if (m_window.show && (hasDisplay() || std::getenv("QT_QPA_PLATFORM")))
            return m_window.show(m_windowPaths, m_console.translate.language, m_languageGiven);
        // A path that holds no profile is the more useful thing to say.
        for (const std::string& path : m_windowPaths) {
            Progress progress;
            if (path != "-" && !remotePathIn(path))
                findRuns(path, progress);
        }
        throw UsageError(Message(m_window.show ? "error.no-display" : "error.no-window"));
    }

    Console& m_console;
    const WindowCommands& m_window;
    CLI::App m_app{"help.program", "npuscope"};
    std::map<const CLI::App*, CommandAction> m_actions;
    bool m_languageGiven = false;

    std::vector<std::string> m_windowPaths;
};

} // namespace

Exit runCommandLine(std::vector<std::string> arguments, Console console, const WindowCommands& window)
{
    const auto fail = [&](Exit status, const std::exception& error) {
        console.err << "npuscope: " << describeError(error, console.translate) << '\n';
        return status;
    };
    console.translate = {localeIsChinese() ? Language::Chinese : Language::English};
    try {
        return CommandLine(console, window).run(std::move(arguments));
    } catch (const UsageError& error) {
        return fail(Exit::Usage, error);
    } catch (const LackError& error) {
        return fail(error.lacksOps ? Exit::Unreadable : Exit::Usage, error);
    } catch (const PatternError& error) {
        return fail(Exit::Usage, error);
    } catch (const std::exception& error) {
        return fail(Exit::Unreadable, error);
    }
}

} // namespace npuscope
