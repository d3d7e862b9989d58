#include "ops/chip_peak.h"

#include "base/embedded.h"
#include "base/pattern.h"
#include "base/strings.h"
#include "ops/thresholds.h"

#include <nlohmann/json.hpp>

#include <cassert>
#include <set>

namespace npuscope {

namespace {

/// FLOP of a cube core in one cycle, by `Precision`.
constexpr std::array<double, precisionCount> flopsInCycle{0, 8192, 16'384, 4096, 2048};

ChipPeak peakOfGpu(const Device& device)
{
    static const nlohmann::json table = nlohmann::json::parse(embedded::gpus);
    ChipPeak peak;
    for (const nlohmann::json& gpu : table) {
        // A share of a GPU has the name of the whole, and fewer multiprocessors.
        const int count = device.chip.multiprocessors;
        if ((count != 0 && count != gpu.at("multiprocessors").get<int>()) || contains(device.name, "MIG") ||
            !Pattern(gpu.at("name").get<std::string>()).isFoundIn(device.name))
            continue;
        for (const auto& [precision, key] : {std::pair(Precision::Bits16, "16"),
                                             {Precision::Bits8, "8"},
                                             {Precision::ShortFloat32, "tf32"},
                                             {Precision::Float32, "32"}})
            peak.of(precision) = gpu.at("tflops").value(key, 0.0) * 1e12;
        peak.source = PeakSource::Table;
        peak.bytesPerSecond = gpu.value("gb_per_second", 0.0) * 1e9;
        peak.memorySource = peak.bytesPerSecond > 0 ? PeakSource::Table : PeakSource::None;
        break;
    }
    return peak;
}

ChipPeak peakOfAscend(const Device& device, std::span<const Family> families)
{
    ChipPeak peak;
    for (std::size_t index = 0; index < precisionCount; ++index)
        peak.flops[index] = ascendPeakOf(device.chip, static_cast<Precision>(index));
    // In the order of `CoreSource`.
    constexpr std::array sources{PeakSource::Recorded, PeakSource::Counters, PeakSource::Assumed};
    if (peak.of(Precision::Bits16) > 0)
        peak.source = sources[static_cast<std::size_t>(device.chip.coreSource)];

    // Smaller tensors fit into the cache, and only an elementwise op is sure to touch all of its own.
    const double least = threshold("efficiency.uncached_bytes");
    for (Row row = 0; row < device.ops.work.values().size(); ++row) {
        if (const Work* work = device.workOf(row);
            work && work->bytes >= least && device.ops.duration[row] > 0 && isCore(device.ops.unit[row]) &&
            families[row] == Family::Elementwise) {
            peak.bytesPerSecond = std::max(peak.bytesPerSecond,
                                           work->bytes * 1e9 / static_cast<double>(device.ops.duration[row]));
            peak.memorySource = PeakSource::Observed;
        }
    }
    return peak;
}

/// The other precisions keep their ratio to the 16-bit peak. Where that is not known and the device computes in
/// one precision only, the figure is for that one.
void takeGivenPeak(ChipPeak& peak, const Device& device, double given)
{
    const std::array<double, precisionCount> ratios =
        device.vendor == Vendor::Ascend ? flopsInCycle : peak.flops;
    const double ofBits16 = ratios[static_cast<std::size_t>(Precision::Bits16)];
    for (std::size_t index = 0; index < precisionCount; ++index)
        peak.flops[index] = ofBits16 > 0 ? given * ratios[index] / ofBits16 : 0;
    peak.of(Precision::Bits16) = given;
    peak.source = PeakSource::Given;

    std::set<Precision> used;
    for (const Work& work : device.works) {
        if (work.flops > 0)
            used.insert(work.precision);
    }
    if (used.size() == 1 && peak.of(*used.begin()) == 0)
        peak.of(*used.begin()) = given;
}

} // namespace

std::string_view keyOf(PeakSource source)
{
    constexpr std::array<std::string_view, 7> keys{"",      "recorded", "counters", "assumed",
                                                   "table", "observed", "given"};
    return keys[static_cast<std::size_t>(source)];
}

double ascendPeakOf(const Chip& chip, Precision precision)
{
    return 1e6 * std::max(chip.matrixCores, 0) * std::max(chip.megahertz, 0) *
           flopsInCycle[static_cast<std::size_t>(precision)];
}

ChipPeak peakOfChip(const Device& device, std::span<const Family> families)
{
    assert(families.size() == device.ops.size());
    ChipPeak peak = device.vendor == Vendor::Ascend ? peakOfAscend(device, families) : peakOfGpu(device);
    if (device.chip.givenFlops > 0)
        takeGivenPeak(peak, device, static_cast<double>(*device.chip.givenFlops));
    if (device.chip.givenBytes > 0) {
        peak.bytesPerSecond = static_cast<double>(*device.chip.givenBytes);
        peak.memorySource = PeakSource::Given;
    }
    return peak;
}

} // namespace npuscope
