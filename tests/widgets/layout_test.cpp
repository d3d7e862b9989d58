#include "style/text.h"
#include "support/samples.h"
#include "widgets/driver.h"
#include "window/page_stack.h"

#include <QScrollBar>

#include <fmt/ranges.h>

namespace npuscope::test {

namespace {

std::string nameOfWidget(const QWidget& widget)
{
    return fmt::format("{} '{}'", widget.metaObject()->className(),
                       widget.property("text").toString().toStdString());
}

/// Whether the widget draws its text whole, and so needs the room that it asks for.
bool mustFit(const QWidget& widget)
{
    if (const auto* label = qobject_cast<const QLabel*>(&widget))
        return !label->wordWrap() && !qobject_cast<const ElidedLabel*>(label);
    return qobject_cast<const QPushButton*>(&widget) || qobject_cast<const QTabBar*>(&widget);
}

/// Lists the text that is cut off, and the parts of a box that lie on each other.
Lines layoutFaultsOf(const QWidget& window)
{
    Lines faults;
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible())
            continue;
        if (mustFit(*widget) && widget->width() < widget->sizeHint().width())
            faults.push_back("cut off: " + nameOfWidget(*widget));
        if (const auto* page = qobject_cast<const Page*>(widget);
            page && page->horizontalScrollBar()->maximum() > 0)
            faults.emplace_back("the page is too wide");
        if (!qobject_cast<QBoxLayout*>(widget->layout()))
            continue;
        QList<QWidget*> parts = widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
        parts.removeIf([](const QWidget* part) { return !part->isVisible() || part->isWindow(); });
        for (qsizetype first = 0; first < parts.size(); ++first) {
            for (qsizetype second = first + 1; second < parts.size(); ++second) {
                if (parts[first]->geometry().intersects(parts[second]->geometry()))
                    faults.push_back(nameOfWidget(*parts[first]) + " lies on " + nameOfWidget(*parts[second]));
            }
        }
    }
    return faults;
}

void checkEveryPage(const std::vector<Path>& paths)
{
    startQt();
    for (const Language language : {Language::Chinese, Language::English}) {
        applyLanguage(language);
        Driver app(paths);
        app.window().resize(1366, 768);
        for (const PageEntry* page : allPages()) {
            app.window().showPage(page->key);
            finishPendingJobs();
            const Lines faults = layoutFaultsOf(app.window());
            CAPTURE(paths, language, page->key, faults);
            CHECK(faults.empty());
        }
    }
}

} // namespace

TEST_CASE("the check of layouts sees cut text and widgets that overlap")
{
    startQt();
    QLabel* label = makeLabel("A label that is far too long");
    QPushButton* button = makeButton("Button", {});
    const std::unique_ptr<QWidget> box(widgetOf(row({label, button})));
    QWidget window;
    box->setParent(&window);
    window.show();
    finishPendingJobs();
    CHECK(layoutFaultsOf(window).empty());
    label->setGeometry(button->geometry());
    CHECK(layoutFaultsOf(window).size() == 2);
    box->setParent(nullptr);
}

TEST_CASE("no page cuts off its text or overlaps at 1366x768, in either language")
{
    const Scratch folder(Files{{"train.log", "per step time: 250 ms\nper step time: 250 ms\nKilled\nper step "
                                             "time: 90 ms\nper step time: 90 ms\nper step time: 90 ms\n"}});
    checkEveryPage({});
    checkEveryPage({folder.path()});
    checkEveryPage({demoRun("llm-gpu"), demoRun("llm-npu")});
}

TEST_CASE("a long name of a run leaves room for every tab, and so does the list at the side")
{
    Driver app({demoRun("cluster")});
    app.window().resize(1366, 768);
    app.session().rename(app.focus().run()->id, std::string(80, 'n'));
    finishPendingJobs();
    CHECK(layoutFaultsOf(app.window()).empty());
    app.trigger("Runs at the side");
    finishPendingJobs();
    CHECK(layoutFaultsOf(app.window()).empty());
}

TEST_CASE("no page cuts off its text or overlaps on any kind of real capture", "[corpus]")
{
    if (!hasCorpus())
        return;
    for (const char* name :
         {"pt-llm-four-ranks", "pt-alexnet-two-ranks", "job-widedeep", "kineto-sglang-decode",
          "opprof-gemv-board", "db-alexnet-level0", "totals-moe-dispatch", "snapshot-npu-leak",
          "log-faceboxes-error", "smi-npu-watch"})
        checkEveryPage({corpusCase(name)});
}

} // namespace npuscope::test
