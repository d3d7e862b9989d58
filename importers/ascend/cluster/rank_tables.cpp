#include "ascend/cluster/step_tables.h"
#include "ascend/common/communication_reports.h"
#include "ascend/common/device_info.h"
#include "io/importer.h"
#include "io/numbers.h"

namespace npuscope {

namespace {

/// The tables that torch_npu derives for one rank. Each path is empty if its file is not there.
struct RankTables {
    Path folder;
    ProfilerInfo info;
    Path steps;
    Path transfers;
    Path links;
    Path database;
};

NewCapture readRankTables(const RankTables& tables, Progress& progress)
{
    CaptureBuilder builder("ascend-rank-tables", tables.folder.string());
    builder.capture().rank = tables.info.rank;
    std::optional<Database> database;
    if (tables.steps.empty() || (tables.transfers.empty() && !tables.database.empty()))
        database.emplace(tables.database, progress);
    const std::vector<StepRow> rows = tables.steps.empty() ? readStepRows(*database, "StepTraceTime", builder)
                                                           : readStepRows(tables.steps, builder, progress);
    if (rows.empty())
        throw InputError("error.no-step-rows", tables.steps.empty() ? tables.database : tables.steps);

    Device& device = builder.device(parseIndex(rows.front().index).value_or(0), Vendor::Ascend);
    for (const StepRow& row : rows) {
        if (row.index == rows.front().index)
            device.reportedSteps.push_back(row.step);
    }
    if (!tables.transfers.empty())
        readTransfers(tables.transfers, device, builder, progress);
    else if (database)
        readAnalysedTransfers(*database, device, builder);
    if (!tables.links.empty())
        readLinks(tables.links, device, builder, progress);
    tables.info.applyTo(builder);
    settleReportedDevice(device, builder);
    return std::move(builder).finish();
}

std::optional<CaptureSource> claimRankTables(const Folder& folder)
{
    // Raw data has the ops too.
    if (std::ranges::any_of(folder.folders,
                            [](const Path& child) { return nameOf(child).starts_with("PROF_"); }))
        return std::nullopt;
    const std::vector<Path> files = listFolder(folder.path / "ASCEND_PROFILER_OUTPUT").files;
    CaptureSource source{.path = folder.path, .family = "ascend"};
    const auto take = [&](std::string_view name) {
        const auto found = std::ranges::find(files, name, [](const Path& file) { return nameOf(file); });
        return found == files.end() ? Path() : source.files.emplace_back(*found);
    };
    RankTables tables{folder.path,
                      {},
                      take("step_trace_time.csv"),
                      take("communication.json"),
                      take("communication_matrix.json"),
                      take("analysis.db")};
    if (tables.steps.empty() && tables.database.empty())
        return std::nullopt;
    tables.info = ProfilerInfo(folder);
    source.rank = tables.info.rank;
    source.read = [tables](Progress& progress) { return readRankTables(tables, progress); };
    return source;
}

} // namespace

/// A rank of which only the step and communication tables were passed on.
extern const Importer rankTablesImporter{.claimFolder = claimRankTables};

} // namespace npuscope
