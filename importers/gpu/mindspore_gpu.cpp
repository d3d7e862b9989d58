#include "gpu/gpu_ops.h"
#include "io/byte_source.h"
#include "io/importer.h"
#include "io/interner.h"
#include "io/lines.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {
namespace {

constexpr std::string_view activityStem = "activity_execute_timestamp_";

/// The start is nanoseconds and the duration microseconds.
std::optional<TimeRange> mixedUnitRange(std::string_view start, std::string_view duration)
{
    const std::optional<Nanos> from = parseScaled(start, 0);
    const std::optional<Nanos> length = parseMicros(duration);
    if (!from || !isPlausibleDuration(length))
        return std::nullopt;
    return TimeRange{*from, *from + *length};
}

void readActivities(const Path& file, int rank, CaptureBuilder& builder)
{
    Interner names(builder.strings(), decodeText);
    PerString unit(builder.strings(), unitOfStreamEvent);
    forEachLine(file, builder, [&](std::string_view line) {
        const std::vector<std::string_view> fields = splitFromRight(line, ';', 3);
        if (fields.empty())
            return false;
        const std::optional<TimeRange> range = mixedUnitRange(fields[2], fields[3]);
        if (!range)
            return false;
        const StringId name = names(fields[0]);
        Device& device = builder.device(rank, Vendor::Gpu);
        device.rank = rank;
        device.ops.append({range->start, range->length(), name, name, unit(name),
                           builder.streamName(parseIndex(fields[1]).value_or(0))});
        return true;
    });
}

/// The framework's ops include the time to launch, so they become a lane and not device ops. Each owns the
/// kernels that start in it.
void readFrameworkOps(const Path& file, Device& device, CaptureBuilder& builder)
{
    StringPool& strings = builder.strings();
    SliceTable slices;
    forEachLine(file, builder, [&](std::string_view line) {
        const std::vector<std::string_view> fields = splitFromRight(line, ';', 2);
        if (fields.empty())
            return false;
        const StringId name = strings.intern(decodeText(fields[0]));
        return std::ranges::all_of(split(fields[2], ' '), [&](std::string_view run) {
            const std::vector<std::string_view> times = splitFromRight(run, ',', 1);
            if (times.empty())
                return false;
            const std::optional<TimeRange> range = mixedUnitRange(times[0], times[1]);
            if (range)
                slices.append(range->start, range->length(), name);
            return range.has_value();
        });
    });
    slices.sort();

    // The name "Default/MatMul-op0" gives the type "MatMul".
    PerString typeOf(strings, [&](std::string_view name) {
        name.remove_prefix(name.rfind('/') + 1);
        return strings.intern(name.substr(0, name.rfind("-op")));
    });
    const auto track = static_cast<std::uint32_t>(builder.capture().tracks.size());
    OpTable& ops = device.ops;
    for (Row row = 0; row < ops.size(); ++row) {
        const auto next =
            static_cast<Row>(std::ranges::upper_bound(slices.start, ops.start[row]) - slices.start.begin());
        if (next == 0 || !slices.range(next - 1).contains(ops.start[row]))
            continue;
        ops.launch.set(row, {track, next - 1});
        ops.frameworkOp.set(row, slices.name[next - 1]);
        ops.frameworkType.set(row, typeOf(slices.name[next - 1]));
    }
    builder.capture().tracks.push_back(
        {"MindSpore", laneName(LaneKind::FrameworkOps, device.id), std::nullopt, std::move(slices)});
}

bool isMindSporeGpuFile(const Path& file, bool isFolder)
{
    return !isFolder && nameOf(file).starts_with(activityStem) && file.extension() == ".txt";
}

std::optional<CaptureSource> claimMindSporeGpu(const Folder& folder)
{
    std::map<int, std::pair<Path, Path>> ranks;
    CaptureSource source{.path = folder.path, .family = "mindspore-gpu"};
    for (const Path& file : folder.files) {
        const std::optional<int> rank = parseIndex(digitsAfter(nameOf(file), activityStem));
        if (!rank || !isMindSporeGpuFile(file, false))
            continue;
        ranks[*rank] = {file, folder.path / ("gpu_op_execute_timestamp_" + std::to_string(*rank) + ".txt")};
        source.files.insert(source.files.end(), {file, ranks[*rank].second});
    }
    if (ranks.empty())
        return std::nullopt;
    source.rank = ranks.begin()->first;
    source.read = [ranks, path = folder.path](const ReadContext& context) {
        CaptureBuilder builder("mindspore-gpu", path.string(), &context.progress);
        builder.capture().framework = Framework::MindSpore;
        for (const auto& [rank, files] : ranks) {
            readActivities(files.first, rank, builder);
            if (!builder.devices().contains(rank))
                builder.report(unreadable(files.first, Message("error.no-rows", files.first.string())));
            else if (sizeOf(files.second) > 0)
                readFrameworkOps(files.second, builder.devices().at(rank), builder);
            else if (std::error_code ignored; std::filesystem::exists(files.second, ignored))
                builder.report(missingStream(files.second, "stream.framework-ops"));
        }
        return std::move(builder).finish();
    };
    return source;
}

} // namespace

/// MindSpore's `profiler` folder of a GPU run.
extern const Importer mindSporeGpuImporter{.claimFolder = claimMindSporeGpu,
                                           .isPartOfCapture = isMindSporeGpuFile};

} // namespace npuscope
