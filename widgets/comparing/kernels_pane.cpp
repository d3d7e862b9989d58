#include "comparing/kernels_pane.h"

#include "present/comparison_tables.h"
#include "present/comparison_text.h"
#include "style/text.h"

#include <QStringLiteral>

namespace npuscope {

KernelsPane::KernelsPane()
    : m_sides{new ElidedLabel(12, QFont::Normal, "muted"), new ElidedLabel(12, QFont::Normal, "muted")}
{
    m_table->setSpareColumns({"unit"});
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setMinimumWidth(300);
    setLayout(column({row({{m_title, 1}, makeSmallButton(tr("Close"), [this] { hide(); })}),
                      m_sides[0],
                      m_sides[1],
                      {m_table, 1}},
                     1));
    hide();
}

void KernelsPane::showRow(const QString& title, const OpDifference& row, const Comparison& comparison)
{
    const QString work = qt(describeWork(row));
    m_title->setText(work.isEmpty() ? title : title + QStringLiteral(" · ") + work);
    m_sides[0]->setText(
        tr("Base: %1").arg(qt(describeSide(row.base, comparison.base.figures->device->vendor))));
    m_sides[1]->setText(
        tr("New: %1").arg(qt(describeSide(row.other, comparison.other.figures->device->vendor))));
    m_table->setTable(kernelTable(row));
    show();
}

} // namespace npuscope
