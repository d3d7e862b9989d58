#include "base/keys.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "export/cluster_writers.h"
#include "export/table_writers.h"
#include "questions/lacks.h"

namespace npuscope {

namespace {

struct RanksFlags : RunFlags {
    std::string table;
};

Exit executeRanks(const RanksFlags& flags, const Console& console)
{
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file);
    const RunPtr run = inputs.readAllRanks(*inputs.open(flags.input), RemoteRanks::AsDigests);
    const std::vector<RankPtr> ranks = chooseRanks(*run, flags.input);
    if (ranks.empty())
        require({run}, Capability::Ops);
    if (format == Format::Text && flags.table.empty()) {
        constexpr std::size_t usualRows = 32;
        deliver(clusterAsText(*run, inputs.diagnose(*run, ranks), flags.output.top.value_or(usualRows),
                              console.translate),
                flags.output, console);
        return Exit::Done;
    }
    const Cluster cluster = analyseCluster(*run, ranks);
    const ClusterTable which = valueOfKey(allClusterTables, flags.table).value_or(ClusterTable::Ranks);
    if (format == Format::Json)
        deliver(clusterAsJson(*run, cluster, console.translate), flags.output, console);
    else if (format != Format::Text)
        deliverTable(clusterTable(cluster, which), format, std::string(keyOf(which)),
                     captionOfRanks(*run, ranks), flags.output, console);
    else
        deliver(tableAsText(shownClusterTable(cluster, which).firstRows(flags.output.mostRows()),
                            console.translate),
                flags.output, console);
    return Exit::Done;
}

void addRanksFlags(CLI::App& parser, RanksFlags& flags)
{
    addRunFlags(parser, flags);
    parser.add_option("--table", flags.table, "help.ranks-table")->check(oneOfKeys(allClusterTables));
}

} // namespace

extern const Command ranksCommand = commandOf("ranks", "JOB_DIR --table waits", addRanksFlags, executeRanks);

} // namespace npuscope
