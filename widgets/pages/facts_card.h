#pragma once

#include "present/attachment_facts.h"
#include "style/controls.h"

namespace npuscope {

/// What `summary` says of a run's logs, monitors and side files. It is hidden while there are none.
class FactsCard : public Card {
public:
    FactsCard();

    void setFacts(const std::vector<AttachmentFacts>& attachments);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// It takes no more height than its facts need.
    void fitHeight();

    CardScroller* m_scroller;
    Table m_table;
};

} // namespace npuscope
