#include "window/launcher.h"

#include "cli/input.h"
#include "export/output_file.h"
#include "state/job.h"
#include "style/theme.h"
#include "window/language.h"
#include "window/main_window.h"

#include <QApplication>
#include <QBuffer>
#include <QSettings>
#include <QThread>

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
    return application;
}

Exit showWindow(const std::vector<std::string>& paths, bool languageGiven)
{
    const auto application = startQt();
    QSettings settings(QStringLiteral("npuscope"), QStringLiteral("npuscope"));
    applyLanguage(languageGiven ? currentLanguage()
                                : Preferences(&settings).language().value_or(currentLanguage()));
    std::unique_ptr<MainWindow> window;
    // Widgets take their texts when they are made, so another language is another window on the same runs.
    std::function<void()> makeWindow = [&] {
        const std::unique_ptr<MainWindow> old = std::exchange(window, std::make_unique<MainWindow>(&settings));
        if (old)
            window->setGeometry(old->geometry());
        window->show();
        for (const RunSource& source : old ? old->sources() : std::vector<RunSource>())
            window->reopen(source);
        QObject::connect(
            window.get(), &MainWindow::languageChosen, QApplication::instance(),
            [&](Language language) {
                applyLanguage(language);
                makeWindow();
            },
            Qt::QueuedConnection);
    };
    makeWindow();
    window->open(std::vector<Path>(paths.begin(), paths.end()));
    QApplication::exec();
    return Exit::Done;
}

void saveScreenshot(const ScreenshotRequest& request, const Console& console)
{
    std::vector<RunPtr> runs;
    for (const std::string& path : request.paths) {
        const auto started = std::chrono::steady_clock::now();
        auto [run, source] = readInput({path}, request.output, console, OtherRanks::Outlined);
        runs.push_back(prepareRun(std::move(run), source, started));
    }
    // The same picture with any display, or none. Qt's remarks on a desktop that is not there are noise.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const auto application = startQt();
    applyLanguage(currentLanguage());
    MainWindow window(nullptr);
    applyTheme(request.dark);
    window.resize(request.width, request.height);
    window.show();
    for (const RunPtr& run : runs)
        window.addRun(run);
    if (runs.size() == 2)
        window.compare(runs[0], runs[1]);
    constexpr std::array<std::string_view, 9> views{
        "overview", "timeline", "operators", "placement", "utilization", "steps", "memory", "ranks", "compare"};
    window.showPage(static_cast<PageId>(std::ranges::find(views, request.view) - views.begin()));
    finishPendingJobs();
    // At rest, the timeline draws all its labels.
    if (request.view == "timeline" || request.view == "compare") {
        QThread::msleep(200);
        finishPendingJobs();
    }

    QBuffer png;
    window.grab().save(&png, "PNG");
    writeFile(request.output, png.data().toStdString());
}

} // namespace

WindowCommands windowCommands()
{
    return {showWindow, saveScreenshot};
}

} // namespace npuscope
