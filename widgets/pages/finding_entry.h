#pragma once

#include "findings/finding.h"
#include "present/palette.h"
#include "questions/summary_question.h"
#include "state/focus.h"
#include "style/controls.h"

namespace npuscope {

/// One finding with its evidence, its symptoms, what to try, and links to where it shows.
class FindingEntry : public QWidget {
    Q_OBJECT
public:
    /// A row has shown the title already, and an entry of the plan has the link to the timeline.
    enum class Place : std::uint8_t { Alone, UnderRow, InPlan };

    FindingEntry(Focus& focus, const Finding& finding, const SummaryAnswer& summary, Place place);

    static QColor colourOf(Severity severity);

    /// Lines of code, or a command, with a link that copies them.
    static QWidget* makeCodeBox(std::string_view code);

    /// Puts up to two buttons at the start of `links`: one that adds a rank which the finding names and the run
    /// lacks, and one that shows the finding in the timeline.
    static void prependMainLinks(QBoxLayout& links, Focus& focus, const Finding& finding,
                                 const Diagnosis& diagnosis);
    /// The finding must have `ranksToCompare`.
    static QPushButton* makeComparisonLink(Focus& focus, const Finding& finding);

private:
    static QBoxLayout* makeLinks(Focus& focus, const Finding& finding);
};

} // namespace npuscope
