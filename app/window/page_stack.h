#pragma once

#include "pages/page.h"

class QStackedWidget;
class QTabBar;

namespace npuscope {

class ComparePage;

/// The row of tabs, the choice of rank, and the pages under them.
class PageStack : public QWidget {
    Q_OBJECT

public:
    explicit PageStack(Focus& focus);

    /// In the order of `PageId`.
    static QStringList titles();
    PageId currentId() const;
    Page& current() const;
    void showPage(PageId page);
    ComparePage& comparePage() const { return *m_compare; }

signals:
    void pageChanged();
    void exportRequested();

private:
    void listDevices();

    Focus& m_focus;
    QTabBar* m_tabs;
    QComboBox* m_device;
    QStackedWidget* m_pages;
    ComparePage* m_compare;
};

} // namespace npuscope
