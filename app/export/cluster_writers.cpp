#include "export/cluster_writers.h"

#include "base/unicode.h"
#include "export/json_document.h"
#include "export/table_writers.h"
#include "findings/diagnose.h"
#include "questions/rank_question.h"

namespace npuscope {

std::string clusterAsJson(const Run& run, const Cluster& cluster, Translator translate)
{
    JsonValue json = newDocument();
    json["world_size"] = std::max<std::int64_t>(run.worldSize().value_or(0), run.knownRankCount());
    if (!run.statesWorldSize())
        json["world_size_is_lower_limit"] = true;
    if (const std::vector<int> missing = run.missingRanks(); !missing.empty())
        json["missing_ranks"] = missing;
    json["complete"] = run.complete();
    for (const ClusterTable table : allClusterTables)
        json[std::string(keyOf(table))] = rowsAsJson(clusterTable(cluster, table), translate);
    for (const auto& [key, uses] : {std::pair("groups", &cluster.byGroup), {"collectives", &cluster.byKind}}) {
        for (std::size_t row = 0; row < uses->size(); ++row) {
            if (const RankList& ranks = cluster.groups.all[(*uses)[row].group].description.ranks;
                !ranks.empty())
                json[key][row]["ranks"] = ranks.listed();
        }
    }
    return documentText(json);
}

std::string clusterAsText(const Run& run, const Diagnosis& diagnosis, std::size_t mostRows,
                          Translator translate)
{
    const Cluster& cluster = *diagnosis.cluster;
    std::string text = translate(describeOpenRanks(run, cluster.ranks.size())) + '\n';
    const RankAnswer answer = askRanks(run, diagnosis);
    text += printable(translate(answer.headline)) + '\n';
    for (std::size_t index = 1; index < answer.findings.size(); ++index)
        text += printable(translate(answer.findings[index]->title)) + '\n';
    if (run.digestedCaptures > 0)
        text += translate(describeDigests(run)) + '\n';
    for (const ClusterTable which : allClusterTables) {
        const Table table = shownClusterTable(cluster, which);
        const std::size_t rows = table.rows.size();
        if (rows == 0)
            continue;
        text += '\n' + translate("cluster-table." + std::string(keyOf(which))) + '\n' +
                tableAsText(table.firstRows(mostRows), translate, "  ");
        if (rows > mostRows)
            text +=
                "  " + translate("ranks.more-rows", mostRows, asCount(static_cast<std::int64_t>(rows))) + '\n';
    }
    return text;
}

} // namespace npuscope
