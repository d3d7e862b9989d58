#pragma once

#include "hotspots/hotspots.h"
#include "present/table.h"
#include "questions/lacks.h"
#include "state/focus.h"
#include "style/controls.h"
#include "tables/table_view.h"

#include <span>

namespace npuscope {

/// A page of the window. It fills itself only when it is shown, and scrolls if the window is too small.
class Page : public QScrollArea {
    Q_OBJECT

public:
    /// What Export writes on this page, as filtered and sorted. A page that has none exports the hotspots.
    struct Export {
        QString name;
        Table table;
        /// A table of hotspots has its query, since its workbook has more sheets about the same ops.
        std::optional<HotspotQuery> hotspots{};
        /// The range and filters that narrow any other table, for its caption.
        std::optional<HotspotQuery> narrowedBy{};
        TableOf of = TableOf::Rank;
    };

    virtual std::optional<Export> exported() const;

protected:
    explicit Page(Focus& focus);

    Focus& focus() const { return m_focus; }
    /// `attached` goes below. While it is not hidden, it takes the place of an explanation.
    void setContent(QLayout* content, QWidget* attached = nullptr);
    /// Makes the page export this table whenever it has rows.
    void setExportedTable(const QString& name, const TableView* table);
    /// Says what was not recorded and how to record it, in place of the content until the next `rebuild`.
    void explain(const QString& title, const QString& advice);
    /// Explains what is lacking, and returns false, unless the device in focus has that capability.
    bool require(Capability need);
    /// Leads to a step in the timeline.
    void openStep(std::size_t step) const;

    /// A page is filled only once the lanes are built and the layers inferred, unless it says that it needs
    /// neither.
    virtual bool needsLanes() const { return true; }
    /// Fills the page for another run, device or theme. There is a run.
    virtual void rebuild() = 0;
    /// It is called for another time range, and after `rebuild`. The charts have marked the range already.
    virtual void followRange() {}
    /// The run has other attachments, options or ranks, and the view stays.
    virtual void followRun() { invalidate(); }
    void invalidate();
    bool isCurrent() const { return !m_stale; }

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Focus& m_focus;
    OrMessage* m_body = nullptr;
    QWidget* m_attached = nullptr;
    QString m_exportName;
    const TableView* m_exported = nullptr;
    bool m_stale = true;
    bool m_rangeStale = true;
    bool m_builtDark = false;
};

/// One page of the window.
struct PageEntry {
    /// The spelling of `--view`. The catalogue has its title under `page.<key>`.
    const char* key;
    Page* (*make)(Focus& focus);
    /// The page's tab is dimmed while this returns false. It is null for a page that always has something.
    bool (*hasContent)(const Run& run, const DeviceView& view) = nullptr;
};

/// Lists the pages in the order of their tabs.
std::span<const PageEntry* const> allPages();

template <class SomePage>
Page* makePage(Focus& focus)
{
    return new SomePage(focus);
}

} // namespace npuscope
