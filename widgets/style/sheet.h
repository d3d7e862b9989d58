#pragma once

#include <QTextBrowser>

#include <functional>

namespace npuscope {

/// Selectable text in sections of labelled facts. All that is added is escaped.
class Sheet : public QTextBrowser {
    Q_OBJECT

public:
    explicit Sheet(const QString& name);

    void begin();
    void addHeading(const QString& text);
    /// An empty `value` adds nothing.
    void addFact(const QString& label, const QString& value);
    /// Widens the column of labels, within a limit, to hold this one. Call it before the first row under a
    /// heading.
    void makeRoomFor(const QString& label);
    void addLink(const QString& label, const QString& value, const std::function<void()>& action);
    void addShare(const QString& label, double share, const QColor& colour);
    void addLine(const QString& text, bool strong = false);
    void end();

private:
    void addRow(const QString& label, const QString& html);
    void closeTable();

    static constexpr int usualLabelWidth = 92;

    QString m_html;
    int m_labelWidth = usualLabelWidth;
    bool m_inTable = false;
    std::vector<std::function<void()>> m_actions;
};

} // namespace npuscope
