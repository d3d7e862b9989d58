#include "window/launcher.h"

#include "cli/input.h"
#include "export/output_file.h"
#include "io/text_source.h"
#include "pages/page.h"
#include "platform/system.h"
#include "state/job.h"
#include "style/text.h"
#include "style/theme.h"
#include "timeline/label_cache.h"
#include "window/main_window.h"
#include "window/ssh_prompt.h"
#include "window/window_host.h"

#include <QApplication>
#include <QBuffer>
#include <QDir>
#include <QFontDatabase>
#include <QSettings>
#include <clocale>

namespace npuscope {
namespace {

std::unique_ptr<QApplication> startQt()
{
    if (QApplication::instance())
        return nullptr;
    static int count = 1;
    static std::array<char, 9> name{"npuscope"};
    static std::array<char*, 2> arguments{name.data(), nullptr};
    auto application = std::make_unique<QApplication>(count, arguments.data());
    // Qt adopts the user's locale, in which the C library may write a comma for the decimal mark.
    std::setlocale(LC_NUMERIC, "C");
    // The package for Windows brings its fonts.
    for (const QFileInfo& font : QDir(QApplication::applicationDirPath() + "/fonts").entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(font.filePath());
    return application;
}

Exit showWindow(const std::vector<std::string>& paths, Language language, bool languageGiven)
{
    const auto application = startQt();
    QSettings settings(QStringLiteral("npuscope"), QStringLiteral("npuscope"));
    applyLanguage(languageGiven ? language : Preferences(&settings).language().value_or(language));
    WindowHost host(&settings);
    host.window().open(std::vector<Path>(paths.begin(), paths.end()));
    QApplication::exec();
    return Exit::Done;
}

void saveScreenshot(const ScreenshotRequest& request, const Console& console)
{
    Inputs inputs(console, request.output);
    std::vector<RunPtr> runs;
    runs.reserve(request.paths.size());
    for (const std::string& path : request.paths)
        runs.push_back(inputs.openAllRanks({path}));
    // The same picture with any display, or none. Qt's remarks on a desktop that is not there are noise.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const auto application = startQt();
    applyLanguage(console.translate.language);
    LabelCache::neverMoving = true;
    Session session(inputs.workspace());
    MainWindow window(session, nullptr);
    applyTheme(request.dark);
    window.resize(request.width, request.height);
    window.show();
    for (const RunPtr& run : runs)
        session.adopt(run);
    if (runs.size() >= 2)
        window.compare(runs[0], runs[1]);
    if (runs.size() > 2)
        window.showSeries();
    window.showPage(request.view);
    finishPendingJobs();

    QBuffer png;
    window.grab().save(&png, "PNG");
    writeFile(request.output, png.data().toStdString());
}

} // namespace

int askForSsh(const std::string& prompt)
{
    // What Qt prints would be shown as the words of ssh.
    qputenv("QT_LOGGING_RULES", "*.warning=false");
    const auto application = startQt();
    QSettings settings(QStringLiteral("npuscope"), QStringLiteral("npuscope"));
    const Preferences preferences(&settings);
    applyLanguage(preferences.language().value_or(localeIsChinese() ? Language::Chinese : Language::English));
    applyTheme(isDark(preferences.theme()));
    int status = 1;
    SshPrompt::show(QString::fromStdString(decodeText(prompt)), qEnvironmentVariable("SSH_ASKPASS_PROMPT"),
                    [&](const QString& answer) {
                        std::cout << answer.toStdString() << '\n';
                        status = 0;
                    });
    QApplication::exec();
    return status;
}

WindowCommands windowCommands()
{
    WindowCommands commands{showWindow, saveScreenshot};
    for (const PageEntry* page : allPages())
        commands.pages.emplace_back(page->key);
    return commands;
}

} // namespace npuscope
