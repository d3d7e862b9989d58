#pragma once

#include "style/controls.h"

namespace npuscope {

/// The verdict of a comparison, and one line with what matters most and the first way on. All other notes and
/// ways on are folded under it.
class VerdictPanel : public QWidget {
    Q_OBJECT
public:
    struct Lead {
        QString text;
        std::function<void()> action;
    };

    VerdictPanel();
    /// `notes` has the most important first.
    void setVerdict(const QString& verdict, QStringList notes, bool isSynthetic);
    /// Only the first few leads are shown.
    void setLeads(const std::vector<Lead>& leads);

private:
    void updateFold();

    QLabel* m_verdict = makeText({}, "", QFont::DemiBold, 18);
    ElidedLabel* m_line = new ElidedLabel(12, QFont::Normal, "muted");
    QWidget* m_firstLead = widgetOf(row({}, 0));
    QPushButton* m_more = makeSmallButton({}, [this] {
        m_isOpen = !m_isOpen;
        updateFold();
    });
    QLabel* m_notes = makeParagraph();
    QWidget* m_moreLeads = widgetOf(column({}, 0));
    QWidget* m_folded = widgetOf(row({{m_notes, 11}, {m_moreLeads, 9}}, 20));
    int m_foldedNotes = 0;
    bool m_isOpen = false;
};

} // namespace npuscope
