#pragma once

#include "pages/start_page.h"
#include "present/catalogue.h"
#include "store/saved_view.h"

#include <QStringList>

#include <optional>

class QSettings;
class QWidget;

namespace npuscope {

enum class ThemeChoice : std::uint8_t { Desktop, Light, Dark };
bool isDark(ThemeChoice choice);

/// What the window remembers. The keys are stored by users: add to them, never change their meaning.
class Preferences {
public:
    /// With no settings it remembers nothing.
    explicit Preferences(QSettings* settings) : m_settings(settings) {}

    /// The latest path comes first.
    QStringList recent() const;
    std::vector<RecentRun> recentRuns() const;
    void addRecent(const RecentRun& run);
    void forgetRecent(const QString& path);
    /// The session has no runs if none was stored.
    KeptSession lastSession() const;
    void setLastSession(const KeptSession& session);
    /// The runs whose marks or notes the user has changed.
    std::vector<KeptRun> markedRuns() const;
    void setMarkedRuns(const std::vector<KeptRun>& runs);
    bool showsSidebar() const;
    void setShowsSidebar(bool shows);
    ThemeChoice theme() const;
    void setTheme(ThemeChoice theme);
    /// There is no language until the user chooses one.
    std::optional<Language> language() const;
    void setLanguage(Language language);
    QString exportFolder() const;
    void setExportFolder(const QString& folder);

    /// The window's size and place, and its named splitters.
    void saveLayout(const QWidget& window);
    void restoreLayout(QWidget& window) const;
    /// Restores the splitters in a part of the window that is made later.
    void restoreSplitters(QWidget& part) const;

private:
    QVariant value(const QString& key) const;
    void setValue(const QString& key, const QVariant& value);

    QSettings* m_settings;
};

} // namespace npuscope
