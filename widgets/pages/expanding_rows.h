#pragma once

#include "style/controls.h"

#include <QAbstractButton>
#include <optional>

namespace npuscope {

/// One line that opens to show more: a title, perhaps a bar with its figures, and a remark.
class ExpandingRow : public QAbstractButton {
    Q_OBJECT
public:
    struct Content {
        QString title;
        QColor colour;
        /// The start and length of the bar, as shares. A row without a bar gets a mark in its colour.
        std::optional<std::pair<double, double>> bar{};
        QString value{};
        QString share{};
        QString remark{};
        /// A remark that is no finding.
        bool isRemarkQuiet = true;
    };

    explicit ExpandingRow(Content content);

    QSize sizeHint() const override { return {400, 26}; }
    const Content& content() const { return m_content; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Content m_content;
};

/// A list of `ExpandingRow`s that scrolls.
class ExpandingRows : public CardScroller {
    Q_OBJECT
public:
    /// With `mostHeight`, it is as high as its rows up to that, and hidden without any. Else it takes what room
    /// there is.
    explicit ExpandingRows(const QString& name, int mostHeight = 0);

    void clear();
    /// `details` is called when the row is first opened.
    ExpandingRow* add(ExpandingRow::Content content, const std::function<QWidget*()>& details);
    /// The height that the rows need.
    int wantedHeight() const;
    /// Closes all rows but `kept`.
    void closeRows(const ExpandingRow* kept);

signals:
    void opened(npuscope::ExpandingRow* row);
    void heightChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitHeight();

    int m_mostHeight;
    QBoxLayout* m_lines = nullptr;
};

} // namespace npuscope
