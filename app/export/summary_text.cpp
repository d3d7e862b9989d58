#include "export/summary_text.h"

#include "base/unicode.h"
#include "export/diagnosis_writers.h"
#include "export/table_writers.h"
#include "present/wording.h"

namespace npuscope {
namespace {

std::string factsAsText(std::span<const Fact> facts, Translator translate)
{
    constexpr std::size_t labelWidth = 18;
    std::string text;
    for (const Fact& fact : facts) {
        const std::string label = translate(fact.label);
        const std::string padding(labelWidth - std::min(displayWidth(label), labelWidth - 1), ' ');
        text += fmt::format("  {}{}{}\n", label, padding, printable(translate(fact.value)));
    }
    return text;
}

std::string budgetAsText(const BudgetSummary& budget, Translator translate)
{
    Table table = budgetTable(budget.rows);
    // A row only names the rules of its findings, whose sentences follow further down.
    for (std::size_t index = 0; index < budget.rows.size(); ++index) {
        std::vector<Message> rules;
        for (const Finding* finding : budget.rows[index].findings)
            rules.emplace_back("rule." + finding->id);
        table.rows[index].back() = cellOf(joined(" · ", rules));
    }
    table.columns.front().title = budget.title;
    return "  " + translate(budget.headline) + "\n\n" +
           tableAsText(withoutBlankColumns(table), translate, "  ") + '\n';
}

std::string kernelAsText(const KernelAnswer& kernel, Translator translate)
{
    std::string text = textLines({kernel.headline, kernel.launch}, translate, "  ");
    for (const auto& [title, table] : kernel.sections())
        text += "\n  " + translate(title) + '\n' + tableAsText(table, translate, "    ");
    return text + "\n  " + translate("kernel-test.advice") + '\n' +
           textLines(kernel.advice, translate, "    - ");
}

} // namespace

std::string summaryAsText(const SummaryAnswer& summary, Translator translate)
{
    const Run& run = *summary.subject.run;
    std::string text = printable(translate(joined(": ", {asText(run.name), summary.source})));
    for (const Message& label : summary.labels)
        text += " · " + translate(label);
    text += '\n';
    for (const DeviceSummary& device : summary.devices) {
        text += '\n' + textLines({device.name}, translate);
        if (device.budget)
            text += budgetAsText(*device.budget, translate);
        for (const KernelAnswer& kernel : device.kernels)
            text += (&kernel == &device.kernels.front() ? "" : "\n") + kernelAsText(kernel, translate);
        text += factsAsText(device.facts, translate);
        if (!device.remark.empty())
            text += '\n' + textLines({device.remark}, translate, "  ");
        for (const Table& table : device.tables)
            text += '\n' + tableAsText(table, translate, "  ");
    }
    for (const auto& [title, facts, remarks] : summary.attachments)
        text += '\n' + textLines({title}, translate) + factsAsText(facts, translate) +
                textLines(remarks, translate, "  ");
    const bool isKernelTest = !summary.devices.empty() && !summary.devices.front().kernels.empty();
    if (!isKernelTest || !summary.findingsOfKernelTest().empty())
        text += diagnosisInBrief(*summary.diagnosis, translate);
    const std::vector<Message> notes = run.notes();
    if (!notes.empty())
        text += '\n';
    for (const Message& note : notes)
        text += printable(translate("cli.note", note)) + '\n';
    return text;
}

} // namespace npuscope
