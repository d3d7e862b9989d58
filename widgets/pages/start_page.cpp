#include "pages/start_page.h"

#include "pages/recording_guide.h"
#include "style/text.h"

#include <QDir>

namespace npuscope {

StartPage::StartPage()
{
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    auto* recent = new Card(tr("Recent runs"), widgetOf(column({m_recent, nullptr})));
    recent->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_lastSession = frameOf(row({makeLabel(tr("Where you left off"), 15, QFont::DemiBold),
                                 {m_lastRuns, 1},
                                 makeButton(
                                     tr("Continue"), [this] { emit continueRequested(); }, "primary")},
                                16),
                            {16, 10, 16, 10});
    QWidget* content = widgetOf(
        column({m_lastSession, {makeDropZone(), 4}, {row({{recent, 2}, {new RecordingGuide, 3}}, 12), 6}}, 12));
    content->layout()->setContentsMargins(24, 24, 24, 24);
    setWidget(content);
    setRecent({});
}

QWidget* StartPage::makeDropZone()
{
    QPushButton* folder = makeButton(tr("Open folder…"), [this] { emit folderRequested(); }, "primary");
    QPushButton* file = makeButton(tr("Open file…"), [this] { emit fileRequested(); });
    QPushButton* remote = makeButton(tr("Open remote…"), [this] { emit remoteRequested(); });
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
    zone->setLayout(
        column({nullptr, title, what, row({nullptr, folder, file, remote, demo, nullptr}), nullptr}, 14));
    return zone;
}

void StartPage::setLastSession(const KeptSession& session)
{
    QStringList names;
    for (const KeptRun& run : session.runs) {
        if (!run.path.empty())
            names += qt(run.name);
    }
    m_lastSession->setHidden(names.empty());
    m_lastRuns->setText(names.join(u" · "));
}

void StartPage::setRecent(const std::vector<RecentRun>& runs)
{
    clearLayout(m_recent);
    if (runs.empty())
        m_recent->addWidget(makeParagraph(tr("The runs that you open will be listed here.")));
    for (const RecentRun& run : runs) {
        // Folders of captures often have one name, which their parent tells apart.
        QString name = QDir::toNativeSeparators(run.path.section(u'/', -2, -1, QString::SectionSkipEmpty));
        if (const QString host = run.path.section(u'/', 0, 0);
            !QDir::isAbsolutePath(run.path) && !name.startsWith(host))
            name = host + u' ' + name;
        QPushButton* link =
            makeElidedLink(qt(name.toStdString()), [this, path = run.path] { emit pathChosen(path); });
        link->setToolTip(toolTipText(qt(QDir::toNativeSeparators(run.path).toStdString())));
        QLabel* step = makeLabel(run.step ? tr("%1 / step").arg(durationText(*run.step)) : QString(), 12);
        m_recent->addWidget(widgetOf(
            row({{link, 1}, step, makeMutedLabel(run.date.toString(QStringLiteral("yyyy-MM-dd hh:mm")))}, 14)));
    }
}

} // namespace npuscope
