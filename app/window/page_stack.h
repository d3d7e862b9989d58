#pragma once

#include "pages/compare_page.h"
#include "pages/page.h"

namespace npuscope {

/// The row of tabs, the choice of rank, and the pages under them. A page is made when it is first needed.
class PageStack : public QWidget {
    Q_OBJECT

public:
    explicit PageStack(Focus& focus);

    static QString titleOf(const PageEntry& page);
    std::string currentKey() const;
    bool isComparing() const { return &current() == m_compare; }
    Page& current() const { return *static_cast<Page*>(m_pages->currentWidget()); }
    void showPage(const std::string& key);
    /// Makes it if need be.
    ComparePage& comparePage();
    bool hasComparePage() const { return m_compare != nullptr; }

signals:
    void pageChanged();
    /// Before it is shown. Not for the first page, which is there from the start.
    void pageMade(npuscope::Page& page);

private:
    Page& pageAt(int tab);
    void listDevices();
    void dimEmptyPages();

    Focus& m_focus;
    QTabBar* m_tabs = new DimmingTabBar;
    QComboBox* m_device = makeCombo(tr("Rank"));
    QStackedWidget* m_pages = new QStackedWidget;
    /// Null until made.
    std::vector<Page*> m_pagesByTab;
    ComparePage* m_compare = nullptr;
};

} // namespace npuscope
