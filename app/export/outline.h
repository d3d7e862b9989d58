#pragma once

#include "present/table.h"
#include "questions/summary_question.h"

namespace npuscope {

struct OutlineList {
    struct Item {
        Message text;
        /// Lines to copy. There may be none.
        std::string code{};
    };

    Message title;
    bool isNumbered = false;
    std::vector<Item> items{};
    /// Sentences that follow the items.
    std::vector<Message> remarks{};
};

/// The parts of a report that text, Markdown and HTML share.
struct ReportOutline {
    Message verdict;
    std::vector<Message> remarks;
    std::vector<std::pair<Message, Table>> sections;
    /// Only the outline of a run has lists. Markdown puts them before the sections.
    std::vector<OutlineList> lists{};
};

std::string outlineAsText(const ReportOutline& outline, Translator translate);
std::string outlineAsMarkdown(const ReportOutline& outline, Translator translate);

/// One run, to paste into a bug report: its headline, plan, findings and largest op types.
ReportOutline outlineOfRun(const SummaryAnswer& summary, std::size_t top);

} // namespace npuscope
