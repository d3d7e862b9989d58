#include "window/preferences.h"

#include "saved/view_coding.h"
#include "style/theme.h"

#include <QDir>
#include <QSettings>
#include <QSplitter>

namespace npuscope {
namespace {

const QStringList themeKeys{QStringLiteral("desktop"), QStringLiteral("light"), QStringLiteral("dark")};
constexpr qsizetype mostRecent = 10;

} // namespace

bool isDark(ThemeChoice choice)
{
    return choice == ThemeChoice::Desktop ? desktopIsDark() : choice == ThemeChoice::Dark;
}

QVariant Preferences::value(const QString& key) const
{
    return m_settings ? m_settings->value(key) : QVariant();
}

void Preferences::setValue(const QString& key, const QVariant& value)
{
    if (m_settings)
        m_settings->setValue(key, value);
}

QStringList Preferences::recent() const
{
    return value(QStringLiteral("recent")).toStringList();
}

std::vector<RecentRun> Preferences::recentRuns() const
{
    const QVariantMap facts = value(QStringLiteral("recentFacts")).toMap();
    std::vector<RecentRun> runs;
    for (const QString& path : recent()) {
        const QVariantList own = facts.value(path).toList();
        const Nanos step = own.value(1).toLongLong();
        runs.push_back({path, own.value(0).toDateTime(), step > 0 ? std::optional(step) : std::nullopt});
    }
    return runs;
}

void Preferences::addRecent(const RecentRun& run)
{
    QStringList paths = recent();
    paths.removeAll(run.path);
    paths.prepend(run.path);
    paths = paths.mid(0, mostRecent);
    QVariantMap facts = value(QStringLiteral("recentFacts")).toMap();
    facts[run.path] = QVariantList{run.date, qlonglong{run.step.value_or(0)}};
    facts.removeIf([&](QVariantMap::iterator fact) { return !paths.contains(fact.key()); });
    setValue(QStringLiteral("recent"), paths);
    setValue(QStringLiteral("recentFacts"), facts);
}

void Preferences::forgetRecent(const QString& path)
{
    QStringList paths = recent();
    paths.removeAll(path);
    setValue(QStringLiteral("recent"), paths);
}

KeptSession Preferences::lastSession() const
{
    return decodeSession(value(QStringLiteral("session")).toByteArray().toStdString());
}

void Preferences::setLastSession(const KeptSession& session)
{
    setValue(QStringLiteral("session"), QByteArray::fromStdString(encodeSession(session)));
}

std::vector<KeptRun> Preferences::markedRuns() const
{
    // Another window may have added some.
    if (m_settings)
        m_settings->sync();
    return decodeSession(value(QStringLiteral("marks")).toByteArray().toStdString()).runs;
}

void Preferences::setMarkedRuns(const std::vector<KeptRun>& runs)
{
    setValue(QStringLiteral("marks"), QByteArray::fromStdString(encodeSession({runs})));
}

bool Preferences::showsSidebar() const
{
    return value(QStringLiteral("sidebar")).toBool();
}

void Preferences::setShowsSidebar(bool shows)
{
    setValue(QStringLiteral("sidebar"), shows);
}

ThemeChoice Preferences::theme() const
{
    return static_cast<ThemeChoice>(
        std::max<qsizetype>(0, themeKeys.indexOf(value(QStringLiteral("theme")).toString())));
}

void Preferences::setTheme(ThemeChoice theme)
{
    setValue(QStringLiteral("theme"), themeKeys[static_cast<int>(theme)]);
}

std::optional<Language> Preferences::language() const
{
    const QString key = value(QStringLiteral("language")).toString();
    if (key.isEmpty())
        return std::nullopt;
    return key == u"zh" ? Language::Chinese : Language::English;
}

void Preferences::setLanguage(Language language)
{
    setValue(QStringLiteral("language"),
             language == Language::Chinese ? QStringLiteral("zh") : QStringLiteral("en"));
}

QString Preferences::exportFolder() const
{
    const QString folder = value(QStringLiteral("exportFolder")).toString();
    return !folder.isEmpty() && QDir(folder).exists() ? folder : QDir::homePath();
}

void Preferences::setExportFolder(const QString& folder)
{
    setValue(QStringLiteral("exportFolder"), folder);
}

void Preferences::saveLayout(const QWidget& window)
{
    setValue(QStringLiteral("layout/window"), window.saveGeometry());
    for (const QSplitter* splitter : window.findChildren<QSplitter*>()) {
        if (splitter->window() == &window)
            setValue("layout/" + splitter->objectName(), splitter->saveState());
    }
}

void Preferences::restoreLayout(QWidget& window) const
{
    window.restoreGeometry(value(QStringLiteral("layout/window")).toByteArray());
    restoreSplitters(window);
}

void Preferences::restoreSplitters(QWidget& part) const
{
    for (QSplitter* splitter : part.findChildren<QSplitter*>())
        splitter->restoreState(value("layout/" + splitter->objectName()).toByteArray());
}

} // namespace npuscope
