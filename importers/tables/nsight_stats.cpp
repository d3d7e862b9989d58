#include "io/importer.h"
#include "io/interner.h"
#include "io/numbers.h"
#include "io/text_source.h"
#include "tables/op_totals.h"

namespace npuscope {

namespace {

/// The reports of one profile overlap, so the first of these that is there is read. Only the last two add up.
enum class TableKind : std::uint8_t { GpuTrace, GpuSums, KernelSums, CopySums };

std::optional<TableKind> kindOfTable(const CsvHeader& header)
{
    if (header.names().size() < 4)
        return std::nullopt;
    if (header.hasAll({"Strm", "Name"}) && TimeColumn(header, "Start") && TimeColumn(header, "Duration"))
        return TableKind::GpuTrace;
    if (!TimeColumn(header, "Total Time") || !header.find({"Time (%)"}))
        return std::nullopt;
    if (header.hasAll({"Instances", "Category", "Operation"}))
        return TableKind::GpuSums;
    if (header.hasAll({"Instances", "Name"}))
        return TableKind::KernelSums;
    if (header.find({"Count", "Operations"}) && header.find({"Operation"}))
        return TableKind::CopySums;
    return std::nullopt;
}

std::optional<TableKind> kindOfFile(const LooseFile& file)
{
    std::optional<TableKind> kind;
    if (containsNoCase(file.head, "Total Time") || containsNoCase(file.head, "Strm"))
        CsvReader::hasHeader(file.head,
                             [&](const CsvHeader& header) { return (kind = kindOfTable(header)).has_value(); });
    return kind;
}

void readSums(CsvReader& csv, CaptureBuilder& builder)
{
    for (const OpTotal& total : readOpTotals(csv, builder))
        builder.device(total.device, Vendor::Gpu).ops.append(total.op);
    builder.note(Message("note.totals-only"));
}

void readGpuTrace(CsvReader& csv, CaptureBuilder& builder)
{
    const CsvHeader& header = csv.header();
    const TimeColumn start(header, "Start");
    const TimeColumn duration(header, "Duration");
    const CsvColumn name = header.find({"Name"});
    const CsvColumn stream = header.find({"Strm"});
    const CsvColumn gpu = header.find({"Device"});
    Interner texts(builder.strings(), decodeText);
    while (csv.next()) {
        const Op op{.start = start.of(csv),
                    .duration = duration.of(csv).value_or(-1),
                    .name = texts(csv.text(name)),
                    .type = texts(csv.text(name)),
                    .unit = unitOfNsightRow(csv.text(name)),
                    .stream = builder.streamName(parseIndex(csv.text(stream)).value_or(0))};
        if (!op.start || !isPlausibleDuration(op.duration) || op.name == StringId::None) {
            csv.report(ProblemKind::BadTimestamp);
            continue;
        }
        // The title is like "Tesla V100-SXM2-16GB (0)".
        const std::string_view title = csv.text(gpu);
        const std::size_t bracket = std::min(title.rfind(" ("), title.size());
        Device& device =
            builder.device(parseIndex(digitsAfter(title.substr(bracket), "(")).value_or(0), Vendor::Gpu);
        if (device.ops.append(op) == 0)
            device.name = decodeText(title.substr(0, bracket));
    }
}

CaptureSource sourceOfTables(const std::vector<Path>& files, TableKind kind)
{
    const auto read = [=](const ReadContext& context) {
        CaptureBuilder builder("nsight-stats", files.front().string(), &context.progress);
        for (const Path& file : files) {
            CsvReader csv(
                file, [](const CsvHeader& header) { return kindOfTable(header).has_value(); }, builder);
            if (kind == TableKind::GpuTrace)
                readGpuTrace(csv, builder);
            else
                readSums(csv, builder);
        }
        return std::move(builder).finish();
    };
    return {.path = files.front(), .family = "totals", .files = files, .read = read, .sumsUpRanksBeside = true};
}

/// Returns "report1" for "report1_cuda_gpu_kern_sum.csv", and for "report1_gpukernsum.csv" of earlier releases.
std::string profileOfReport(const Path& file)
{
    const std::string name = nameOf(file);
    return name.substr(0, name.rfind(contains(name, "_cuda_gpu_") ? "_cuda_gpu_" : "_gpu"));
}

void claimNsightStats(std::vector<LooseFile>& files, bool, std::vector<CaptureSource>& sources)
{
    std::map<std::string, std::map<TableKind, Path>> byProfile;
    std::erase_if(files, [&](const LooseFile& file) {
        if (file.binary)
            return false;
        const std::optional<TableKind> kind = kindOfFile(file);
        if (kind && !byProfile[profileOfReport(file.path)].try_emplace(*kind, file.path).second)
            byProfile[nameOf(file.path) + '/'][*kind] = file.path;
        return kind.has_value();
    });
    for (const auto& [profile, tables] : byProfile) {
        const auto& [kind, file] = *tables.begin();
        // The loose files of an export are one capture, whose path is their folder.
        if (std::ranges::count(sources, file.parent_path(), &CaptureSource::path) > 0)
            continue;
        std::vector<Path> read{file};
        if (kind == TableKind::KernelSums && tables.size() > 1)
            read.push_back(tables.rbegin()->second);
        sources.push_back(sourceOfTables(read, kind));
    }
}

} // namespace

/// The CSV reports of `nsys stats`, where no fuller capture lies with them.
extern const Importer nsightStatsImporter{.claimFiles = claimNsightStats};

} // namespace npuscope
