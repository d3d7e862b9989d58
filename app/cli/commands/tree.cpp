#include "base/unicode.h"
#include "cli/command.h"
#include "cli/op_choice.h"
#include "export/json_writers.h"
#include "export/table_writers.h"
#include "present/catalogue.h"
#include "present/model_tables.h"

namespace npuscope {

namespace {

struct TreeFlags : RunFlags {
    std::string by;
    bool folds = false;
    bool isBottomUp = false;
    std::optional<std::int64_t> step;
};

std::string treeAsText(const CallTree& tree, const DeviceFigures& figures)
{
    std::string text;
    if (const std::optional<CostliestLayer> layer =
            tree.query.isBottomUp ? std::nullopt : findCostliestLayer(figures, tree)) {
        const auto [which, why] = describeLayer(*layer, figures.device->vendor);
        text = printable(which) + '\n' + printable(why) + "\n\n";
    }
    const Table table = treeTable(tree, TreeNames::Indented);
    const TreeNode& root = tree.nodes.front();
    text += tableAsText(withoutBlankColumns(
        root.backwardTime > 0 ? table.select({"name", "count", "time_ns", "share", "self_ns", "forward_ns",
                                              "backward_ns", "host_ns"})
                              : table.select({"name", "count", "time_ns", "share", "self_ns", "host_ns"})));
    return text + '\n' +
           translate("cli.tree-total", asCount(root.count), asDuration(root.time), keyOf(tree.query.kind)) +
           '\n';
}

Exit executeTree(const TreeFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const FiguresPtr figures = inputs.figuresOf(*inputs.open(flags.input), flags.input);
    if (!figures)
        throw InputError("error.no-ops", flags.input.path);
    const std::vector<PathKind> recorded = recordedPathKinds(*figures);
    const auto kind = std::ranges::find_if(
        recorded, [&](PathKind each) { return flags.by.empty() || keyOf(each) == flags.by; });
    if (kind == recorded.end())
        refuseMissingPlaces(*figures, flags.input.path);

    TreeQuery query{*kind, flags.folds, flags.isBottomUp};
    if (flags.step)
        query.range =
            figures->device->steps[coveredStep(*figures->device.device, *flags.step, flags.input.path)].range();
    const CallTree tree = buildCallTree(*figures, query);
    switch (format) {
    case Format::Json: deliver(treeAsJson(tree), flags.output, console); break;
    case Format::Text: deliver(treeAsText(tree, *figures), flags.output, console); break;
    default:
        deliver(tableFor(treeTable(tree, TreeNames::Plain), format, "tree", flags.output), flags.output,
                console);
    }
    return Exit::Done;
}

CommandAction declareTree(CLI::App& parser, const WindowCommands&)
{
    const auto flags = std::make_shared<TreeFlags>();
    addInputFlags(parser, flags->input);
    addOutputFlags(parser, flags->output, tableFormats);
    parser
        .add_option("--by", flags->by,
                    "What places an op in the model; by default the first of these that was recorded")
        ->check(oneOfKeys(allPathKinds));
    parser.add_flag("--fold", flags->folds, "Merge Layer_0, Layer_1 and so on into Layer");
    parser.add_flag("--bottom-up", flags->isBottomUp,
                    "Start from the places that launched ops, with their callers below");
    parser.add_option("--step", flags->step, "Only ops that start in the step with this number");
    return actionOf(executeTree, flags);
}

} // namespace

extern const Command treeCommand{.name = "tree",
                                 .description = "Device time by module, Python stack or graph scope",
                                 .example = "JOB_DIR --fold",
                                 .declare = declareTree};

} // namespace npuscope
