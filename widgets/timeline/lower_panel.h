#pragma once

#include "style/controls.h"
#include "timeline/timeline_view.h"

namespace npuscope {

/// The tabs under a timeline. Only their titles show until there is something to read, so that the lanes have
/// the room.
class LowerPanel : public QWidget {
    Q_OBJECT

public:
    /// `aside` stands beside the titles.
    LowerPanel(TimelineView& timeline, const std::vector<std::pair<QString, QWidget*>>& tabs, QWidget* aside);

    /// Returns the content of the current tab, whether the panel is open or not.
    QWidget* current() const { return m_stack->currentWidget(); }
    bool isOpen() const { return !m_stack->isHidden(); }
    void setCurrent(QWidget* tab);
    void setTitle(QWidget* tab, const QString& title);
    /// Opens the panel, unless the user has closed it.
    void offer();
    /// The user opens or closes it.
    void toggle();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void setOpen(bool opens);

    TimelineView& m_timeline;
    QTabBar* m_tabs = makeSmallTabs({});
    QStackedWidget* m_stack = new QStackedWidget;
    QPushButton* m_toggle = makeSmallButton({}, [this] { toggle(); });
    int m_openHeight = 215;
    bool m_wasClosedByUser = false;
};

} // namespace npuscope
