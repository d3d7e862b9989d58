#include "cli/command.h"
#include "cli/flags.h"
#include "cli/run_comparison.h"
#include "export/workbook.h"
#include "io/numbers.h"
#include "present/layer_difference_tables.h"

#include <fmt/format.h>

namespace npuscope {

namespace {

struct CompareFlags : CompareOptions {
    OutputOptions output;
    std::optional<double> failAbove;
};

/// The sheet has the titles of the causes, where CSV has their keys.
WorkbookSheet sheetOfComparison(const ComparisonAnswer& report, std::size_t mostRows)
{
    const Comparison& comparison = report.comparison;
    Table table = comparisonAsTable(report);
    if (table.columns.front().key == "kind") {
        // The causes follow the row of the window.
        for (std::size_t cause = 0; cause < comparison.causes.size(); ++cause)
            table.rows[cause + 1][table.columnIndex("name")] = cellOf(titleOf(comparison.causes[cause]));
    }
    const Message sides =
        captionOfPair(report.baseName, comparison.base.figures, report.otherName, comparison.other.figures);
    return {"differences", table.firstRows(mostRows), joined(" · ", {sides, describeWindows(comparison)})};
}

std::string comparisonIn(Format format, const ComparisonAnswer& report, const CompareFlags& flags,
                         Translator translate)
{
    switch (format) {
    case Format::Text:
        return outlineAsText(outlineOf(report, flags.output.top.value_or(rowsOfOutline)), translate);
    case Format::Markdown:
        return outlineAsMarkdown(outlineOf(report, flags.output.top.value_or(rowsOfOutline)), translate);
    case Format::Json: return comparisonAsJson(report, translate);
    case Format::Xlsx:
        return sheetsAsWorkbook(std::array{sheetOfComparison(report, flags.output.mostRows())}, translate);
    default: return tableFor(comparisonAsTable(report), format, "differences", {}, flags.output, translate);
    }
}

std::string_view gateFailureOf(const Comparison& comparison)
{
    switch (comparison.doubt) {
    case Doubt::Incomplete: return "cli.gate-incomplete";
    case Doubt::Unrelated: return "cli.gate-unrelated";
    default: return "cli.gate-failed";
    }
}

Exit executeCompare(const CompareFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const bool showsFindings = format != Format::Csv && format != Format::Xlsx;
    const ComparisonAnswer report = compareRuns(inputs, flags, showsFindings).answer;
    deliver(comparisonIn(format, report, flags, console.translate), flags.output, console);
    for (const LayerDifference& layer : report.layers) {
        if (layer.unsplitSide && format != Format::Text && format != Format::Markdown)
            console.warn(cautionsOnLayers(layer).front());
    }
    const Comparison& comparison = report.comparison;
    if (!flags.failAbove || !(comparison.cannotBeJudged() || comparison.isSlowerBy(*flags.failAbove)))
        return Exit::Done;
    console.warn(Message(gateFailureOf(comparison), report.otherName, report.baseName,
                         fmt::format("{}", *flags.failAbove)));
    return Exit::GateFailed;
}

void addSideFlags(CLI::App& parser, const std::string& name, CompareSideOptions& side)
{
    parser.add_option(name, side.input.path, "help." + name + "-run")->required();
    parser.add_option("--" + name + "-rank", side.input.rank, "help.side-rank")->check(notNegative());
    parser.add_option("--" + name + "-device", side.input.device, "help.side-device")->check(notNegative());
    parser.add_option("--" + name + "-window", side.window, "help.side-window");
    const CLI::Range amount(std::int64_t{1}, mostStatedWork);
    parser.add_option("--" + name + "-batch", side.batch, "help.side-batch")->check(amount.description(""));
    parser.add_option("--" + name + "-tokens", side.tokens, "help.side-tokens")->check(amount.description(""));
    addWithFlag(parser, "--" + name + "-with", side.input);
}

void addCompareFlags(CLI::App& parser, CompareFlags& flags)
{
    addSideFlags(parser, "base", flags.base);
    addSideFlags(parser, "new", flags.other);
    addLogFlags(parser, {&flags.base.input.options, &flags.other.input.options});
    const auto setBothRanks = [&flags](int rank) {
        for (InputOptions* input : {&flags.base.input, &flags.other.input})
            input->rank = input->rank.value_or(rank);
    };
    parser.add_option_function<int>("--rank", setBothRanks, "help.both-ranks")->check(notNegative());
    parser.add_option("--by", flags.by, "help.compare-by")->check(oneOfKeys(allMatchings));
    parser.add_option("--layer", flags.layer, "help.compare-layer")->check(notNegative());
    parser.add_flag("--shared", flags.sharedOnly, "help.shared");
    parser.add_option("--pair", flags.pairs, "help.pair")->allow_extra_args(false);
    const auto checkPercent = [](const std::string& text) {
        return parseReal(text) >= 0 ? "" : "needs a number of percent, such as 5";
    };
    parser.add_option("--fail-above", flags.failAbove, "help.fail-above")
        ->check(CLI::Validator(checkPercent, ""));
    addOutputFlags(parser, flags.output);
}

} // namespace

extern const Command compareCommand =
    commandOf("compare", "GPU_TRACE JOB_DIR --fail-above 5", addCompareFlags, executeCompare);

} // namespace npuscope
