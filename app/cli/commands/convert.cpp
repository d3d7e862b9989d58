#include "cli/command.h"
#include "cli/flags.h"
#include "export/conversion.h"
#include "platform/system.h"

namespace npuscope {

namespace {

Exit executeConvert(const RunFlags& flags, const Console& console)
{
    // Ranks are read once to summarise them and once to write them, unless they fit in this.
    constexpr std::size_t cacheBytes = std::size_t{128} << 20;
    if (flags.output.isStandard() && outputGoesToTerminal())
        throw UsageError(Message("usage.binary-to-terminal"));
    const std::optional<RunFormat> format =
        flags.output.isStandard() ? RunFormat::Saved : runFormatOf(flags.output.file);
    if (!format)
        throw UsageError(Message("usage.convert", flags.output.file));
    Inputs inputs(console, flags.output.file, cacheBytes);
    const RunPtr run = inputs.openAllRanks(flags.input);
    Progress progress;
    const std::vector<RankPtr> ranks = chooseRanks(*run, flags.input);
    if (ranks.empty() && format != RunFormat::Saved &&
        inputs.workspace()->capture(*run, *run->captures.front(), progress)->tracks.empty())
        throw UsageError(Message("usage.nothing-to-convert", flags.input.path));
    writeRun(*format, flags.output.file, *inputs.workspace(), *run, ranks, progress, console.translate);
    return Exit::Done;
}

void addConvertFlags(CLI::App& parser, RunFlags& flags)
{
    addInputFlags(parser, flags.input);
    parser.add_option("-o,--output", flags.output.file, "help.convert-output")->required();
}

} // namespace

extern const Command convertCommand =
    commandOf("convert", "JOB_DIR -o run.npuscope", addConvertFlags, executeConvert);

} // namespace npuscope
