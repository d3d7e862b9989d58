#include "ascend/kernel/kernel_launches.h"

#include "ascend/common/vocabulary.h"
#include "ascend/kernel/core_tables.h"
#include "io/args_writer.h"
#include "io/csv_reader.h"
#include "io/folder.h"
#include "io/numbers.h"
#include "io/text_source.h"

namespace npuscope {

namespace {

/// The profiler writes 0 or −1 for a setting that it could not get.
std::optional<int> settingIn(std::string_view cell)
{
    const std::optional<int> number = wholeNumberIn(cell);
    return number > 0 ? number : std::nullopt;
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

} // namespace

bool isKernelInfo(const Path& file)
{
    return nameOf(file).starts_with("OpBasicInfo") && file.extension() == ".csv";
}

void readKernelLaunch(const Path& info, CaptureBuilder& builder)
{
    CsvReader csv(
        info, [](const CsvHeader& header) { return header.hasAll({"Op Name", "Task Duration(us)"}); }, builder);
    const CsvHeader& header = csv.header();
    std::vector<CoreRun> runs = readCoreTables(info.parent_path(), builder);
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
        Device& device = builder.device(wholeNumberIn(cell("Device Id")).value_or(0), Vendor::Ascend);
        const StringId name = builder.strings().intern(decodeText(cell("Op Name")));
        const Row op = device.ops.append({.duration = *duration,
                                          .name = name,
                                          .type = name,
                                          .unit = unitOfKernelType(cell("Op Type")),
                                          .pipes = meanOfCores(runs),
                                          .args = args.take()});
        device.kernelLaunches.push_back(
            {op, settingIn(cell("Block Dim")), settingIn(cell("Current Freq")), settingIn(cell("Rated Freq"))});
        for (CoreRun& run : std::exchange(runs, {})) {
            run.op = op;
            device.coreRuns.push_back(run);
        }
    }
    args.flush();
}

} // namespace npuscope
