#include "pages/start_page.h"

#include "style/sheet.h"
#include "style/text.h"
#include "style/theme.h"

#include <QDir>

namespace npuscope {

StartPage::StartPage()
{
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    auto* recent = new Card(tr("Recent runs"), widgetOf(column({m_recent, nullptr})));
    recent->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QWidget* content = widgetOf(
        column({{makeDropZone(), 6},
                {row({{recent, 2}, {new Card(tr("How to record a profile"), makeGuide()), 3}}, 12), 5}},
               12));
    content->layout()->setContentsMargins(24, 24, 24, 24);
    setWidget(content);
    setRecent({});
}

QWidget* StartPage::makeDropZone()
{
    QPushButton* folder = makeButton(tr("Open folder…"), [this] { emit folderRequested(); }, "primary");
    QPushButton* file = makeButton(tr("Open file…"), [this] { emit fileRequested(); });
    QPushButton* demo = makeButton(tr("Try the synthetic demo"), [this] { emit demoRequested(); });
    QLabel* title = makeLabel(tr("Drop a profiling folder or a trace here"), 22, QFont::DemiBold);
    QLabel* what = makeMutedLabel(tr("Raw Ascend folders, exports and databases, GPU traces and training logs, "
                                     "also in archives.\nDrop a second one to compare the two."),
                                  13);
    what->setWordWrap(true);
    for (QLabel* label : {title, what})
        label->setAlignment(Qt::AlignCenter);
    auto* zone = new QFrame;
    zone->setObjectName("dropZone");
    zone->setLayout(column({nullptr, title, what, row({nullptr, folder, file, demo, nullptr}), nullptr}, 14));
    return zone;
}

QWidget* StartPage::makeGuide()
{
    auto* guide = new Sheet(tr("How to record a profile"));
    guide->setFont(uiFont(13));
    guide->begin();
    guide->addHeading(tr("On Ascend"));
    guide->addFact(tr("PyTorch"),
                   tr("torch_npu.profiler.profile with CPU and NPU activities, a schedule, profiler level 1 "
                      "and tensorboard_trace_handler. Open the *_ascend_pt folder."));
    guide->addFact(tr("TensorFlow"), tr("Set profiling_mode to True, and task_trace and training_trace to on "
                                        "in profiling_options. Open the JOB* folder."));
    guide->addFact(
        tr("MindSpore 2"),
        tr("Run the steps under mindspore.Profiler, then call analyse(). Open the *_ascend_ms folder."));
    guide->addFact(tr("Any program"), tr("msprof --output=DIR --application=PROGRAM. Open the PROF_* folder."));
    guide->addHeading(tr("On a GPU"));
    guide->addFact(tr("PyTorch"), tr("torch.profiler.profile with CPU and CUDA activities and a schedule, then "
                                     "export_chrome_trace. Open the JSON file."));
    guide->addFact(
        tr("TensorFlow 2"),
        tr("tf.profiler.experimental.start and stop around some steps. Open the folder plugins/profile."));
    guide->end();
    return guide;
}

void StartPage::setRecent(const QStringList& paths)
{
    clearLayout(m_recent);
    if (paths.empty())
        m_recent->addWidget(makeParagraph(tr("The runs that you open will be listed here.")));
    for (const QString& path : paths) {
        const QString shown = qt(QDir::toNativeSeparators(path).toStdString());
        QPushButton* link =
            makeLink(fontMetrics().elidedText(shown, Qt::ElideLeft, 340).replace(u'&', QStringLiteral("&&")),
                     [this, path] { emit pathChosen(path); });
        link->setToolTip(toolTipText(shown));
        m_recent->addWidget(link);
    }
}

} // namespace npuscope
