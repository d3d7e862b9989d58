#include "style/theme.h"
#include "support/samples.h"
#include "widgets/driver.h"
#include "window/launcher.h"
#include "window/page_stack.h"

#include <QListWidget>
#include <QMenuBar>
#include <QMimeData>
#include <QScrollBar>
#include <QSettings>
#include <QSplitter>

#include <cmath>
#include <ranges>

namespace npuscope::test {
namespace {

/// CIE L*a*b* of a colour as seen through a matrix on linear RGB.
std::array<double, 3> labThrough(const QColor& colour, const std::array<double, 9>& vision)
{
    const auto times = [](const std::array<double, 9>& m, const std::array<double, 3>& v) {
        return std::array{m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
                          m[6] * v[0] + m[7] * v[1] + m[8] * v[2]};
    };
    const auto linear = [](double value) { return std::pow((value + 0.055) / 1.055, 2.4); };
    const auto [x, y, z] =
        times({0.434, 0.376, 0.190, 0.2126, 0.7152, 0.0722, 0.018, 0.109, 0.873},
              times(vision, {linear(colour.redF()), linear(colour.greenF()), linear(colour.blueF())}));
    return {116 * std::cbrt(y) - 16, 500 * (std::cbrt(x) - std::cbrt(y)), 200 * (std::cbrt(y) - std::cbrt(z))};
}

} // namespace

TEST_CASE("the start page shows the recipe of the chosen framework alone")
{
    Driver app;
    for (int round = 0; round < 2; ++round) {
        CHECK(app.text() == Holding{"from torch_npu import"});
        CHECK(app.text().find("msprof --output") == std::string::npos);
        app.clickTab("msprof");
        CHECK(app.text() == Holding{"msprof --output"});
        CHECK(app.text().find("from torch_npu import") == std::string::npos);
        app.clickTab("torch_npu");
    }
}

TEST_CASE("a run opens by argument, by dialog and by drop; a second one is compared")
{
    Driver app;
    CHECK(app.text() == Holding{"Drop a profiling folder"});
    app.clickButton("Open folder…");
    app.enterInFileDialog(demoRun("slow"));
    CHECK(app.page() == "Overview");
    CHECK(app.text() == Holding{"A step takes 574 ms, and 470 ms of it is ops on the AI CPU\nAscend 910 · 48 "
                                "steady steps, after 2 warm-up"});

    QMimeData dragged;
    dragged.setUrls({QUrl::fromLocalFile(QString::fromStdString(demoRun("gpu")))});
    QDragEnterEvent enter({400, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QDropEvent drop({400, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
    QApplication::sendEvent(&app.window(), &enter);
    QApplication::sendEvent(&app.window(), &drop);
    finishPendingJobs();
    CHECK(app.page() == "Compare");
    CHECK(app.text() == Holding{"slow is 6.6× slower than gpu"});

    app.press(Qt::Key_W, Qt::ControlModifier);
    CHECK(app.text() == Holding{"Open a second run to compare"});
    app.press(Qt::Key_W, Qt::ControlModifier);
    CHECK(app.text() == Holding{"No run is open"});
}

TEST_CASE("a path with no profile gets a message, as plain text")
{
    const Scratch folder(Files{{"<b>notes/readme", "x"}});
    Driver app({folder / "<b>notes"});
    const auto& error = app.find<QLabel>("error");
    CHECK(error.text().toStdString() ==
          Holding{folder / "<b>notes: this folder holds no profile. npuscope reads"});
    CHECK(error.textFormat() == Qt::PlainText);
    app.clickButton("Dismiss");
    CHECK_FALSE(error.isVisible());
}

TEST_CASE("opening can be cancelled")
{
    Driver app;
    app.window().open({demoRun("slow"), demoRun("gpu")});
    CHECK(app.text() == Holding{"Opening slow"});
    app.clickButton("Cancel");
    QThreadPool::globalInstance()->waitForDone();
    finishPendingJobs();
    CHECK_FALSE(app.focus().run());
    CHECK_THROWS(app.find<QPushButton>("Cancel"));
}

TEST_CASE("a folder of several runs offers them, and skipped records are listed")
{
    const std::string table = "Name,Start Time(us),Duration(us)\na,1,2\nshort,1\nb,5,2\n";
    const Scratch folder({{"a.csv", table}, {"b.csv", table}, {"c.csv", table}});
    Driver app({folder.path()});
    QTest::keyClick(&app.find<QListWidget>("Runs found"), Qt::Key_Down);
    app.clickButton("Open");
    CHECK(app.focus().run()->name == "b.csv");
    app.clickButton("Records skipped, repaired or missing: 1");
    CHECK(app.text() == Holding{"line 3"});
}

TEST_CASE("recent runs, theme and layout are remembered")
{
    startQt();
    const Scratch folder(torchNpuFiles(0));
    QSettings settings(QString::fromStdString(folder / "settings.ini"), QSettings::IniFormat);
    {
        Driver app({folder / "rank0_ascend_pt"}, &settings);
        QTest::keyClick(app.window().menuBar(), Qt::Key_V, Qt::AltModifier);
        app.chooseAction("Dark theme");
        CHECK(app.window().grab().toImage().pixelColor(5, 400).lightness() < 80);
        app.window().resize(700, 520);
        app.window().close();
    }
    applyTheme(false);
    Driver app({}, &settings);
    CHECK(theme().dark);
    CHECK(app.window().size() == QSize(700, 520));
    for (QPushButton* link : app.window().findChildren<QPushButton*>()) {
        if (link->isVisible() && link->text().endsWith("rank0_ascend_pt"))
            app.click(*link, link->rect().center());
    }
    CHECK(app.focus().run());
}

TEST_CASE("a page's panes keep their sizes through a launch in which it is not opened")
{
    startQt();
    const Scratch folder(torchNpuFiles(0));
    QSettings settings(QString::fromStdString(folder / "settings.ini"), QSettings::IniFormat);
    const auto heightOfLanes = [&](int draggedBy) {
        Driver app({folder / "rank0_ascend_pt"}, &settings);
        app.goTo("Timeline");
        app.clickButton("Open panel");
        const auto& splitter = app.find<QSplitter>("timelineSplitter");
        if (draggedBy != 0)
            app.drag(*splitter.handle(1), {20, 2}, {20, 2 + draggedBy});
        const int height = splitter.sizes().front();
        app.window().close();
        return height;
    };
    const int untouched = heightOfLanes(0);
    const int dragged = heightOfLanes(-80);
    REQUIRE(dragged < untouched);
    Driver({folder / "rank0_ascend_pt"}, &settings).window().close();
    CHECK(heightOfLanes(0) == dragged);
}

TEST_CASE("the theme changes after a window has replaced another, as for another language")
{
    auto first = std::make_unique<Driver>();
    Driver second;
    first.reset();
    applyTheme(true);
    CHECK(second.window().grab().toImage().pixelColor(5, 400).lightness() < 80);
}

TEST_CASE("the first window has the theme's font")
{
    startQt();
    QApplication::setFont(QFont(QStringLiteral("DejaVu Serif")));
    Driver app({demoRun("fixed")});
    CHECK(app.find<TableView>().font().families() == uiFont(13).families());
}

TEST_CASE("every page is reached by a key, and fits 1280 pixels")
{
    const Scratch folder(torchNpuJob(2));
    Driver app({demoRun("gpu"), folder.path()});
    app.window().resize(1280, 720);
    for (int page = 0; page < std::ssize(allPages()); ++page) {
        if (page < 9)
            app.press(static_cast<Qt::Key>(Qt::Key_1 + page), Qt::ControlModifier);
        else
            app.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        CHECK(app.page() == PageStack::titleOf(*allPages()[page]).toStdString());
        CHECK(app.find<Page>().horizontalScrollBar()->maximum() == 0);
    }
    CHECK(app.window().size() == QSize(1280, 720));
}

TEST_CASE("screenshot writes the page that is asked for")
{
    startQt();
    const Scratch folder;
    const auto shoot = [&](const std::string& view) {
        REQUIRE(runCommand({"screenshot", demoRun("slow"), "--view", view, "--size", "1366x768", "-o",
                            folder / "page.png"},
                           windowCommands())
                    .status == 0);
        return QImage::fromData(QByteArray::fromStdString(contentOf(folder / "page.png")));
    };
    const QImage overview = shoot("overview");
    CHECK(overview.size() == QSize(1366, 768));
    // The bar of the budget's first line.
    const auto isAiCpu = [&](int y) { return overview.pixelColor(480, y) == theme().of(Unit::AiCpu); };
    CHECK(std::ranges::count_if(std::views::iota(130, 230), isAiCpu) > 10);
    CHECK(shoot("timeline") != overview);
    CHECK(runCommand({"screenshot", folder / "gone", "-o", folder / "page.png"}, windowCommands()).status == 3);
}

TEST_CASE("colours that appear together stay apart for colour-blind readers")
{
    // Normal vision, then the matrices of Machado, Oliveira and Fernandes (2009) for protanopia and
    // deuteranopia.
    const std::array<std::array<double, 9>, 3> visions{
        {{1, 0, 0, 0, 1, 0, 0, 0, 1},
         {0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052},
         {0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969}}};
    startQt();
    for (const bool dark : {true, false}) {
        applyTheme(dark);
        std::vector<QColor> colours{theme().input, theme().idle};
        for (const Unit unit : allUnits)
            colours.push_back(theme().of(unit));
        for (const auto& vision : visions) {
            for (std::size_t first = 0; first < colours.size(); ++first) {
                for (std::size_t second = 0; second < first; ++second) {
                    const auto a = labThrough(colours[first], vision);
                    const auto b = labThrough(colours[second], vision);
                    CAPTURE(dark, vision[0], colours[first].name().toStdString(),
                            colours[second].name().toStdString());
                    CHECK(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) > 15);
                }
            }
        }
    }
}

} // namespace npuscope::test
