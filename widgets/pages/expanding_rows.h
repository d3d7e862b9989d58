#pragma once

#include "style/controls.h"

#include <QAbstractButton>
#include <optional>
#include <vector>

namespace npuscope {

/// One line that opens to show more: a title, then a bar with its figures, or a value, or a remark.
class ExpandingRow : public QAbstractButton {
    Q_OBJECT
public:
    struct Content {
        /// The title wraps in a row that has neither a bar nor a remark.
        QString title;
        QColor colour;
        /// The length of the bar, as a share of its room. A row without a bar gets a mark in its colour.
        std::optional<double> bar{};
        QString value{};
        QString share{};
        /// A row with a bar has its remark only as a tool tip.
        QString remark{};
        /// The numbers that stand after the bar.
        std::vector<std::int64_t> badges{};
    };

    static constexpr int lineHeight = 26;

    explicit ExpandingRow(Content content);

    QSize sizeHint() const override { return {400, lineHeight}; }
    int heightForWidth(int width) const override;
    const Content& content() const { return m_content; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    bool wraps() const { return !m_content.bar && m_content.remark.isEmpty(); }
    /// The room of a title that wraps, in a row of that width.
    int roomOfTitle(int width) const;

    Content m_content;
};

/// A list of `ExpandingRow`s, of which one is open at a time.
class ExpandingRows : public QWidget {
    Q_OBJECT
public:
    ExpandingRows();

    /// `details` is called when the row is first opened.
    void add(ExpandingRow::Content content, const std::function<QWidget*()>& details);

signals:
    void heightChanged();
};

/// Makes a checkable button show and hide the widget that is returned. It gets what `details` gives when it is
/// first shown, and is then scrolled into view.
QWidget* makeDetailsOf(QAbstractButton* opener, const std::function<QWidget*()>& details);

} // namespace npuscope
