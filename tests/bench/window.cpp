// Times the window's work on one trace, and its comparison with another. Prints "name value" lines.

#include "compare/comparison.h"
#include "style/theme.h"
#include "timeline/timeline_view.h"
#include "window/run_loader.h"

#include <QApplication>
#include <QScrollBar>

#include <iostream>
#include <random>

namespace npuscope {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

RunPtr openForBench(const Path& path)
{
    const Clock::time_point started = Clock::now();
    Progress progress;
    const RunSource source = findRuns(path, progress).front();
    return prepareRun(readRun(source, progress), source, started);
}

/// Whole repaints at 1920×1080, at random places and scroll positions, from the whole run down to 10 µs.
void timeFrames(const ViewPtr& view)
{
    constexpr int frameCount = 600;
    TimelineView timeline;
    timeline.resize(1920, 1080);
    timeline.show();
    const Nanos length = view->extent().length();
    timeline.setSides({{.view = view, .origin = view->extent().start, .title = QStringLiteral("bench")}},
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
    std::cout << "frame_median " << seconds[frameCount / 2] << "\nframe_p99 " << seconds[frameCount * 99 / 100]
              << '\n';
}

void timeComparison(const FiguresPtr& base, const FiguresPtr& other)
{
    const Clock::time_point started = Clock::now();
    const Comparison comparison = compareWindows(*defaultWindow(base), *defaultWindow(other));
    const OpDifferences ops =
        compareOps(comparison.base, comparison.other, defaultMatching(base->device, other->device));
    std::cout << "compare " << secondsSince(started) << "\ncompared_rows " << ops.rows.size() << '\n';
}

} // namespace
} // namespace npuscope

int main(int argc, char** argv)
try {
    using namespace npuscope;
    if (argc != 3) {
        std::cerr << "usage: bench_window TRACE OTHER_TRACE\n";
        return 2;
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const QApplication application(argc, argv);
    applyTheme(false);
    const RunPtr run = openForBench(argv[1]);
    const RunPtr other = openForBench(argv[2]);
    std::cout << "open " << run->secondsToOpen << "\nopen_other " << other->secondsToOpen << '\n';
    timeFrames(run->views.front());
    timeComparison(run->figures().at(0), other->figures().at(0));
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
