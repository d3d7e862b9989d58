#include "window/sidebar.h"

#include "present/wording.h"
#include "style/text.h"
#include "style/theme.h"
#include "window/run_words.h"

#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>

namespace npuscope {
namespace {

constexpr int sourceRole = Qt::UserRole;
constexpr int figureRole = Qt::UserRole + 1;
constexpr int labelRole = Qt::UserRole + 2;
constexpr int sideRole = Qt::UserRole + 3;

class RunPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {100, 74}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QString side = index.data(sideRole).toString();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option.state.testFlag(QStyle::State_HasFocus) &&
                                option.state.testFlag(QStyle::State_KeyboardFocusChange)
                            ? QPen(theme().accent)
                            : Qt::NoPen);
        painter->setBrush(option.state.testFlag(QStyle::State_Selected) || !side.isEmpty() ? theme().selected
                                                                                           : theme().card);
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 2.5, -0.5, -2.5), 6, 6);
        const auto line = [&](int number, const QString& left, const QFont& font, const QColor& colour,
                              const QString& right, const QColor& rightColour) {
            QRect box(option.rect.left() + 11, option.rect.top() + 8 + 19 * number, option.rect.width() - 21,
                      19);
            painter->setFont(uiFont(11, QFont::Medium));
            painter->setPen(rightColour);
            painter->drawText(box, Qt::AlignRight | Qt::AlignVCenter, right);
            box.adjust(0, 0, right.isEmpty() ? 0 : -painter->fontMetrics().horizontalAdvance(right) - 6, 0);
            painter->setFont(font);
            painter->setPen(colour);
            painter->drawText(box, Qt::AlignVCenter, elidedName(painter->fontMetrics(), left, box.width()));
        };
        line(0, index.data().toString(), uiFont(13, QFont::DemiBold), theme().text, side, theme().accent);
        line(1, index.data(sourceRole).toString(), uiFont(12), theme().muted, {}, {});
        line(2, index.data(figureRole).toString(), uiFont(12), theme().text, index.data(labelRole).toString(),
             theme().muted);
        painter->restore();
    }
};

} // namespace

Sidebar::Sidebar(Session& session) : m_session(session)
{
    setObjectName("sidebar");
    setMinimumWidth(170);
    m_list->setAccessibleName(tr("Runs"));
    m_list->setItemDelegate(new RunPainter(m_list));
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QLabel* title = makeMutedLabel(tr("RUNS"), 11);
    title->setIndent(8);
    QLabel* hint = makeMutedLabel(tr("Drop folders, traces or logs here"));
    hint->setAlignment(Qt::AlignCenter);
    hint->setWordWrap(true);
    setLayout(column({title, {m_list, 1}, hint}, 6));
    layout()->setContentsMargins(8, 12, 9, 18);

    connect(m_list, &QListWidget::currentRowChanged, this, [this](int line) {
        if (line >= 0)
            emit runChosen(RunPtr(m_runs[line]));
    });
    connect(m_list, &QListWidget::customContextMenuRequested, this, &Sidebar::showMenu);
}

void Sidebar::setRuns(const std::vector<RunPtr>& runs)
{
    const QSignalBlocker quiet(m_list);
    m_runs = runs;
    m_list->clear();
    for (const RunPtr& run : runs) {
        auto* item = new QListWidgetItem(qt(run->name), m_list);
        item->setToolTip(toolTipText(qt(run->name), {qt(describeSource(*run)), qt(run->path)}));
        item->setData(sourceRole, qt(describeSource(*run)));
        item->setData(figureRole, RunWords::headlineOf(*run));
        item->setData(labelRole, RunWords::labelOf(*run));
    }
}

void Sidebar::setCurrent(const RunPtr& run)
{
    const QSignalBlocker quiet(m_list);
    m_list->setCurrentRow(static_cast<int>(std::ranges::find(m_runs, run) - m_runs.begin()));
}

void Sidebar::setCompared(const RunPtr& base, const RunPtr& other)
{
    for (int line = 0; line < m_list->count(); ++line) {
        const bool isBase = m_runs[line] == base;
        const bool isNew = m_runs[line] == other;
        const QString side = isBase ? tr("base") : tr("new");
        m_list->item(line)->setData(sideRole, isBase != isNew ? side : QString());
    }
}

void Sidebar::showMenu(const QPoint& at)
{
    const int line = m_list->indexAt(at).isValid() ? m_list->indexAt(at).row() : m_list->currentRow();
    if (line < 0)
        return;
    const RunId run = m_runs[line]->id;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Compare as base"), this, [this, run] { emit compareRequested(run, 0); });
    menu->addAction(tr("Compare as new"), this, [this, run] { emit compareRequested(run, 1); });
    menu->addAction(tr("Rename…"), this, [this, run] { emit renameRequested(run); });
    menu->addAction(tr("Move up"), this, [this, run] { m_session.move(run, -1); })->setEnabled(line > 0);
    menu->addAction(tr("Move down"), this, [this, run] { m_session.move(run, 1); })
        ->setEnabled(line + 1 < m_list->count());
    menu->addAction(tr("Close"), this, [this, run] { m_session.close(run); });
    menu->popup(m_list->viewport()->mapToGlobal(at));
}

} // namespace npuscope
