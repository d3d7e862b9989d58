#include "comparing/differences_card.h"

#include "present/comparison_tables.h"
#include "style/text.h"
#include "tables/table_view.h"

#include <QMenu>

namespace npuscope {

DifferencesCard::DifferencesCard()
    : m_matching(
          makeCombo(tr("Pair ops"), {tr("By type"), tr("By family"), tr("By framework op"), tr("By scope")})),
      m_showAll(makeLink(tr("Show all"), [this] { narrowTo({}, {}); })),
      m_pair(makeLink({}, [this] { offerPairs(); })), m_table(new TableView(tr("Op differences"))),
      m_card(new Card(tr("Operators"), m_table))
{
    for (QWidget* control : std::initializer_list<QWidget*>{m_showAll, m_pair, m_matching})
        m_card->addControl(control);
    setLayout(column({m_card}));
    connect(m_matching, &QComboBox::activated, this, [this] {
        m_pairs.clear();
        emit pairingChanged();
    });
    connect(m_table, &TableView::rowChosen, this, [this](std::size_t line) {
        updatePairLink();
        emit rowChosen(m_rows[line]);
    });
    connect(m_table, &TableView::rowActivated, this,
            [this](std::size_t line) { emit rowActivated(m_rows[line]); });
}

void DifferencesCard::resetFor(Matching matching)
{
    m_pairs.clear();
    m_matching->setCurrentIndex(static_cast<int>(matching));
}

Matching DifferencesCard::matching() const
{
    return allMatchings[m_matching->currentIndex()];
}

void DifferencesCard::setDifferences(std::shared_ptr<const OpDifferences> differences, const QString& hint)
{
    m_differences = std::move(differences);
    m_card->setHint(hint);
    narrowTo({}, {});
}

void DifferencesCard::narrowTo(const QString& title, const std::vector<Cause>& causes)
{
    const auto belongs = [&](const KernelTime& kernel) {
        return std::ranges::any_of(causes, [&](const Cause& cause) { return cause.holds(kernel); });
    };
    m_rows.clear();
    std::ranges::copy_if(m_differences->rows, std::back_inserter(m_rows), [&](const OpDifference& each) {
        return causes.empty() || std::ranges::any_of(each.base.kernels, belongs) ||
               std::ranges::any_of(each.other.kernels, belongs);
    });
    // Where the leading rows have a note, it says more than the units do.
    const bool noted = std::ranges::any_of(std::span(m_rows).first(std::min<std::size_t>(3, m_rows.size())),
                                           [](const OpDifference& each) { return !changeKeys(each).empty(); });
    m_table->setSpareColumns({"base_count", "new_count", "base_unit", noted ? "new_unit" : "remark"});
    m_table->setTable(opDifferenceTable(m_rows, m_differences->matching == Matching::Family));
    m_card->setTitle(causes.empty() ? tr("Operators") : title);
    m_card->setMessage(m_rows.empty() ? tr("No op is behind this") : QString(),
                       causes.empty() ? tr("Neither side has ops in its window.")
                                      : tr("It is time in which nothing ran. The Utilization page lists the "
                                           "longest idle gaps of each run."));
    m_showAll->setVisible(!causes.empty());
    updatePairLink();
}

void DifferencesCard::showKey(std::uint32_t key)
{
    const QSignalBlocker quiet(this);
    if (const auto found = std::ranges::find(m_rows, key, &OpDifference::key); found != m_rows.end())
        m_table->setCurrentRow(found - m_rows.begin());
}

Table DifferencesCard::shownTable() const
{
    return m_table->shownTable();
}

void DifferencesCard::updatePairLink()
{
    const std::optional<std::size_t> line = m_table->currentRow();
    const bool isLeftover = line && !m_rows[*line].onBothSides();
    m_pair->setText(isLeftover ? tr("Pair with…") : tr("Unpair…"));
    m_pair->setVisible(isLeftover || !m_pairs.empty());
}

void DifferencesCard::offerPairs()
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setStyleSheet(QStringLiteral("QMenu { menu-scrollable: 1; }"));
    const auto add = [&](const QString& title, const std::function<void()>& change) {
        menu->addAction(elidedName(menu->fontMetrics(), title, 520).replace(u'&', QStringLiteral("&&")), this,
                        [this, change] {
                            change();
                            emit pairingChanged();
                        });
    };
    const std::optional<std::size_t> line = m_table->currentRow();
    if (const OpDifference* chosen = line && !m_rows[*line].onBothSides() ? &m_rows[*line] : nullptr) {
        const bool inBase = chosen->base.unit.has_value();
        for (const OpDifference& other : m_differences->rows) {
            if (other.onBothSides() || other.base.unit.has_value() == inBase)
                continue;
            add(QStringLiteral("%1 (%2)").arg(qt(other.name), durationText(other.base.time + other.other.time)),
                [this, base = inBase ? chosen->name : other.name, added = inBase ? other.name : chosen->name] {
                    m_pairs[added] = base;
                });
        }
        if (menu->isEmpty())
            menu->addAction(tr("The other run has no op left over"))->setEnabled(false);
    }
    for (const auto& [added, base] : m_pairs)
        add(tr("Unpair %1 from %2").arg(qt(added), qt(base)), [this, name = added] { m_pairs.erase(name); });
    menu->popup(m_pair->mapToGlobal(m_pair->rect().bottomLeft()));
}

} // namespace npuscope
