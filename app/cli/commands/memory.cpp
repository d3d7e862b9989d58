#include "base/keys.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "export/memory_writers.h"
#include "export/table_writers.h"
#include "present/wording.h"

namespace npuscope {

namespace {

struct MemoryFlags : RunFlags {
    std::string newPath;
    std::string by;
};

/// In a run of snapshots alone, `--device` names a device of a snapshot, which the question chooses.
Subject openForMemory(Inputs& inputs, InputOptions input, std::optional<int> preferredRank = {})
{
    const RunPtr run = inputs.open(input);
    if (run->ranks.empty() && !run->attachments.snapshots.empty())
        input.device.reset();
    return inputs.subjectOf(*run, input, preferredRank);
}

std::string memoryAsText(const MemoryAnswer& answer, std::size_t mostRows, Translator translate)
{
    std::string text =
        textLines({answer.headline}, translate) + textLines(answer.remarks, translate, "  ") + '\n';
    for (const MemoryAdvice& advice : answer.advice)
        text += textLines({advice.because}, translate) + textLines({advice.remedy}, translate, "  ") + '\n';
    return text + tableAsText(withoutBlankColumns(answer.table.firstRows(mostRows)), translate);
}

void printMemory(const MemoryAnswer& answer, const Message& caption, Format format, const OutputOptions& output,
                 const Console& console)
{
    switch (format) {
    case Format::Json: deliver(memoryAsJson(answer, console.translate), output, console); break;
    case Format::Text:
        deliver(memoryAsText(answer, output.mostRows(), console.translate), output, console);
        break;
    default: deliverTable(answer.table, format, "memory", caption, output, console);
    }
}

void printMemoryDifference(const MemoryDifference& answer, const Message& caption, Format format,
                           const OutputOptions& output, const Console& console)
{
    const Translator translate = console.translate;
    switch (format) {
    case Format::Json: deliver(memoryDifferenceAsJson(answer, translate), output, console); break;
    case Format::Text:
        deliver(textLines({answer.headline}, translate) + textLines(answer.remarks, translate, "  ") + '\n' +
                    tableAsText(answer.table.firstRows(output.mostRows()), translate),
                output, console);
        break;
    default:
        for (const Message& remark : answer.remarks)
            console.warn(remark);
        deliverTable(answer.table, format, "memory", caption, output, console);
    }
}

Exit executeMemory(const MemoryFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const MemoryRequest request{.by = valueOfKey(allOwnerKinds, flags.by),
                                .device = flags.input.device,
                                .prefersSnapshot = !flags.input.with.empty()};
    const Subject base = openForMemory(inputs, flags.input);
    if (flags.newPath.empty()) {
        printMemory(askMemory(base, request), captionOf(base), format, flags.output, console);
        return Exit::Done;
    }
    InputOptions input = flags.input;
    input.path = flags.newPath;
    input.with.clear();
    const Subject other =
        openForMemory(inputs, input, base.figures ? base.figures->device->rank : std::nullopt);
    const Message caption =
        captionOfPair(asText(base.run->name), base.figures, asText(other.run->name), other.figures);
    printMemoryDifference(askMemoryDifference({base, other}, request), caption, format, flags.output, console);
    return Exit::Done;
}

void addMemoryFlags(CLI::App& parser, MemoryFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_option("NEW", flags.newPath, "help.memory-new");
    parser.add_option("--by", flags.by, "help.memory-by")->check(oneOfKeys(allOwnerKinds));
}

} // namespace

extern const Command memoryCommand = commandOf("memory", "JOB_DIR --by module", addMemoryFlags, executeMemory);

} // namespace npuscope
