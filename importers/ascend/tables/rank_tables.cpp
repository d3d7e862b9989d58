#include "ascend/tables/rank_tables.h"

#include "ascend/common/communication_reports.h"
#include "ascend/tables/step_tables.h"
#include "ascend/tables/table_checks.h"
#include "io/numbers.h"
#include "tables/op_totals.h"

#include <cassert>

namespace npuscope {

namespace {

void readReportedSteps(const RankTables& tables, CaptureBuilder& builder)
{
    std::optional<Database> database;
    if (tables.steps.empty() || (tables.transfers.empty() && !tables.database.empty()))
        database.emplace(tables.database, builder.progress());
    const std::vector<StepRow> rows = tables.steps.empty() ? readStepRows(*database, "StepTraceTime", builder)
                                                           : readStepRows(tables.steps, builder);
    if (rows.empty())
        throw InputError("error.no-step-rows", tables.steps.empty() ? tables.database : tables.steps);
    for (const StepRow& row : rows)
        builder.device(parseIndex(row.index).value_or(0), Vendor::Ascend).reportedSteps.push_back(row.step);

    Device& first = builder.device(parseIndex(rows.front().index).value_or(0), Vendor::Ascend);
    if (!tables.transfers.empty())
        readTransfers(tables.transfers, first, builder);
    else if (database)
        readAnalysedTransfers(*database, first, builder);
    if (!tables.links.empty())
        builder.reportOf(first).links = ReportFile(tables.links, builder).links(&ReportFile::Entry::first);
    for (auto& [id, device] : builder.devices())
        settleReportedDevice(device, builder);
}

void addOpTotals(const Path& file, CaptureBuilder& builder)
{
    CsvReader csv(file, isOpStatisticHeader, builder);
    const std::vector<OpTotal> totals = readOpTotals(csv, builder);
    if (totals.empty())
        throw InputError("error.no-rows", file);
    // Only one of the two tables may name the device.
    const bool isOfOneDevice =
        builder.devices().size() == 1 &&
        std::ranges::count(totals, totals.front().device, &OpTotal::device) == std::ssize(totals);
    for (const auto& [id, op] : totals) {
        Device& device = isOfOneDevice ? builder.devices().begin()->second : builder.device(id, Vendor::Ascend);
        // A task that carries a collective repeats its time.
        if (op.unit != Unit::Communication || builder.reportOf(device).transfers.empty())
            device.ops.append(op);
    }
}

DraftPtr readRankTables(const RankTables& tables, Progress& progress)
{
    CaptureBuilder builder({}, tables.path.string(), &progress);
    std::exception_ptr failure;
    // One table is worth showing without the other.
    const auto succeeds = [&](const auto& read) {
        try {
            read();
            return true;
        } catch (const InputError& error) {
            builder.report(unreadable(tables.path, error.message));
            failure = std::current_exception();
            return false;
        }
    };
    const bool hasSteps = (!tables.steps.empty() || !tables.database.empty()) &&
                          succeeds([&] { readReportedSteps(tables, builder); });
    if (!hasSteps) {
        builder.devices().clear();
        builder.capture().reports.clear();
    }
    const bool hasTotals = !tables.totals.empty() && succeeds([&] { addOpTotals(tables.totals, builder); });
    if (!hasSteps && !hasTotals) {
        assert(failure);
        std::rethrow_exception(failure);
    }

    builder.capture().format = hasSteps ? "ascend-rank-tables" : "ascend-totals";
    builder.capture().rank = tables.info.rank;
    tables.info.applyTo(builder);
    if (hasSteps)
        builder.note(Message(hasTotals ? "note.steps-and-totals" : "note.tables-only"));
    else
        builder.note(Message("note.totals-only"));
    DraftPtr capture = std::move(builder).finish();
    if (hasSteps && hasTotals && !tables.steps.empty())
        checkOpsAgainst({.steps = tables.steps}, *capture);
    return capture;
}

std::optional<CaptureSource> claimRankTables(const Folder& folder)
{
    // A `PROF_*` folder has the single ops, and is read instead.
    if (std::ranges::any_of(folder.folders,
                            [](const Path& child) { return nameOf(child).starts_with("PROF_"); }) ||
        std::ranges::count(folder.folders, folder.path / "ASCEND_PROFILER_OUTPUT") == 0)
        return std::nullopt;
    RankTables tables = tablesInOutputOf(folder.path);
    if (tables.steps.empty() && tables.totals.empty() && tables.database.empty())
        return std::nullopt;
    tables.info = ProfilerInfo(folder);
    return sourceOfRankTables(tables);
}

} // namespace

RankTables tablesInOutputOf(const Path& captureFolder)
{
    std::vector<Path> files = listFolder(captureFolder / "ASCEND_PROFILER_OUTPUT").files;
    if (files.empty())
        files = listFolder(captureFolder / "mindstudio_profiler_output").files;
    constexpr std::pair<std::string_view, Path RankTables::*> names[] = {
        {"step_trace_time.", &RankTables::steps},
        {"op_statistic", &RankTables::totals},
        {"communication.json", &RankTables::transfers},
        {"communication_matrix.json", &RankTables::links},
        {"analysis.db", &RankTables::database}};
    RankTables tables{captureFolder};
    // The latest of several exports is the last in order of name.
    for (const Path& file : files) {
        for (const auto& [start, member] : names) {
            const std::string name = nameOf(file);
            if (name == start || (name.starts_with(start) && name.ends_with(".csv")))
                tables.*member = file;
        }
    }
    return tables;
}

CaptureSource sourceOfRankTables(const RankTables& tables)
{
    CaptureSource source{
        .path = tables.path,
        .family = "ascend",
        .rank = tables.info.rank,
        .files = {tables.steps, tables.totals, tables.transfers, tables.links, tables.database},
        .read = [tables](const ReadContext& context) { return readRankTables(tables, context.progress); }};
    std::erase(source.files, Path());
    return source;
}

/// The folder of a rank of which only the small tables were passed on.
extern const Importer rankTablesImporter{.claimFolder = claimRankTables};

} // namespace npuscope
