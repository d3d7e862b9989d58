#include "pages/facts_card.h"

#include "style/text.h"
#include "tables/table_view.h"

#include <QGridLayout>
#include <QResizeEvent>

namespace npuscope {

namespace {

QLayout* gridOfFacts(const std::vector<Fact>& facts)
{
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(5);
    grid->setColumnStretch(1, 1);
    for (int line = 0; const Fact& fact : facts) {
        grid->addWidget(makeMutedLabel(qt(fact.label), 13), line, 0, Qt::AlignTop);
        grid->addWidget(makeText(qt(fact.value)), line++, 1);
    }
    return grid;
}

} // namespace

FactsCard::FactsCard() : m_scroller(new CardScroller(qt(Message("facts.title"))))
{
    setBody(m_scroller);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    offerExport(*this, qt(Message("facts.export")), "facts", [this] { return m_table; });
}

void FactsCard::setFacts(const std::vector<AttachmentFacts>& attachments)
{
    setVisible(!attachments.empty());
    m_table = factsTable(attachments);
    const bool isOfOne = attachments.size() == 1;
    setTitle(qt(isOfOne ? attachments.front().title : Message("facts.title")));
    QBoxLayout* parts = column({}, 8);
    for (const AttachmentFacts& attachment : attachments) {
        if (!isOfOne)
            parts->addWidget(makeText(qt(attachment.title), "", QFont::DemiBold));
        parts->addLayout(gridOfFacts(attachment.facts));
    }
    parts->addStretch(1);
    m_scroller->setContent(widgetOf(parts));
    fitHeight();
}

void FactsCard::fitHeight()
{
    constexpr int headerAndMargins = 54;
    if (const QWidget* facts = m_scroller->widget())
        setMaximumHeight(headerAndMargins +
                         facts->layout()->totalHeightForWidth(m_scroller->viewport()->width()));
}

void FactsCard::resizeEvent(QResizeEvent* event)
{
    Card::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitHeight();
}

} // namespace npuscope
