// usage: bench_window                     frames on 50 million made-up slices
//        bench_window TRACE               the window's work on a trace
//        bench_window TRACE OTHER_TRACE   their comparison
//        bench_window PATH --launch       paints the first page, and prints only how long the reading took
//        bench_window PATH --first-page   opens it as the window does, and paints Overview and Operators
//        bench_window PATH --overview     the same for the Overview with its plan; the Timeline follows
//        bench_window PATH --sample       the same for the sample of a large trace
//        bench_window PATH --ranks-page   opens it as the window does, and ends once the Ranks page is complete
// Prints lines of a name and seconds.

#include "compare/comparison.h"
#include "compare/module_differences.h"
#include "discovery/find_runs.h"
#include "hotspots/hotspots.h"
#include "layers/call_tree.h"
#include "pages/page.h"
#include "present/wording.h"
#include "sql/run_queries.h"
#include "store/capture_builder.h"
#include "style/theme.h"
#include "timeline/range_statistics.h"
#include "timeline/timeline_view.h"
#include "window/main_window.h"

#include <QApplication>
#include <QScrollBar>

#include "compare/layer_differences.h"
#include "pages/plan_card.h"
#include "questions/what_if_question.h"
#include "tables/table_view.h"
#include <chrono>
#include <cmath>
#include <future>
#include <iostream>
#include <random>

namespace npuscope {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

struct OpenedRun {
    std::shared_ptr<Workspace> workspace;
    RunPtr run;
    ViewPtr view;
    /// With the building of the view.
    double seconds = 0;
};

OpenedRun openForBench(const Path& path)
{
    const Clock::time_point started = Clock::now();
    Progress progress;
    const auto workspace = std::make_shared<Workspace>(Session::cacheBytes);
    const RunPtr run = workspace->open(findRuns(path, progress).front(), {}, progress);
    return {workspace, run, workspace->view(*run, 0, progress), secondsSince(started)};
}

/// Whole repaints at 1920×1080, at random places and scroll positions, from the whole run down to 10 µs.
void timeFrames(const ViewPtr& view, const char* name = "frame", const ShadesPtr& shades = nullptr)
{
    constexpr int frameCount = 600;
    TimelineView timeline;
    timeline.resize(1920, 1080);
    timeline.show();
    const Nanos length = view->extent().length();
    timeline.setSides(
        {{.view = view, .origin = view->extent().start, .title = QStringLiteral("bench"), .shades = shades}},
        {0, length});
    QApplication::processEvents();

    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit;
    std::vector<double> seconds;
    for (int frame = 0; frame < frameCount; ++frame) {
        const auto whole = static_cast<double>(length);
        const double shown = whole * std::pow(1e4 / whole, unit(random));
        const auto start = static_cast<Nanos>((whole - shown) * unit(random));
        const Clock::time_point started = Clock::now();
        timeline.verticalScrollBar()->setValue(
            frame % 2 == 0 ? 0 : static_cast<int>(timeline.verticalScrollBar()->maximum() * unit(random)));
        timeline.move([&](Viewport& viewport) { viewport.show({start, start + static_cast<Nanos>(shown)}); });
        timeline.viewport()->repaint();
        seconds.push_back(secondsSince(started));
    }
    std::ranges::sort(seconds);
    std::cout << name << ' ' << seconds[frameCount * 99 / 100] << '\n';
}

/// 40 threads of calls that each hold four others.
ViewPtr fiftyMillionSlices()
{
    CaptureBuilder builder("chrome-trace", {});
    std::vector<StringId> names(200);
    for (std::size_t name = 0; name < names.size(); ++name)
        names[name] = builder.strings().intern("call_" + std::to_string(name));
    std::mt19937 random(1);
    for (int thread = 0; thread < 40; ++thread) {
        SliceTable& slices =
            builder.capture().tracks.emplace_back(Track{"made up", std::to_string(thread)}).slices;
        for (Nanos time = 0; slices.size() < 1'250'000;
             time += 40'000 + static_cast<Nanos>(random() % 40'000)) {
            slices.append(time, 40'000, names[random() % names.size()]);
            for (Nanos inner = 0; inner < 4; ++inner)
                slices.append(time + inner * 10'000, 1 + static_cast<Nanos>(random() % 9'000),
                              names[random() % names.size()]);
        }
    }
    return viewsOf(std::move(builder).finish(), {}).front();
}

