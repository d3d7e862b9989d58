#include "base/keys.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "export/json_writers.h"
#include "export/table_writers.h"
#include "present/layer_text.h"
#include "present/model_tables.h"
#include "present/wording.h"
#include "questions/tree_question.h"

namespace npuscope {

namespace {

struct TreeFlags : RunFlags {
    std::string by;
    std::optional<bool> folds;
    bool isBottomUp = false;
    std::optional<std::int64_t> step;
};

/// Keeps the rows of the nodes with most time. `table` has a row for each node but the root.
Table largestNodesOf(Table table, const CallTree& tree, std::size_t mostRows)
{
    if (table.rows.size() <= mostRows)
        return table;
    std::vector<Nanos> times;
    for (const TreeNode& node : std::span(tree.nodes).subspan(1))
        times.push_back(node.time);
    Table kept{table.columns};
    for (const std::size_t row : placesOfLargest(times, mostRows))
        kept.rows.push_back(std::move(table.rows.at(row)));
    return kept;
}

std::string treeAsText(const TreeAnswer& answer, Vendor vendor, std::size_t mostRows, Translator translate)
{
    const CallTree& tree = *answer.tree;
    if (answer.lack)
        return textLines({answer.lack->what, answer.lack->remedy}, translate);
    std::string text;
    if (const std::optional<LayerAnswer>& layers = answer.layers) {
        text = textLines({layers->headline}, translate) + textLines(layers->remarks, translate, "  ") + '\n';
        if (!layers->stacks.empty())
            text += tableAsText(meanLayerTable(layers->stacks), translate) + '\n';
    }
    if (answer.costliest && !tree.query.isBottomUp) {
        const auto [which, why] = describeModule(*answer.costliest, vendor);
        text = textLines({which, why}, translate) + '\n';
    }
    const TreeNode& root = tree.nodes.front();
    std::vector<std::string_view> keys{"name", "count", "time_ns", "share", "self_ns"};
    if (root.backwardTime > 0 && !answer.layers)
        keys.insert(keys.end(), {"forward_ns", "backward_ns"});
    keys.emplace_back("host_ns");
    text += tableAsText(
        withoutBlankColumns(largestNodesOf(treeTable(tree, TreeNames::Indented).select(keys), tree, mostRows)),
        translate);
    return text + '\n' +
           translate(answer.layers ? "cli.layers-total" : "cli.tree-total", asCount(root.count),
                     asDuration(root.time), nameOfGrouping(keyOf(tree.query.kind))) +
           '\n';
}

Exit executeTree(const TreeFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const Subject subject = inputs.openSubject(flags.input);
    TreeRequest request{valueOfKey(allPathKinds, flags.by), flags.folds, flags.isBottomUp,
                        rangeOfStep(subject, flags.step, flags.input.path)};
    // What was recorded is folded only on request, so that a script always gets the same names.
    if (request.kind != PathKind::Layer && subject.figures && !recordedPathKinds(*subject.figures).empty())
        request.folds = flags.folds.value_or(false);
    TreeAnswer answer = askTree(subject, request);
    if (answer.lack && format != Format::Text)
        console.warn(Message("lack.line", subject.run->path, answer.lack->what, answer.lack->remedy));
    switch (format) {
    case Format::Json: deliver(treeAsJson(answer, console.translate), flags.output, console); break;
    case Format::Text:
        deliver(treeAsText(answer, subject.figures->device->vendor, flags.output.mostRows(), console.translate),
                flags.output, console);
        break;
    default:
        deliverTable(largestNodesOf(std::move(answer.table), *answer.tree, flags.output.mostRows()), format,
                     "tree", withChoiceOfOps(captionOf(subject), subject, {.range = request.range}),
                     flags.output, console);
    }
    return Exit::Done;
}

void addTreeFlags(CLI::App& parser, TreeFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_option("--by", flags.by, "help.tree-by")->check(oneOfKeys(allPathKinds));
    parser.add_flag_callback("--fold", [&flags] { flags.folds = true; }, "help.fold");
    parser.add_flag_callback("--unfold", [&flags] { flags.folds = false; }, "help.unfold");
    parser.add_flag("--bottom-up", flags.isBottomUp, "help.bottom-up");
    parser.add_option("--step", flags.step, "help.step");
}

} // namespace

extern const Command treeCommand = commandOf("tree", "JOB_DIR --fold", addTreeFlags, executeTree);

} // namespace npuscope
