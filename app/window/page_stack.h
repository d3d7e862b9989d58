#pragma once

#include "pages/compare_page.h"
#include "pages/page.h"

namespace npuscope {

/// The row of tabs, the choice of rank, and the pages under them. A page is made when it is first needed.
class PageStack : public QWidget {
    Q_OBJECT

public:
    explicit PageStack(Focus& focus);

    /// Puts controls into the row of tabs, before them and at its end.
    void addToTopBar(QLayout* leading, QWidget* trailing);
    static QString titleOf(const PageEntry& page);
    std::string currentKey() const;
    bool isComparing() const { return &current() == m_compare; }
    Page& current() const { return *static_cast<Page*>(m_pages->currentWidget()); }
    void showPage(const std::string& key);
    /// Makes the page if need be.
    ComparePage& comparePage();
    bool hasComparePage() const { return m_compare != nullptr; }

signals:
    void pageChanged();
    /// A page was made and is not shown yet. The first page is there from the start, and is not announced.
    void pageMade(npuscope::Page& page);

private:
    Page& pageAt(int tab);
    void listDevices();
    void dimEmptyPages();

    Focus& m_focus;
    QTabBar* m_tabs;
    QBoxLayout* m_topBar = nullptr;
    QComboBox* m_device = makeCombo(tr("Rank"));
    QStackedWidget* m_pages = new QStackedWidget;
    /// A page is null until it is made.
    std::vector<Page*> m_pagesByTab;
    ComparePage* m_compare = nullptr;
};

} // namespace npuscope
