// An Ascend capture often lies in its folder in several forms. Each format offers its form as a candidate, and
// this file alone says which is read, and which is turned to when that falls short.

#include "ascend/db/db_gaps.h"
#include "ascend/db/db_importer.h"
#include "ascend/export/export_files.h"
#include "ascend/export/export_importer.h"
#include "ascend/job/job_importer.h"
#include "ascend/job/job_streams.h"
#include "ascend/mindspore/mindspore_importer.h"
#include "ascend/prof/prof_importer.h"
#include "ascend/tables/table_checks.h"
#include "base/strings.h"
#include "io/csv_reader.h"
#include "io/text_source.h"

namespace npuscope {
namespace {

std::size_t opCount(const Capture& capture)
{
    std::size_t count = 0;
    for (const Device& device : capture.devices)
        count += device.ops.size();
    return count;
}

bool mayHoldSteps(const Path& file)
{
    const std::optional<ExportName> name = parseExportName(file);
    if (name && name->kind == ExportKind::OpTable)
        return CsvReader::hasHeader(textHead(file, 4096),
                                    [](const CsvHeader& header) { return header.hasAll({"Step Id"}); });
    return name && (name->kind == ExportKind::StepTable || name->kind == ExportKind::StepTrace);
}

void copySteps(const Capture& from, Capture& to)
{
    to.hostSteps = from.hostSteps;
    for (Device& device : to.devices) {
        if (const auto same = std::ranges::find(from.devices, device.id, &Device::id);
            same != from.devices.end())
            device.steps = same->steps;
        coverStepsWithOps(device);
    }
}

/// The database wins, unless it is damaged or has no ops. It takes the counters and steps that it lacks from
/// `fallback`.
DraftPtr readFuller(const CaptureSource& database, const CaptureSource& fallback, const ReadContext& context)
{
    std::exception_ptr failure;
    const auto attempt = [&](const CaptureSource& candidate) {
        try {
            return candidate.read(context);
        } catch (const InputError&) {
            if (!failure)
                failure = std::current_exception();
            return DraftPtr();
        }
    };
    const auto attemptFallback = [&] {
        context.progress.expect(fallback.bytes());
        return attempt(fallback);
    };
    DraftPtr stored = attempt(database);
    const bool isDamaged = !stored || anyLeavesIncomplete(stored->problems);
    if (!isDamaged && opCount(*stored) > 0) {
        takeCountersFromOpTables(*stored, fallback.files, context);
        if (stored->hostSteps.empty() && std::ranges::any_of(fallback.files, mayHoldSteps)) {
            if (const DraftPtr other = attemptFallback())
                copySteps(*other, *stored);
        }
        return stored;
    }
    DraftPtr other = attemptFallback();
    if (!stored && !other)
        std::rethrow_exception(failure);
    if (!other || (stored && opCount(*stored) >= opCount(*other) + (isDamaged ? 1 : 0)))
        return stored;
    if (isDamaged)
        other->problems.push_back({ProblemKind::DamagedSource, database.files.front().string()});
    return other;
}

CaptureSource databaseWithFallback(DatabaseExport found, const std::optional<CaptureSource>& fallback)
{
    if (fallback && !found.rank)
        found.rank = fallback->rank;
    CaptureSource source = sourceOfDatabase(std::move(found));
    if (fallback) {
        source.read = std::bind_front(readFuller, source, *fallback);
        source.spareFiles = fallback->files;
    }
    return source;
}

std::size_t coveredSteps(const Capture& capture)
{
    std::size_t count = 0;
    for (const Device& device : capture.devices)
        count += std::ranges::count_if(device.steps, &Step::covered);
    return count;
}

/// Exporters of 2021 to 2023 wrote one iteration unless asked for more; the raw data beside it has all.
CaptureSource exportOrFullerJob(CaptureSource source, const CaptureSource& job)
{
    source.files.insert(source.files.end(), job.files.begin(), job.files.end());
    source.read = [readExported = source.read, readRaw = job.read](const ReadContext& context) {
        DraftPtr exported = readExported(context);
        try {
            DraftPtr whole = readRaw(context);
            return coveredSteps(*whole) > std::max<std::size_t>(coveredSteps(*exported), 1) ? whole : exported;
        } catch (const InputError&) {
            return exported;
        }
    };
    return source;
}

bool isExportedProf(const Path& path)
{
    if (!nameOf(path).starts_with("PROF_") && !isRawProf(path))
        return false;
    const Folder folder = listFolder(path);
    return offerExport(folder) ||
           std::ranges::any_of(folder.files, [](const Path& file) { return file.extension() == ".db"; });
}

std::optional<CaptureSource> exportOrRawProf(const Folder& folder)
{
    if (std::optional<ExportOffer> exported = offerExport(folder)) {
        if (exported->isByIteration) {
            if (const auto job = offerRawJob(folder))
                return exportOrFullerJob(std::move(exported->source), *job);
        }
        return std::move(exported->source);
    }
    std::optional<CaptureSource> raw = offerRawProf(folder);
    // An export further down is a capture of its own, and the fuller one.
    if (raw && !isRawProf(folder.path) && std::ranges::any_of(folder.folders, isExportedProf))
        return std::nullopt;
    return raw;
}

/// Chooses among the forms that CANN's profiler writes.
std::optional<CaptureSource> chooseCannSource(const Folder& folder)
{
    std::optional<CaptureSource> other = exportOrRawProf(folder);
    if (std::optional<DatabaseExport> database = findDatabase(folder))
        return databaseWithFallback(std::move(*database), other);
    if (other)
        return other;
    return offerRawJob(folder);
}

bool holdsCannCapture(const Folder& folder, int levels)
{
    return std::ranges::any_of(folder.folders, [&](const Path& path) {
        const Folder child = listFolder(path);
        return chooseCannSource(child) || (levels > 1 && holdsCannCapture(child, levels - 1));
    });
}

/// Makes `source` check its ops against the small tables that `find` gives after reading.
void checkAfterReading(CaptureSource& source, const std::function<RankTables()>& find)
{
    source.read = [read = source.read, find](const ReadContext& context) {
        DraftPtr capture = read(context);
        if (!capture->omitsOps)
            checkOpsAgainst(find(), *capture);
        return capture;
    };
}

/// The precedence is: MindSpore's timeline, the database, the text export, raw PROF data, a raw job, and
/// MindSpore's other tables.
std::optional<CaptureSource> chooseSource(const Folder& folder)
{
    if (std::optional<CaptureSource> timeline = offerMindSpore(folder, true))
        return timeline;
    if (std::optional<CaptureSource> source = chooseCannSource(folder)) {
        checkAfterReading(*source, [path = folder.path] { return tablesInOutputOf(path); });
        return source;
    }
    std::optional<CaptureSource> tables = offerMindSpore(folder, false);
    if (tables && holdsCannCapture(folder, 2))
        return std::nullopt;
    return tables;
}

/// Among loose files the precedence is: databases, the files of one export, op tables, and the small tables.
void chooseLooseSources(std::vector<LooseFile>& files, bool openedDirectly, std::vector<CaptureSource>& sources)
{
    for (DatabaseExport& database : takeDatabases(files, openedDirectly)) {
        std::optional<CaptureSource> fallback;
        if (database.isInOutputFolder)
            fallback = takeLooseExport(files, 1);
        if (fallback)
            database.path = fallback->path;
        sources.push_back(databaseWithFallback(std::move(database), fallback));
    }
    if (std::optional<CaptureSource> exported = takeLooseExport(files, 2))
        sources.push_back(std::move(*exported));
    takeLoneOpTables(files, openedDirectly, sources);
    for (const auto& [index, tables] : takeLooseTables(files, openedDirectly, sources))
        checkAfterReading(sources[index], [kept = tables] { return kept; });
}

bool isPartOfAscendCapture(const Path& path, bool isFolder)
{
    constexpr std::string_view folders[] = {"ASCEND_PROFILER_OUTPUT",
                                            "mindstudio_profiler_output",
                                            "summary",
                                            "timeline",
                                            "FRAMEWORK",
                                            "host",
                                            "data"};
    const std::string name = nameOf(path);
    if (isFolder)
        return std::ranges::count(folders, name) > 0 || deviceOfFolder(path);
    return contains(name, ".slice_") || isMindSporeTable(path);
}

} // namespace

extern const Importer ascendImporter{
    .claimFolder = chooseSource, .claimFiles = chooseLooseSources, .isPartOfCapture = isPartOfAscendCapture};

} // namespace npuscope
