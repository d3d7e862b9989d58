#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFrame>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>
#include <QStackedLayout>
#include <QStackedWidget>
#include <QTabBar>
#include <array>
#include <functional>

namespace npuscope {

/// The label shows plain text, so names from a capture are never taken for markup.
QLabel* makeLabel(const QString& text = {}, int pixels = 13, QFont::Weight weight = QFont::Normal);
QLabel* makeMutedLabel(const QString& text = {}, int pixels = 12);
/// The text wraps and can be selected. `tone` is as in `setTone`.
QLabel* makeText(const QString& text, const char* tone = "", QFont::Weight weight = QFont::Normal,
                 int pixels = 13);
/// A paragraph is wrapped text in small, muted type.
QLabel* makeParagraph(const QString& text = {});
/// A small button, for an action beside text or in a card's header.
QPushButton* makeSmallButton(const QString& text, const std::function<void()>& action = {});
/// Text that leads somewhere, such as a file's name.
QPushButton* makeLink(const QString& text, const std::function<void()>& action);
/// A button under which `menu` drops down.
QPushButton* makeMenuButton(const QString& text, QMenu* menu);
/// `tone` is as in `setTone`.
QPushButton* makeButton(const QString& text, const std::function<void()>& action, const char* tone = "");
/// It gives way instead of widening its parent.
QPushButton* makeElidedLink(const QString& text, const std::function<void()>& action);
/// The splitter's sizes are remembered under `name`. Each pane comes with its first size.
QSplitter* makeSplitter(const char* name, Qt::Orientation orientation,
                        std::initializer_list<std::pair<QWidget*, int>> panes);
/// `name` is what a screen reader says.
QComboBox* makeCombo(const QString& name, const QStringList& items = {}, int widestItemChars = 0);
QLineEdit* makeField(const QString& hint, int width);
QTabBar* makeSmallTabs(const QStringList& titles);
/// A tab with no content is hidden, and cannot be reached.
void offerTab(QTabBar& tabs, int tab, bool hasContent);
/// `tone` is "muted", "warm", "better", "link", "small", "primary" or empty.
void setTone(QWidget* widget, const char* tone);

/// Something to put into a box; null is a stretch.
struct BoxItem {
    BoxItem(QWidget* child, int share = 0) : widget(child), stretch(share) {}
    BoxItem(QLayout* child, int share = 0) : layout(child), stretch(share) {}
    BoxItem(std::nullptr_t) : stretch(1) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};

QBoxLayout* row(std::initializer_list<BoxItem> items, int spacing = 10);
QBoxLayout* column(std::initializer_list<BoxItem> items, int spacing = 10);
QWidget* widgetOf(QLayout* layout);
/// A frame that looks like a card and has no title.
QFrame* frameOf(QLayout* layout, QMargins margins);
QStackedWidget* stackOf(std::initializer_list<QWidget*> widgets);
/// Deletes the layout's widgets later, since a link among them may be what led here.
void clearLayout(QLayout* layout);
/// The dialog deletes itself when it is closed.
QDialog* makeDialog(QWidget* parent, const QString& title, QLayout* content,
                    QDialogButtonBox::StandardButtons buttons, QSize size = {});

/// An area that scrolls up and down on the background of its card.
class CardScroller : public QScrollArea {
public:
    explicit CardScroller(const QString& name);

    /// Deletes the old content later, since a link in it may be what led here.
    void setContent(QWidget* content);
};

/// One line that gives way instead of widening its parent, with the whole text as its tool tip.
class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(int pixels = 13, QFont::Weight weight = QFont::Normal, const char* tone = "");

    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

/// Shows its content, or in its place a sentence on why there is none.
class OrMessage : public QWidget {
    Q_OBJECT

public:
    explicit OrMessage(QWidget* content);

    /// An empty `title` shows the content.
    void setMessage(const QString& title, const QString& advice = {});

private:
    QStackedLayout* m_stack;
    QLabel* m_title;
    QLabel* m_advice;
};

/// A titled panel.
class Card : public QFrame {
    Q_OBJECT

public:
    /// A subclass that makes its own content passes none, and calls `setBody`.
    explicit Card(const QString& title = {}, QWidget* content = nullptr, const QString& hint = {});

    QString title() const { return m_title->text(); }
    void setTitle(const QString& title) { m_title->setText(title); }
    void setHint(const QString& hint) { m_hint->setText(hint); }
    void addControl(QWidget* control) { m_header->addWidget(control); }
    /// The message takes the place of the content while `title` is not empty.
    void setMessage(const QString& title, const QString& advice = {});

protected:
    void setBody(QWidget* content);

private:
    ElidedLabel* m_title;
    ElidedLabel* m_hint;
    QBoxLayout* m_header;
    OrMessage* m_body = nullptr;
};

/// A headline figure.
class Tile : public QFrame {
    Q_OBJECT

public:
    Tile();

    void set(const QString& title, const QString& value, const QString& remark);

private:
    ElidedLabel* m_title;
    ElidedLabel* m_value;
    ElidedLabel* m_remark;
};

/// Four tiles in a row.
class TileRow : public QWidget {
    Q_OBJECT

public:
    TileRow();

    Tile& operator[](std::size_t index) { return *m_tiles.at(index); }

private:
    std::array<Tile*, 4> m_tiles{};
};

} // namespace npuscope
