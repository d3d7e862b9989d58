#include "style/sheet.h"

#include "present/quantities.h"
#include "style/text.h"
#include "style/theme.h"

namespace npuscope {
namespace {

QString sheetText(const QString& text)
{
    constexpr qsizetype longest = 2000;
    return (text.size() > longest ? text.left(longest) + u'…' : text).toHtmlEscaped();
}

} // namespace

Sheet::Sheet(const QString& name)
{
    setAccessibleName(name);
    setFrameShape(NoFrame);
    setOpenLinks(false);
    setTabChangesFocus(true);
    setFont(uiFont(12));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumSize(120, 40);
    document()->setDocumentMargin(0);
    connect(
        this, &QTextBrowser::anchorClicked, this,
        [this](const QUrl& link) { std::function(m_actions.at(link.fragment().toUInt()))(); },
        Qt::QueuedConnection);
}

void Sheet::begin()
{
    m_html.clear();
    m_actions.clear();
}

void Sheet::closeTable()
{
    m_labelWidth = usualLabelWidth;
    if (std::exchange(m_inTable, false))
        m_html += "</table>";
}

void Sheet::addHeading(const QString& text)
{
    closeTable();
    m_html += QStringLiteral("<p style='margin:%1px 0 3px 0; font-size:13px; font-weight:600'>")
                  .arg(m_html.isEmpty() ? 0 : 8) +
              sheetText(text) + "</p>";
}

void Sheet::addRow(const QString& label, const QString& html)
{
    if (!std::exchange(m_inTable, true))
        m_html += "<table width='100%' cellspacing='0' cellpadding='1'>";
    m_html += QStringLiteral("<tr><td width='%1' style='color:").arg(m_labelWidth) + theme().muted.name() +
              "'>" + sheetText(label) + "</td><td>" + html + "</td></tr>";
}

void Sheet::addFact(const QString& label, const QString& value)
{
    if (!value.isEmpty())
        addRow(label, sheetText(value));
}

void Sheet::makeRoomFor(const QString& label)
{
    constexpr int widest = 150;
    m_labelWidth = std::clamp(fontMetrics().horizontalAdvance(label) + 12, m_labelWidth, widest);
}

void Sheet::addLink(const QString& label, const QString& value, const std::function<void()>& action)
{
    addRow(label, QStringLiteral("<a style='text-decoration:none' href='#%1'>").arg(m_actions.size()) +
                      sheetText(value.left(160)) + "</a>");
    m_actions.push_back(action);
}

void Sheet::addShare(const QString& label, double share, const QColor& colour)
{
    const int filled = std::clamp(qRound(share * 70), 1, 70);
    addRow(label, QStringLiteral("<table width='100%' cellspacing='0' cellpadding='0'><tr><td width='") +
                      QString::number(filled) + "%' bgcolor='" + (share > 0 ? colour : theme().card).name() +
                      "'></td><td>&nbsp;" + qt(formatShare(share, 0)).toHtmlEscaped() + "</td></tr></table>");
}

void Sheet::addLine(const QString& text, bool strong)
{
    closeTable();
    m_html += QStringLiteral("<p style='margin:1px 0; %1'>")
                  .arg(strong ? QStringLiteral("font-weight:600") : "color:" + theme().muted.name()) +
              sheetText(text) + "</p>";
}

void Sheet::end()
{
    closeTable();
    setHtml(m_html);
}

} // namespace npuscope
