#include "frameworks/ascend_work.h"

#include "base/number_map.h"
#include "base/statistics.h"
#include "base/strings.h"
#include "frameworks/ascend_formulas.h"
#include "io/numbers.h"
#include "ops/chip_peak.h"
#include "ops/names.h"
#include "ops/thresholds.h"

namespace npuscope {

namespace {

/// What the first of some ops that are alike recorded. Zero is unknown.
struct SampledOp {
    Row row = 0;
    int blocks = 0;
    Precision ofFloat32 = Precision::Unknown;
    double cycles = 0;
    double coreMicros = 0;
    double occupiedPercent = 0;
};

/// Eight string ids, two in each number.
struct OpSignature {
    std::uint64_t typeAndCall;
    std::uint64_t shapes;
    std::uint64_t types;
    std::uint64_t formats;

    bool operator==(const OpSignature&) const = default;
};

struct OpSignatureHash {
    std::size_t operator()(const OpSignature& signature) const
    {
        return MixedHash()(signature.typeAndCall * 0xC2B2AE3D27D4EB4F + signature.shapes * 0x165667B19E3779F9 +
                           signature.types * 0x27D4EB2F165667C5 + signature.formats);
    }
};

void readSampledArguments(const Capture& capture, const OpTable& ops, std::vector<SampledOp>& samples,
                          const Progress& progress)
{
    // In the order of the arguments, so that each of their blocks is unpacked once.
    std::vector<Row> order = allRows(samples.size());
    std::ranges::stable_sort(order, {}, [&](Row index) { return ops.args[samples[index].row]; });
    ArgsCursor cursor(capture.args);
    for (const Row index : order) {
        progress.stopIfCancelled();
        SampledOp& sample = samples[index];
        for (const auto& [key, value] : cursor.unpack(ops.args[sample.row])) {
            const auto is = [&, name = trimmed(key)](std::string_view one, std::string_view other) {
                return equalsNoCase(name, one) || equalsNoCase(name, other);
            };
            const std::string_view text = trimmed(value);
            if (is("Block Dim", "Block Num"))
                sample.blocks = static_cast<int>(std::clamp(parseReal(text).value_or(0), 0.0, 1e9));
            else if (is("aic_total_cycles", "total_cycles"))
                sample.cycles = parseReal(text).value_or(0);
            else if (is("aicore_time(us)", "aic_time(us)"))
                sample.coreMicros = parseReal(text).value_or(0);
            else if (is("cube_utilization(%)", "cube_utilization"))
                sample.occupiedPercent = parseReal(text).value_or(0);
            else if (is("HF32 Eligible", "hf32") && (text == "YES" || text == "NO"))
                sample.ofFloat32 = text == "YES" ? Precision::ShortFloat32 : Precision::Float32;
        }
    }
}

/// Zero if there are none, or it is not between the limits.
int roundedMedianWithin(std::vector<double> values, int least, int most)
{
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    const double median = values.empty() ? 0 : std::round(medianOf(values));
    return median >= least && median <= most ? static_cast<int>(median) : 0;
}

int clockOfChip(const Capture& capture, const Device& device, std::span<const SampledOp> longOps)
{
    constexpr int slowest = 300;
    constexpr int fastest = 4000;
    std::vector<double> clocks;
    for (const SampledOp& op : longOps) {
        if (op.cycles > 0 && op.coreMicros > 0)
            clocks.push_back(op.cycles / (op.coreMicros * op.blocks));
    }
    for (const Counter& counter : capture.counters) {
        if (clocks.empty() && counter.meaning == CounterMeaning::CoreFrequency && counter.device == device.id &&
            !counter.value.empty())
            clocks.push_back(std::ranges::max(counter.value));
    }
    return roundedMedianWithin(std::move(clocks), slowest, fastest);
}

/// An op may have more blocks than there are cores. No chip has more cube cores than this.
constexpr int mostCubeCores = 40;

void deriveChip(const Capture& capture, Device& device, std::span<const SampledOp> samples)
{
    // The counters of a short op are mostly its start and its end.
    constexpr Nanos shortest = 20'000;
    const OpTable& ops = device.ops;
    std::vector<SampledOp> longOps;
    auto isMatrixOp = namesWith(NameTrait::MatrixOp, capture.strings);
    std::ranges::copy_if(samples, std::back_inserter(longOps), [&](const SampledOp& op) {
        return ops.duration[op.row] > shortest && ops.unit[op.row] == Unit::AiCore &&
               isMatrixOp(ops.type[op.row]) && op.blocks > 0 && op.blocks <= mostCubeCores;
    });
    Chip chip{.megahertz = clockOfChip(capture, device, longOps), .coreSource = CoreSource::Counters};
    if (chip.megahertz == 0 || longOps.empty())
        return;

    std::vector<double> cores;
    for (const SampledOp& op : longOps) {
        const double cyclesOfOneCore = chip.megahertz * static_cast<double>(ops.duration[op.row]) / 1000;
        if (op.occupiedPercent > 0)
            cores.push_back(op.cycles / (cyclesOfOneCore * op.occupiedPercent / 100));
    }
    chip.matrixCores = roundedMedianWithin(std::move(cores), 1, mostCubeCores);
    if (chip.matrixCores == 0) {
        chip.matrixCores = std::ranges::max(longOps, {}, &SampledOp::blocks).blocks;
        chip.coreSource = CoreSource::LargestOp;
    }
    // Chips with vector cores of their own have two for each cube core.
    if (std::ranges::any_of(samples, [&](const SampledOp& op) {
            return ops.unit[op.row] == Unit::AiVector && op.blocks == 2 * chip.matrixCores;
        }))
        chip.vectorCores = 2 * chip.matrixCores;
    device.chip = chip;
}

/// An op that would have moved tensors too large for the cache faster than any Ascend memory can has touched
/// only a part of them. The same may hold for the slower calls with its shapes.
void dropImpossibleBytes(Device& device)
{
    const double uncached = threshold("efficiency.uncached_bytes");
    const double mostInNanosecond = threshold("efficiency.most_ascend_bytes_per_second") / 1e9;
    const OpTable& ops = device.ops;
    for (Row row = 0; row < ops.work.values().size(); ++row) {
        if (ops.work[row] == 0 || ops.duration[row] == 0)
            continue;
        double& bytes = device.works[ops.work[row] - 1].bytes;
        if (bytes >= uncached && bytes > mostInNanosecond * static_cast<double>(ops.duration[row]))
            bytes = 0;
    }
}

} // namespace

std::vector<Row> groupAlikeOps(OpTable& ops, const Progress& progress)
{
    std::vector<Row> firstOps;
    ops.work = {};
    if (!ops.inputs.recorded())
        return firstOps;
    ops.work.values().reserve(ops.size());
    tsl::robin_map<OpSignature, std::uint32_t, OpSignatureHash> numbers;
    for (Row row = 0; row < ops.size(); ++row) {
        progress.stopIfCancelled();
        const TensorList in = ops.inputs[row];
        const TensorList out = ops.outputs[row];
        if (in.shapes == StringId::None || ops.unit[row] == Unit::Communication)
            continue;
        const auto pair = [](StringId a, StringId b) { return std::uint64_t{indexOf(a)} << 32 | indexOf(b); };
        const auto [entry, isNew] =
            numbers.try_emplace({pair(ops.type[row], ops.frameworkShapes[row]), pair(in.shapes, out.shapes),
                                 pair(in.types, out.types), pair(in.formats, out.formats)},
                                static_cast<std::uint32_t>(firstOps.size() + 1));
        if (isNew)
            firstOps.push_back(row);
        ops.work.set(row, entry->second);
    }
    return firstOps;
}

void measureAscendWork(const Capture& capture, Device& device, std::span<const Row> firstOps,
                       const Progress& progress)
{
    const OpTable& ops = device.ops;
    device.works.clear();
    if (!ops.inputs.recorded())
        return;
    std::vector<SampledOp> samples;
    samples.reserve(firstOps.size());
    for (const Row row : firstOps)
        samples.push_back({row});
    readSampledArguments(capture, ops, samples, progress);
    if (device.chip.matrixCores <= 0 || device.chip.megahertz <= 0)
        deriveChip(capture, device, samples);

    const double peak = ascendPeakOf(device.chip, Precision::Bits16);
    for (const SampledOp& sample : samples) {
        progress.stopIfCancelled();
        const Row row = sample.row;
        AscendCall call{capture.strings[ops.type[row]], capture.tensors.tensorsOf(ops.inputs[row]),
                        capture.tensors.tensorsOf(ops.outputs[row]),
                        capture.tensors.tensorsOf(ops.frameworkInputs(row)), sample.ofFloat32};
        if (const std::optional<double> busy = ops.pipes[row][Pipe::Cube]; busy > 0 && peak > 0)
            call.countedFlops = *busy * peak * static_cast<double>(ops.duration[row]) / 1e9;
        Work& work = device.works.emplace_back(workOfAscendCall(call));
        work.name = ops.type[row];
        work.shapes = ops.inputs[row].shapes;
        work.blocks = sample.blocks;
    }
    dropImpossibleBytes(device);
}

} // namespace npuscope
