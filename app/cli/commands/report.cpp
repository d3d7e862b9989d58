#include "export/report.h"

#include "cli/command.h"
#include "cli/flags.h"
#include "cli/run_comparison.h"

namespace npuscope {

namespace {

struct ReportFlags : RunFlags {
    /// The path is empty for a report of one run.
    std::string newPath;
};

Exit executeReport(const ReportFlags& flags, const Console& console)
{
    Inputs inputs(console, flags.output.file);
    Workspace& workspace = *inputs.workspace();
    Progress progress;
    if (flags.newPath.empty()) {
        const RunPtr run = inputs.openAllRanks(flags.input);
        deliver(runReport(workspace, run, chooseRanks(*run, flags.input), std::nullopt, progress,
                          console.translate),
                flags.output, console);
        return Exit::Done;
    }
    // What is attached to a comparison is about the run in question: the new one.
    CompareOptions options{{flags.input}, {flags.input}};
    options.base.input.with.clear();
    options.other.input.path = flags.newPath;
    const ComparedRuns compared = compareRuns(inputs, options);
    const RunPtr base = inputs.readAllRanks(*compared.base);
    const RunPtr other = inputs.readAllRanks(*compared.other);
    deliver(comparisonReport(workspace, compared.answer, base, other, progress, console.translate),
            flags.output, console);
    return Exit::Done;
}

void addReportFlags(CLI::App& parser, ReportFlags& flags)
{
    flags.output.format = "html";
    parser.add_option("path", flags.input.path, "help.report-path")->required();
    parser.add_option("new", flags.newPath, "help.new-run");
    parser.add_option("--rank", flags.input.rank, "help.rank")->check(notNegative());
    addWithFlag(parser, "--with", flags.input);
    addLogFlags(parser, {&flags.input.options});
    parser.add_option("-o,--output", flags.output.file, "help.output-file")->required();
}

} // namespace

extern const Command reportCommand =
    commandOf("report", "GPU_TRACE JOB_DIR -o report.html", addReportFlags, executeReport);

} // namespace npuscope
