#include "ascend/common/communication_reports.h"
#include "ascend/tables/step_tables.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "io/importer.h"
#include "io/numbers.h"
#include "io/small_json.h"

#include <fmt/format.h>
#include <set>

namespace npuscope {

namespace {

constexpr std::string_view clusterStepsName = "cluster_step_trace_time.csv";
constexpr std::string_view clusterDatabaseName = "cluster_analysis.db";
constexpr std::string_view clusterTransfersName = "cluster_communication.json";
constexpr std::string_view clusterLinksName = "cluster_communication_matrix.json";
constexpr std::string_view clusterGroupsName = "communication_group.json";

/// Parses a set of ranks such as "(0, 1)".
std::vector<int> ranksInSet(std::string_view set)
{
    std::vector<int> ranks;
    if (!set.starts_with('(') || !set.ends_with(')'))
        return ranks;
    for (const std::string_view entry : split(set.substr(1, set.size() - 2), ',')) {
        if (const std::optional<int> rank = parseIndex(trimmed(entry)))
            ranks.push_back(*rank);
    }
    std::ranges::sort(ranks);
    return ranks;
}

/// Adds a device for each rank, with the rank's number as its id.
void addRanksAndStages(const std::vector<StepRow>& rows, const Path& file, CaptureBuilder& builder)
{
    std::set<std::vector<int>> stages;
    for (const StepRow& row : rows) {
        if (const std::optional<int> rank = parseIndex(row.index); rank && equalsNoCase(row.type, "rank")) {
            Device& device = builder.device(*rank, Vendor::Ascend);
            device.rank = rank;
            device.reportedSteps.push_back(row.step);
        } else if (equalsNoCase(row.type, "stage")) {
            stages.insert(ranksInSet(row.index));
        } else {
            builder.report({ProblemKind::BadRecord, file.string()});
        }
    }
    stages.erase(std::vector<int>());
    int number = 0;
    for (const std::vector<int>& stage : stages) {
        for (const int rank : stage) {
            if (Device* device = builder.findDevice(rank); device && stages.size() > 1)
                device->stage = number;
        }
        ++number;
    }
}

void readClusterTransfers(const Path& path, CaptureBuilder& builder)
{
    const ReportFile file(path, builder);
    std::set<std::string_view> described;
    for (const ReportFile::Entry& entry : file.entries()) {
        // The rank set of a job that was analysed in part lists only that part.
        if (described.insert(entry.hash).second)
            builder.capture().groups.push_back({validUtf8(entry.hash), {}, ranksInSet(entry.first)});
        for (const auto& [rank, object] : membersOfObject(entry.object)) {
            const Device* device = builder.findDevice(parseIndex(rank));
            if (!device)
                continue;
            Transfer& transfer = builder.reportOf(*device).transfers.emplace_back(
                transferIn(builder.strings().intern(validUtf8(entry.name)), object));
            transfer.group = builder.strings().intern(validUtf8(entry.hash));
        }
    }
}

/// Only recent releases name the roles.
void readGroupRoles(const Path& path, CaptureBuilder& builder)
{
    const SmallJson json = SmallJson::fromFile(path);
    std::map<std::string, std::string> roles;
    for (const std::string& at : json.items("/comm_group_parallel_info"))
        roles[json.text(at + "/group_name")] = json.text(at + "/pg_name");
    for (ProcessGroup& group : builder.capture().groups)
        group.role = roles[group.name];
}

void readClusterTables(Database& database, CaptureBuilder& builder)
{
    TableReader groups(database, "CommunicationGroupMapping", builder);
    const SqlColumn name = groups.column({"group_name"});
    const SqlColumn role = groups.column({"pg_name"});
    const SqlColumn ranks = groups.column({"rank_set"});
    for (std::set<std::string> described; groups.next();) {
        if (const auto [hash, isNew] = described.insert(validUtf8(groups.text(name))); isNew)
            builder.capture().groups.push_back(
                {*hash, validUtf8(groups.text(role)), ranksInSet(groups.text(ranks))});
    }
    for (ReportedTransfer& row :
         readTransferTables(database, "ClusterCommunicationTime", "ClusterCommunicationBandwidth", builder)) {
        row.transfer.group = builder.strings().intern(row.groupHash);
        if (const Device* device = builder.findDevice(row.rank))
            builder.reportOf(*device).transfers.push_back(row.transfer);
    }
}

/// `steps` is the table of steps or the database.
DraftPtr readClusterOutput(const Path& steps, const std::vector<Path>& files, Progress& progress)
{
    const Path folder = steps.parent_path();
    const auto has = [&](std::string_view name) { return std::ranges::count(files, folder / name) > 0; };
    CaptureBuilder builder("ascend-cluster", folder.string(), &progress);
    std::vector<Link> links;
    if (nameOf(steps) != clusterDatabaseName) {
        addRanksAndStages(readStepRows(steps, builder), steps, builder);
    } else {
        Database database(steps, progress);
        addRanksAndStages(readStepRows(database, "ClusterStepTraceTime", builder), steps, builder);
        links = readLinkTable(database, "ClusterCommunicationMatrix", builder);
        readClusterTables(database, builder);
    }
    if (builder.devices().empty())
        throw InputError("error.no-step-rows", steps);
    if (has(clusterTransfersName))
        readClusterTransfers(folder / clusterTransfersName, builder);
    if (has(clusterGroupsName))
        readGroupRoles(folder / clusterGroupsName, builder);
    if (has(clusterLinksName))
        links = ReportFile(folder / clusterLinksName, builder).links(&ReportFile::Entry::second);
    for (Link& link : links) {
        if (Device* owner = builder.findDevice(builder.findDevice(link.source) ? link.source : link.target))
            owner->links.push_back(std::move(link));
    }
    for (auto& [rank, device] : builder.devices())
        settleReportedDevice(device, builder);
    builder.note(Message("note.tables-only"));
    return std::move(builder).finish();
}

bool startsClusterOutput(const LooseFile& file)
{
    return nameOf(file.path) == clusterStepsName || nameOf(file.path) == clusterDatabaseName;
}

bool isClusterFile(const Path& path)
{
    constexpr std::array names{clusterStepsName, clusterDatabaseName, clusterTransfersName, clusterLinksName,
                               clusterGroupsName};
    return std::ranges::count(names, nameOf(path)) > 0;
}

bool isRenamedClusterSteps(const LooseFile& file)
{
    const auto isOfJob = [](const CsvHeader& header) {
        return isStepTableHeader(header) && header.find({"Index"});
    };
    return !isClusterFile(file.path) && containsNoCase(file.head, "Overlapped") &&
           CsvReader::hasHeader(file.head, isOfJob);
}

CaptureSource sourceOfCluster(const Path& path, const Path& steps, const std::vector<Path>& files)
{
    const auto read = [=](const ReadContext& context) {
        return readClusterOutput(steps, files, context.progress);
    };
    return {.path = path, .family = "ascend", .files = files, .read = read, .sumsUpRanksBeside = true};
}

void claimClusterFiles(std::vector<LooseFile>& files, bool, std::vector<CaptureSource>& sources)
{
    for (const LooseFile& file : takeFiles(files, isRenamedClusterSteps))
        sources.push_back(sourceOfCluster(file.path, file.path, {file.path}));
    const auto first = std::ranges::find_if(files, startsClusterOutput);
    if (first == files.end())
        return;
    const Path folder = first->path.parent_path();
    std::vector<Path> own = listFolder(folder).files;
    std::erase_if(own, std::not_fn(isClusterFile));
    std::erase_if(files, [](const LooseFile& file) { return isClusterFile(file.path); });
    const bool hasStepTable = std::ranges::count(own, folder / clusterStepsName) > 0;
    const Path steps = folder / (hasStepTable ? clusterStepsName : clusterDatabaseName);
    sources.push_back(sourceOfCluster(folder, steps, own));
}

} // namespace

/// The `cluster_analysis_output` of msprof-analyze.
extern const Importer clusterOutputImporter{.claimFiles = claimClusterFiles};

} // namespace npuscope
