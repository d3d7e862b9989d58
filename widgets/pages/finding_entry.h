#pragma once

#include "findings/finding.h"
#include "present/palette.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// One finding with its evidence, its symptoms, what to try, and links to where it shows.
class FindingEntry : public QWidget {
    Q_OBJECT
public:
    enum class Title : std::uint8_t { Shown, Elsewhere };

    FindingEntry(Focus& focus, const Finding& finding, const Diagnosis& diagnosis, Title title);

    static QColor colourOf(Severity severity);

    /// A line for each, with what it needs.
    static QString listNotChecked(const std::vector<NotChecked>& rules);

    /// The finding must have `ranksToCompare`.
    static QPushButton* makeComparisonLink(Focus& focus, const Finding& finding);

private:
    QLayout* makeLinks(Focus& focus, const Finding& finding);
};

} // namespace npuscope
