#include "ascend/kernel/kernel_launches.h"

#include "ascend/common/vocabulary.h"
#include "io/args_writer.h"
#include "io/csv_reader.h"
#include "io/folder.h"
#include "io/numbers.h"
#include "io/text_source.h"
#include <fmt/format.h>

namespace npuscope {

namespace {

bool isKernelTable(const Path& file, std::string_view stem)
{
    return nameOf(file).starts_with(stem) && file.extension() == ".csv";
}

/// pandas writes 1 again as "1.0".
int indexIn(const CsvReader& csv, CsvColumn column)
{
    const std::string_view cell = csv.text(column);
    return parseIndex(cell.substr(0, cell.find('.'))).value_or(0);
}

std::vector<CoreRun> readCoreRuns(const Path& file, CaptureBuilder& builder)
{
    CsvReader csv(file, [](const CsvHeader& header) { return header.hasAll({"block_id"}); }, builder);
    const CsvHeader& header = csv.header();
    const CsvColumn block = header.find({"block_id"});
    const CsvColumn core = header.find({"sub_block_id"});
    const CsvColumn cubeTime = header.find({"aic_time(us)"});
    const CsvColumn vectorTime = header.find({"aiv_time(us)"});
    std::vector<CoreRun> runs;
    while (csv.next()) {
        const std::optional<Nanos> onVector = parseMicros(csv.number(vectorTime));
        const std::optional<Nanos> onCube = parseMicros(csv.number(cubeTime));
        const bool isVector = onVector > onCube;
        const std::optional<Nanos> time = std::max(onVector, onCube);
        if (!isPlausibleDuration(time)) {
            csv.report(ProblemKind::BadTimestamp);
            continue;
        }
        CoreRun& run = runs.emplace_back(CoreRun{.block = indexIn(csv, block),
                                                 .core = builder.strings().intern(decodeText(csv.text(core))),
                                                 .unit = isVector ? Unit::AiVector : Unit::AiCore,
                                                 .time = *time});
        const auto takeRatio = [&](std::string_view name, Pipe pipe) {
            run.pipes.raise(
                pipe,
                parseReal(csv.number(header.find({fmt::format("{}_{}_ratio", isVector ? "aiv" : "aic", name)})))
                    .value_or(-1));
        };
        takeRatio("cube", Pipe::Cube);
        for (const auto& [name, pipe] : namedPipes)
            takeRatio(name, pipe);
    }
    return runs;
}

/// Averages the ratios over each kind of core, and keeps the larger of the two means, as an op table does.
PipeRatios meanOfCores(std::span<const CoreRun> runs)
{
    PipeRatios means;
    for (const Unit unit : {Unit::AiCore, Unit::AiVector}) {
        for (const Pipe pipe : allPipes) {
            double sum = 0;
            int count = 0;
            for (const CoreRun& run : runs) {
                if (run.unit == unit && run.pipes[pipe]) {
                    sum += *run.pipes[pipe];
                    ++count;
                }
            }
            if (count > 0)
                means.raise(pipe, sum / count);
        }
    }
    return means;
}

Unit unitOfKernelType(std::string_view type)
{
    if (equalsNoCase(type, "cube") || equalsNoCase(type, "AiCore"))
        return Unit::AiCore;
    if (equalsNoCase(type, "vector"))
        return Unit::AiVector;
    if (startsWithNoCase(type, "mix"))
        return Unit::Mix;
    return spelledUnit(type).value_or(Unit::Other);
}

std::vector<CoreRun> coreRunsBeside(const Path& info, CaptureBuilder& builder)
{
    std::vector<CoreRun> runs;
    for (const Path& file : listFolder(info.parent_path()).files) {
        if (isKernelTable(file, "PipeUtilization") &&
            readOrReport(file, builder, [&] { runs = readCoreRuns(file, builder); }))
            break;
    }
    return runs;
}

} // namespace

bool isKernelInfo(const Path& file)
{
    return isKernelTable(file, "OpBasicInfo");
}

void readKernelLaunch(const Path& info, CaptureBuilder& builder)
{
    CsvReader csv(
        info, [](const CsvHeader& header) { return header.hasAll({"Op Name", "Task Duration(us)"}); }, builder);
    const CsvHeader& header = csv.header();
    std::vector<CoreRun> runs = coreRunsBeside(info, builder);
    ArgsWriter args(builder.capture().args);
    while (csv.next()) {
        const auto cell = [&](std::string_view title) { return csv.text(header.find({title})); };
        const std::optional<Nanos> duration = parseMicros(csv.number(header.find({"Task Duration(us)"})));
        if (!isPlausibleDuration(duration) || cell("Op Name").empty()) {
            csv.report(ProblemKind::BadTimestamp);
            continue;
        }
        if (cell("Op Type").empty() && csv.isSumRow()) {
            csv.report(ProblemKind::SumRow);
            continue;
        }
        for (const std::string_view title : {"Block Dim", "Mix Block Dim", "Current Freq", "Rated Freq"})
            args.add(title, decodeText(cell(title)));
        Device& device = builder.device(indexIn(csv, header.find({"Device Id"})), Vendor::Ascend);
        const StringId name = builder.strings().intern(decodeText(cell("Op Name")));
        const Row op = device.ops.append({.duration = *duration,
                                          .name = name,
                                          .type = name,
                                          .unit = unitOfKernelType(cell("Op Type")),
                                          .pipes = meanOfCores(runs),
                                          .args = args.take()});
        for (CoreRun& run : std::exchange(runs, {})) {
            run.op = op;
            device.coreRuns.push_back(run);
        }
    }
    args.flush();
}

} // namespace npuscope