/// Each figure is the time until the result is there, most of it off the UI thread.
void timeQuestions(const OpenedRun& opened)
{
    const DeviceView& view = *opened.view;
    const TimeRange most{view.extent().start + view.extent().length() / 20, view.extent().end};
    Clock::time_point started = Clock::now();
    findHotspots(*view.figures, {.range = most});
    std::cout << "hotspots " << secondsSince(started) << '\n';
    started = Clock::now();
    measureEfficiency(*view.figures, allRows(view.ops().size()));
    std::cout << "efficiency " << secondsSince(started) << '\n';

    for (const PathKind kind : recordedPathKinds(*view.figures)) {
        started = Clock::now();
        buildCallTree(*view.figures, {kind});
        std::cout << "tree-by-" << keyOf(kind) << ' ' << secondsSince(started) << '\n';
    }

    started = Clock::now();
    measureRange(view, most);
    std::cout << "range " << secondsSince(started) << '\n';
    started = Clock::now();
    searchEvents(view, "conv");
    std::cout << "search " << secondsSince(started) << '\n';

    started = Clock::now();
    const WhatIf whatIf({opened.run, view.capture, view.figures});
    std::cout << "what-if-setup " << secondsSince(started) << '\n';
    started = Clock::now();
    whatIf.ask(std::array{Alteration{.target = Target::Ops, .factor = 0.5},
                          Alteration{.target = Target::Host, .factor = 0.5}});
    std::cout << "what-if " << secondsSince(started) << '\n';

    Session session(opened.workspace);
    MainWindow window(session, nullptr);
    window.resize(1920, 1080);
    window.show();
    session.adopt(opened.run);
    finishPendingJobs();
    for (const PageEntry* page : allPages().subspan(1)) {
        started = Clock::now();
        window.showPage(page->key);
        finishPendingJobs();
        window.repaint();
        std::cout << "page-" << page->key << ' ' << secondsSince(started) << '\n';
    }
}

/// The first builds the tree of modules. Of the later ones, each a scan of the ops, it gives the slowest.
void timeQueries(const OpenedRun& opened)
{
    RunQueries queries(opened.workspace, opened.run);
    Progress progress;
    const auto secondsOf = [&](std::string_view sql) {
        const Clock::time_point started = Clock::now();
        queries.run(sql, 1000, progress);
        return secondsSince(started);
    };
    std::cout << "first-query " << secondsOf("by-module") << '\n';
    std::cout << "query "
              << std::max({secondsOf("longest"), secondsOf("by-module"), secondsOf("uneven"),
                           secondsOf("products"),
                           secondsOf("SELECT type, sum(duration_ns) FROM ops GROUP BY type")})
              << '\n';
}

void timeComparison(const FiguresPtr& base, const FiguresPtr& other)
{
    const Clock::time_point started = Clock::now();
    const Comparison comparison = compareWindows(*defaultWindow(base), *defaultWindow(other));
    compareOps(comparison.base, comparison.other, defaultMatching(base->device, other->device));
    if (canCompareModules(comparison.base, comparison.other))
        compareModules(comparison.base, comparison.other);
    std::cout << "compare " << secondsSince(started) << '\n';
}

/// The layers are inferred anew, from figures that do not have them yet.
void timeLayers(const ViewPtr& view)
{
    const DeviceFigures fresh(view->figures->device, {});
    Clock::time_point started = Clock::now();
    if (layersOf(fresh).empty())
        throw std::runtime_error("no layers were found");
    std::cout << "layers " << secondsSince(started) << '\n';
    const CompareWindow window = wholeWindow(view->figures).value();
    started = Clock::now();
    for (const StackPair& stacks : pairStacks(window, window))
        compareLayer(window, window, stacks, std::nullopt);
    std::cout << "layer-beside-layer " << secondsSince(started) << '\n';
    applyTheme(false);
    timeFrames(view, "frame", shadeOps(*view->figures, Colouring::Family));
}

/// Ends the process as soon as the Overview is painted, findings and all.
[[noreturn]] void launch(const OpenedRun& opened)
{
    Session session(opened.workspace);
    MainWindow window(session, nullptr);
    window.resize(1440, 900);
    window.show();
    session.adopt(opened.run);
    finishPendingJobs();
    std::cout << opened.seconds << std::flush;
    std::_Exit(0);
}

/// A window as it is after its launch, which has been asked to open a path.
class OpeningWindow {
public:
    explicit OpeningWindow(const Path& path)
    {
        window.show();
        QApplication::processEvents();
        m_started = Clock::now();
        window.open({path});
    }

