#include "ascend/db/db_importer.h"
#include "ascend/common/communication_reports.h"
#include "ascend/db/db_gaps.h"
#include "ascend/db/db_tables.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "io/numbers.h"
#include "io/text_source.h"

#include <ranges>

namespace npuscope {
namespace {

bool hasExportersName(const Path& file)
{
    const std::string stem = file.stem().string();
    return file.extension() == ".db" &&
           (stem.starts_with("ascend_pytorch_profiler") || stem.starts_with("ascend_mindspore_profiler") ||
            (stem.starts_with("msprof_") && allDigits(stem.substr(7))));
}

/// The rank of each device. The table has -1 for no rank.
std::map<int, std::optional<int>> ranksIn(Database& database, CaptureBuilder& builder)
{
    std::map<int, std::optional<int>> ranks;
    TableReader rows(database, "RANK_DEVICE_MAP", builder);
    const SqlColumn rank = rows.column({"rankId"});
    const SqlColumn device = rows.column({"deviceId"});
    while (rows.next())
        ranks[rows.index(device).value_or(0)] = rows.index(rank);
    return ranks;
}

/// Recognises an exporter's database. A file that has an exporter's name counts even if it cannot be opened,
/// so that reading it says what is wrong.
std::optional<DatabaseExport> sniffDatabase(const Path& file, std::string_view head)
{
    const std::string name = nameOf(file);
    if (name == "mindstudio_insight_data.db" || name == "cluster_analysis.db" ||
        nameOf(file.parent_path()) == "sqlite" || !(looksLikeDatabase(head) || hasExportersName(file)))
        return std::nullopt;
    DatabaseExport found{file, file};
    try {
        CaptureBuilder unreported;
        Database database(file, unreported.progress());
        const bool hasTables =
            database.hasTable("STRING_IDS") &&
            (database.hasTable("TASK") || database.hasTable("CANN_API") || database.hasTable("PYTORCH_API"));
        if (!hasTables && !hasExportersName(file))
            return std::nullopt;
        if (const auto ranks = ranksIn(database, unreported); !ranks.empty())
            found.rank = ranks.begin()->second;
    } catch (const InputError&) {
        if (!hasExportersName(file))
            return std::nullopt;
    }
    return found;
}

void readIdentity(Database& database, const DatabaseExport& found, CaptureBuilder& builder)
{
    const std::map<int, std::optional<int>> ranks = ranksIn(database, builder);
    const StoredStrings chips(database, "NPU_INFO", builder);
    for (auto& [id, device] : builder.devices()) {
        device.name = replaced(replaced(chips.text(id), "Ascend ", "Ascend"), "Ascend", "Ascend ");
        const DeviceInfo info = readDeviceInfo(found.path, id);
        device.chip = info.chip;
        if (builder.devices().size() == 1)
            continue;
        if (const auto known = ranks.find(id); known != ranks.end() && known->second)
            device.rank = known->second;
        else
            device.rank = info.rank;
    }
    TableReader rows(database, "META_DATA", builder);
    const SqlColumn name = rows.column({"name"});
    const SqlColumn value = rows.column({"value"});
    while (rows.next()) {
        if (rows.text(name) != "SCHEMA_VERSION")
            continue;
        const std::string_view version = rows.text(value);
        if (parseIndex(version.substr(0, version.find('.'))) > 1)
            builder.note(Message("note.newer-schema", decodeText(version)));
    }
}

DraftPtr readDatabase(const DatabaseExport& found, Progress& progress)
{
    const bool isOfMindSpore = contains(nameOf(found.file), "mindspore");
    CaptureBuilder builder(isOfMindSpore ? "mindspore-db" : "ascend-db", found.path.string(), &progress);
    builder.capture().rank = found.rank;
    builder.capture().framework = isOfMindSpore ? Framework::MindSpore : Framework::Unknown;
    Database database(found.file, progress);
    if (!database.hasTable("STRING_IDS"))
        throw InputError("error.database-damaged", found.file, "STRING_IDS");
    AscendTables tables(database, builder);
    std::optional<CallChains> chains;
    runSideBySideIf(true,
                    {[&] { readDeviceTables(tables); }, [&] { chains.emplace(database, tables.strings); }});
    readHostTables(tables, *chains);
    chains.reset();
    readSampleTables(tables);
    readIdentity(database, found, builder);
    noteUnknownTables(database, builder);
    found.info.applyTo(builder);
    try {
        if (!found.analysis.empty() && builder.devices().size() == 1) {
            Database analysis(found.analysis, progress);
            readAnalysedTransfers(analysis, builder.devices().begin()->second, builder);
        }
    } catch (const InputError&) {
        builder.report({ProblemKind::DamagedSource, found.analysis.string()});
    }
    return std::move(builder).finish();
}

Path analysisBeside(const Path& file)
{
    const Path analysis = file.parent_path() / "analysis.db";
    return sizeOf(analysis) > 0 ? analysis : Path();
}

} // namespace

std::optional<DatabaseExport> findDatabase(const Folder& folder)
{
    const bool isProf =
        nameOf(folder.path).starts_with("PROF_") || std::ranges::any_of(folder.folders, [](const Path& child) {
            return deviceOfFolder(child) || nameOf(child) == "mindstudio_profiler_output";
        });
    std::vector<Path> files;
    if (isProf)
        files = folder.files;
    std::ranges::copy(listFolder(folder.path / "ASCEND_PROFILER_OUTPUT").files, std::back_inserter(files));
    // The latest of several exports is the last in order of name.
    for (const Path& file : std::views::reverse(files)) {
        std::optional<DatabaseExport> found = sniffDatabase(file, textHead(file, 16));
        if (!found)
            continue;
        found->path = folder.path;
        found->info = ProfilerInfo(folder);
        found->analysis = analysisBeside(file);
        return found;
    }
    return std::nullopt;
}

std::vector<DatabaseExport> takeDatabases(std::vector<LooseFile>& files, bool openedDirectly)
{
    std::vector<DatabaseExport> found;
    std::erase_if(files, [&](const LooseFile& file) {
        const std::optional<DatabaseExport> database = sniffDatabase(file.path, file.head);
        if (database)
            found.push_back(*database);
        return database.has_value();
    });
    if (found.size() == 1 && !openedDirectly && hasExportersName(found.front().file)) {
        found.front().isInOutputFolder = true;
        found.front().analysis = analysisBeside(found.front().file);
    }
    return found;
}

CaptureSource sourceOfDatabase(DatabaseExport found)
{
    if (!found.rank)
        found.rank = found.info.rank;
    if (!found.rank)
        found.rank = parseIndex(digitsAfter(nameOf(found.file), "_profiler_"));
    return {.path = found.path,
            .family = "ascend",
            .rank = found.rank,
            .files = {found.file},
            .read = [found](const ReadContext& context) { return readDatabase(found, context.progress); }};
}

} // namespace npuscope
