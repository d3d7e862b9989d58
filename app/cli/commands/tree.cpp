#include "base/keys.h"
#include "base/unicode.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "export/json_writers.h"
#include "export/table_writers.h"
#include "present/model_tables.h"
#include "questions/tree_question.h"

namespace npuscope {

namespace {

struct TreeFlags : RunFlags {
    std::string by;
    bool folds = false;
    bool isBottomUp = false;
    std::optional<std::int64_t> step;
};

std::string treeAsText(const TreeAnswer& answer, Vendor vendor, Translator translate)
{
    const CallTree& tree = *answer.tree;
    std::string text;
    if (answer.costliest && !tree.query.isBottomUp) {
        const auto [which, why] = describeLayer(*answer.costliest, vendor);
        text = printable(translate(which)) + '\n' + printable(translate(why)) + "\n\n";
    }
    const TreeNode& root = tree.nodes.front();
    std::vector<std::string_view> keys{"name", "count", "time_ns", "share", "self_ns"};
    if (root.backwardTime > 0)
        keys.insert(keys.end(), {"forward_ns", "backward_ns"});
    keys.emplace_back("host_ns");
    text += tableAsText(withoutBlankColumns(treeTable(tree, TreeNames::Indented).select(keys)), translate);
    return text + '\n' +
           translate("cli.tree-total", asCount(root.count), asDuration(root.time), keyOf(tree.query.kind)) +
           '\n';
}

Exit executeTree(const TreeFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const Subject subject = inputs.openSubject(flags.input);
    const TreeAnswer answer =
        askTree(subject, {valueOfKey(allPathKinds, flags.by), flags.folds, flags.isBottomUp,
                          rangeOfStep(subject, flags.step, flags.input.path)});
    switch (format) {
    case Format::Json: deliver(treeAsJson(*answer.tree, console.translate), flags.output, console); break;
    case Format::Text:
        deliver(treeAsText(answer, subject.figures->device->vendor, console.translate), flags.output, console);
        break;
    default: deliverTable(answer.table, format, "tree", flags.output, console);
    }
    return Exit::Done;
}

void addTreeFlags(CLI::App& parser, TreeFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_option("--by", flags.by, "help.tree-by")->check(oneOfKeys(allPathKinds));
    parser.add_flag("--fold", flags.folds, "help.fold");
    parser.add_flag("--bottom-up", flags.isBottomUp, "help.bottom-up");
    parser.add_option("--step", flags.step, "help.step");
}

} // namespace

extern const Command treeCommand = commandOf("tree", "JOB_DIR --fold", addTreeFlags, executeTree);

} // namespace npuscope