    /// More may still be on its way, so this does not wait for all jobs.
    void paintOnce(const std::function<bool()>& isReady)
    {
        while (!isReady())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::processEvents();
    }
    bool showsRows() const
    {
        return std::ranges::any_of(window.findChildren<TableView*>(), [](const TableView* table) {
            return table->isVisible() && table->model()->rowCount() > 0;
        });
    }
    void printTime() const { std::cout << secondsSince(m_started) << std::flush; }

    Session session;
    MainWindow window{session, nullptr};

private:
    Clock::time_point m_started;
};

[[noreturn]] void timeFirstPages(const Path& path, std::initializer_list<const char*> pages)
{
    OpeningWindow opening(path);
    for (const char* page : pages) {
        opening.window.showPage(page);
        opening.paintOnce([&] { return opening.showsRows(); });
    }
    opening.printTime();
    std::_Exit(0);
}

/// It goes on to the Timeline, so that the peak memory includes the lanes.
[[noreturn]] void timeOverview(const Path& path)
{
    OpeningWindow opening(path);
    const auto showsPlan = [&] {
        return std::ranges::any_of(opening.window.findChildren<QAction*>("export"), [](const QAction* action) {
            return action->isVisible() && dynamic_cast<const PlanCard*>(action->parent());
        });
    };
    opening.paintOnce([&] { return opening.showsRows() && showsPlan(); });
    opening.printTime();
    opening.window.showPage("timeline");
    finishPendingJobs();
    opening.window.repaint();
    std::_Exit(0);
}

/// Returns whether the page had every rank.
bool showRanksPage(const Path& path)
{
    Session session;
    MainWindow window(session, nullptr);
    window.show();
    window.open({path});
    finishPendingJobs();
    window.showPage("ranks");
    finishPendingJobs();
    return !session.runs().empty() && session.runs().front()->unreadRanks.empty() &&
           session.runs().front()->failures.empty();
}

/// The longest of ten, asked for at even steps through the reading.
void timeCancel(const Path& path, double secondsToOpen)
{
    double slowest = 0;
    for (int tenth = 0; tenth < 10; ++tenth) {
        Progress progress;
        const std::future<void> reading = std::async(
            std::launch::async, [&] { Workspace(0).open(findRuns(path, progress).front(), {}, progress); });
        reading.wait_for(std::chrono::duration<double>(secondsToOpen * tenth / 10));
        const Clock::time_point asked = Clock::now();
        progress.cancel();
        reading.wait();
        slowest = std::max(slowest, secondsSince(asked));
    }
    std::cout << "cancel " << slowest << '\n';
}

} // namespace
} // namespace npuscope

int main(int argc, char** argv)
try {
    using namespace npuscope;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const QApplication application(argc, argv);
    if (argc == 1) {
        applyTheme(false);
        timeFrames(fiftyMillionSlices());
        return 0;
    }
    if (argc > 2 && std::string_view(argv[2]) == "--first-page")
        timeFirstPages(argv[1], {"overview", "operators"});
    if (argc > 2 && std::string_view(argv[2]) == "--sample")
        timeFirstPages(argv[1], {"overview"});
    if (argc > 2 && std::string_view(argv[2]) == "--overview")
        timeOverview(argv[1]);
    if (argc > 2 && std::string_view(argv[2]) == "--ranks-page")
        return showRanksPage(argv[1]) ? 0 : 1;
    const OpenedRun opened = openForBench(argv[1]);
    if (argc > 2 && std::string_view(argv[2]) == "--launch")
        launch(opened);
    if (argc > 2 && std::string_view(argv[2]) == "--layers") {
        timeLayers(opened.view);
        return 0;
    }
    if (argc > 2) {
        timeComparison(opened.view->figures, openForBench(argv[2]).view->figures);
        return 0;
    }
    applyTheme(false);
    timeFrames(opened.view);
    // Without recorded modules, op types take the same path.
    const ShadesPtr byModule = shadeOps(*opened.view->figures, Colouring::Module);
    timeFrames(opened.view, byModule ? "frame-by-module" : "frame-by-type",
               byModule ? byModule : shadeOps(*opened.view->figures, Colouring::Type));
    timeQueries(opened);
    timeQuestions(opened);
    timeCancel(argv[1], opened.seconds);
    return 0;
} catch (const std::exception& error) {
    std::cerr << npuscope::describeError(error, {}) << '\n';
    return 1;
}
