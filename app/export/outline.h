#pragma once

#include "present/table.h"
#include "questions/summary_question.h"

namespace npuscope {

/// The parts of a report that text, Markdown and HTML share.
struct ReportOutline {
    Message verdict;
    std::vector<Message> remarks;
    std::vector<std::pair<Message, Table>> sections;
};

std::string outlineAsText(const ReportOutline& outline, Translator translate);
std::string outlineAsMarkdown(const ReportOutline& outline, Translator translate);

/// One run, to paste into a bug report: its headline, findings and largest op types.
ReportOutline outlineOfRun(const SummaryAnswer& summary, std::size_t top);

} // namespace npuscope
