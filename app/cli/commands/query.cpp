#include "cli/command.h"
#include "cli/flags.h"
#include "sql/run_queries.h"

namespace npuscope {

namespace {

struct QueryFlags : RunFlags {
    std::string sql;
};

Exit executeQuery(const QueryFlags& flags, const Console& console)
{
    // Ranks are read once to summarise them and again for each scan, unless they fit in this.
    constexpr std::size_t cacheBytes = std::size_t{512} << 20;
    const Format format = chooseFormat(flags.output);
    Inputs inputs(console, flags.output.file, cacheBytes);
    const auto run = std::make_shared<Run>(*inputs.openAllRanks(flags.input));
    run->ranks = chooseRanks(*run, flags.input);
    Progress progress;
    try {
        const Table table =
            RunQueries(inputs.workspace(), run)
                .run(flags.sql, flags.output.rowsToAsk().value_or(flags.output.mostRows()), progress)
                .table;
        const Message caption = joined(" · ", {captionOfRanks(*run, run->ranks), asText(flags.sql)});
        deliverTable(table, format, "query", caption, flags.output, console);
    } catch (const QueryError& error) {
        throw UsageError(error.message, error.details);
    }
    return Exit::Done;
}

void addQueryFlags(CLI::App& parser, QueryFlags& flags)
{
    addInputFlags(parser, flags.input);
    parser.add_option("sql", flags.sql, "help.sql")->required();
    addOutputFlags(parser, flags.output);
}

} // namespace

extern const Command queryCommand = commandOf(
    "query", R"(JOB_DIR "SELECT type, sum(duration_ns) FROM ops GROUP BY type")", addQueryFlags, executeQuery);

} // namespace npuscope
