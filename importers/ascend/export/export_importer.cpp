#include "ascend/export/export_importer.h"

#include "ascend/common/device_info.h"
#include "ascend/export/export_files.h"
#include "ascend/export/export_reader.h"
#include "ascend/export/op_csv.h"
#include "ascend/export/task_time_csv.h"
#include "io/text_source.h"
#include "trace/trace_importer.h"

namespace npuscope {
namespace {

struct Export {
    Path path;
    std::string format;
    Framework framework = Framework::Unknown;
    std::vector<ExportFiles> groups;
    /// The N of the `device_N` folder, if there is exactly one.
    std::optional<int> onlyDevice;
    std::optional<int> rank;
    ProfilerInfo info{};
    /// Whether the export has the layout of 2021 to 2023.
    bool isByIteration = false;
    bool isPreview = false;
};

void addGroups(Export& found, std::initializer_list<Path> folders, std::optional<int> device)
{
    std::vector<Path> files;
    for (const Path& folder : folders)
        std::ranges::copy(listFolder(folder).files, std::back_inserter(files));
    for (ExportFiles& group : groupExportFiles(files, device)) {
        if (group.hasContent())
            found.groups.push_back(std::move(group));
    }
}

/// An output folder's op table or trace may have been renamed. If just one file has that content, it is taken.
void addRenamedFiles(Export& found, const Path& output)
{
    if (found.groups.size() > 1)
        return;
    std::map<ExportKind, std::vector<Path>> byContent;
    const ExportFiles named = found.groups.empty() ? ExportFiles() : found.groups.front();
    if (!named[ExportKind::OpTable].empty() && !named[ExportKind::Trace].empty())
        return;
    for (const Path& file : listFolder(output).files) {
        if (parseExportName(file) || nameOf(file).starts_with("msprof_tx"))
            continue;
        const std::string head = textHead(file, LooseFile::headBytes);
        if (looksLikeTrace(head))
            byContent[ExportKind::Trace].push_back(file);
        else if (CsvReader::hasHeader(head, isOpTableHeader))
            byContent[ExportKind::OpTable].push_back(file);
    }
    for (auto& [kind, files] : byContent) {
        if (files.size() == 1 && named[kind].empty()) {
            found.groups.resize(1);
            found.groups.front().byKind[kind] = std::move(files);
        }
    }
}

/// Reports the files that the exporter wrote and that were not copied along. Without them, figures come from
/// lesser sources.
void nameMissingFiles(const Export& found, CaptureBuilder& builder)
{
    const auto has = [&](ExportKind kind) {
        return std::ranges::any_of(found.groups,
                                   [kind](const ExportFiles& group) { return !group[kind].empty(); });
    };
    const auto require = [&](ExportKind kind, std::string_view id) {
        if (!has(kind))
            builder.report(missingStream(found.path, id));
    };
    // A folder that has neither the profiler's settings nor its lesser files was put together by hand.
    const bool isWholeExport =
        found.info.recordsStacks.has_value() || (has(ExportKind::TaskTimes) && !found.isByIteration);
    if (!isWholeExport || builder.devices().empty())
        return;
    require(ExportKind::OpTable, "stream.op-table");
    require(ExportKind::Trace, "stream.trace");
    if (found.info.recordsMemory.value_or(false)) {
        require(ExportKind::MemoryRecords, "stream.memory-records");
        require(ExportKind::Allocations, "stream.allocations");
    }
}

DraftPtr readExport(const Export& found, const ReadContext& context)
{
    CaptureBuilder builder(found.format, found.path.string(), &context.progress);
    builder.capture().rank = found.rank;
    builder.capture().framework = found.framework;
    for (const ExportFiles& group : found.groups)
        ExportReader(builder, context, found.onlyDevice).read(group);
    for (auto& [id, device] : builder.devices()) {
        const DeviceInfo info = readDeviceInfo(found.path, id);
        device.name = info.name;
        device.chip = info.chip;
        if (builder.devices().size() > 1)
            device.rank = info.rank;
    }
    if (!found.isPreview)
        nameMissingFiles(found, builder);
    found.info.applyTo(builder);
    return std::move(builder).finish();
}

CaptureSource sourceOfFiles(const Export& found)
{
    CaptureSource source{.path = found.path,
                         .family = "ascend",
                         .rank = found.rank,
                         .read = [found](const ReadContext& context) { return readExport(found, context); }};
    for (const ExportFiles& group : found.groups) {
        for (const auto& [kind, files] : group.byKind) {
            if (kind != ExportKind::TaskTimes &&
                (kind != ExportKind::PartialTrace || group[ExportKind::Trace].empty()))
                source.files.insert(source.files.end(), files.begin(), files.end());
        }
    }
    return source;
}

/// Returns a source for the export without its traces. It is null unless the export has a trace, and op tables
/// that give the same ops.
std::shared_ptr<const CaptureSource> previewOf(Export tables)
{
    bool hasTrace = false;
    for (ExportFiles& group : tables.groups) {
        if (tables.isByIteration || group[ExportKind::OpTable].empty())
            return nullptr;
        hasTrace = hasTrace || sizeOf(group[ExportKind::Trace]) > 0;
        group.byKind.erase(ExportKind::Trace);
        group.byKind.erase(ExportKind::PartialTrace);
    }
    if (!hasTrace)
        return nullptr;
    tables.isPreview = true;
    return std::make_shared<const CaptureSource>(sourceOfFiles(tables));
}

CaptureSource sourceOf(const Export& found)
{
    CaptureSource source = sourceOfFiles(found);
    source.preview = previewOf(found);
    if (const ExportFiles& files = found.groups.front();
        found.groups.size() == 1 && files[ExportKind::OpTable].empty() && files[ExportKind::Trace].size() == 1)
        source.loneTrace = files[ExportKind::Trace].front();
    return source;
}

/// Whether the files are one export, as opposed to two with a file of the same kind each.
bool areOneExport(std::span<const Path> files)
{
    std::map<std::pair<ExportKind, std::string>, std::vector<ExportName>> byKind;
    for (const Path& file : files) {
        const ExportName name = *parseExportName(file);
        byKind[{name.kind, name.kind == ExportKind::PartialTrace ? name.stem : ""}].push_back(name);
    }
    return std::ranges::all_of(byKind, [](const auto& entry) {
        const std::vector<ExportName>& names = entry.second;
        return names.size() == 1 || std::ranges::all_of(names, [&](const ExportName& name) {
                   return name.isPart() && name.stem == names.front().stem;
               });
    });
}

} // namespace

std::optional<ExportOffer> offerExport(const Folder& folder)
{
    std::vector<int> devices;
    for (const Path& child : folder.folders) {
        if (const auto device = deviceOfFolder(child))
            devices.push_back(*device);
    }
    Export found{.path = folder.path};
    if (devices.size() == 1)
        found.onlyDevice = devices.front();
    const auto takeOutput = [&](std::string_view output, std::string_view format, Framework framework) {
        found.format = format;
        found.framework = framework;
        addGroups(found, {folder.path / output}, std::nullopt);
        addRenamedFiles(found, folder.path / output);
    };
    if (nameOf(folder.path).ends_with("_ascend_ms"))
        takeOutput("ASCEND_PROFILER_OUTPUT", "mindspore", Framework::MindSpore);
    else
        takeOutput("ASCEND_PROFILER_OUTPUT", "torch-npu", Framework::PyTorch);
    if (found.groups.empty())
        takeOutput("mindstudio_profiler_output", "msprof", Framework::Unknown);
    found.isByIteration = found.groups.empty();
    if (found.isByIteration) {
        for (const int device : devices) {
            const Path own = folder.path / ("device_" + std::to_string(device));
            addGroups(found, {own / "summary", own / "timeline"}, device);
        }
    }
    if (found.groups.empty())
        addGroups(found, {folder.path / "summary", folder.path / "timeline"}, std::nullopt);
    if (found.groups.empty())
        return std::nullopt;

    found.info = ProfilerInfo(folder);
    found.rank = found.info.rank;
    if (!found.rank) {
        const int firstDevice = devices.empty() ? 0 : devices.front();
        found.rank = readDeviceInfo(folder.path, found.groups.front().device.value_or(firstDevice)).rank;
    }
    return ExportOffer{sourceOf(found), found.isByIteration};
}

void takeLoneOpTables(std::vector<LooseFile>& files, bool openedDirectly, std::vector<CaptureSource>& sources)
{
    std::erase_if(files, [&](const LooseFile& file) {
        const bool isOpTable = CsvReader::hasHeader(file.head, isOpTableHeader);
        if (!isOpTable && !(openedDirectly && CsvReader::hasHeader(file.head, isTaskTimeHeader)))
            return false;
        const std::optional<ExportName> name = parseExportName(file.path);
        const ExportKind kind = isOpTable ? ExportKind::OpTable : ExportKind::TaskTimes;
        const ExportFiles alone{name ? name->device() : std::nullopt, {{kind, {file.path}}}};
        sources.push_back(sourceOf({.path = file.path, .format = "ascend-table", .groups = {alone}}));
        return true;
    });
}

std::optional<CaptureSource> takeLooseExport(std::vector<LooseFile>& files, std::size_t fewest)
{
    std::vector<Path> named;
    for (const LooseFile& file : files) {
        if (parseExportName(file.path))
            named.push_back(file.path);
    }
    if (named.size() < fewest || !areOneExport(named))
        return std::nullopt;
    const Path folder = named.front().parent_path();
    Export found{.path = folder, .format = "ascend-files", .groups = groupExportFiles(named, std::nullopt)};
    std::erase_if(found.groups, [](const ExportFiles& group) { return !group.hasContent(); });
    if (found.groups.empty())
        return std::nullopt;
    found.info = ProfilerInfo(listFolder(folder));
    found.rank = found.info.rank;
    std::erase_if(files, [](const LooseFile& file) { return parseExportName(file.path).has_value(); });
    return sourceOf(found);
}

} // namespace npuscope
